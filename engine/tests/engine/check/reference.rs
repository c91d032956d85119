//! The rule reference in the manual is made from the rules themselves.

use std::path::Path;

use keywright_engine::check::RULES;
use keywright_engine::design::Severity;

const INTRODUCTION: &str = "\
# Rules

What [`keywright check`](checking.md) and the workbench report. `keywright explain RULE` and \"Why?\" give the same text.
`allow = [\"rule\"]` on an entity or a pattern accepts a finding.

<!-- Made from engine/src/check/rules by: INSTA_UPDATE=always cargo test -p keywright-engine reference -->
";

#[test]
fn the_reference_is_current() {
    let mut text = INTRODUCTION.to_owned();
    for (heading, severity) in [("Errors", Severity::Error), ("Warnings", Severity::Warning)] {
        text += &format!("\n## {heading}\n");
        for rule in RULES.iter().filter(|rule| rule.severity == severity) {
            text += &format!(
                "\n### {}\n\n{}\n\n{}\n\n**What to do.** {}\n",
                rule.name, rule.summary, rule.explanation, rule.remedy
            );
        }
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/rules.md");
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == text,
        "docs/rules.md is stale; its first comment says how to update it"
    );
}
