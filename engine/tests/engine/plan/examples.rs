//! Whole designs as an expert writes them: every pattern is proved, with the request that they would send.

use std::fs;

use itertools::Itertools;
use keywright_engine::check::{self, Verdict};

use super::{check, sample};

#[test]
fn realistic_designs_are_proved_without_a_finding() {
    for name in ["code-host", "documents", "saas", "telemetry"] {
        let path = format!("{}/../public/examples/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let text = fs::read_to_string(path).unwrap();
        insta::assert_snapshot!(name, check(&text));

        let report = check::check(&sample(&text));
        let open = report.findings.iter().filter(|finding| !finding.allowed);
        assert_eq!(open.map(|finding| finding.message.as_str()).join("\n"), "", "in {name}");
        assert_eq!(report.count(Verdict::Proved), report.patterns.len(), "in {name}");
    }
}
