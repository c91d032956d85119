//! Each design in `tests/cases` says on its first line what the checker must report.

use std::path::Path;

use keywright_engine::check::{self, Report, Verdict};
use keywright_engine::design::{Severity, file};

use super::{describe, sample};

/// The name and text of each case, and the rules of which one must be reported: none for `clean`.
fn cases() -> Vec<(String, String, Vec<String>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    let case = |path: &Path| {
        let text = std::fs::read_to_string(path).unwrap();
        let expected = text.lines().next().unwrap().strip_prefix("# expect: ").unwrap();
        let rules = expected.split('|').filter(|rule| *rule != "clean").map(String::from).collect();
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), text, rules)
    };
    paths.iter().map(|path| case(path)).collect()
}

fn is_clean(report: &Report) -> bool {
    report.open(Severity::Error).next().is_none()
        && report.count(Verdict::Proved) == report.patterns.len()
}

#[test]
fn each_case_gives_what_it_expects() {
    for (name, text, rules) in cases() {
        let sample = sample(&text);
        let report = check::check(&sample);
        let reported =
            |rule: &String| report.findings.iter().any(|finding| finding.rule.name == rule);
        let forbidden =
            text.lines().filter_map(|line| line.strip_prefix("# forbid: ").map(String::from));
        let holds = if rules.is_empty() { is_clean(&report) } else { rules.iter().any(reported) };
        assert!(
            holds && !forbidden.into_iter().any(|rule| reported(&rule)),
            "{name}:\n{}",
            describe(&sample)
        );
    }
}

#[test]
fn findings_teach() {
    let faulty = cases().into_iter().filter(|(.., rules)| !rules.is_empty());
    let described =
        faulty.map(|(name, text, _)| format!("## {name}\n{}", describe(&sample(&text))));
    insta::assert_snapshot!(Vec::from_iter(described).join("\n"));
}

#[test]
fn fixes_make_the_cases_clean_and_keep_their_comments() {
    // Whether negative points may be forbidden is for the design's author to say.
    let needs_judgement = ["18-negative-padded-number.bad"];
    for (name, text, _) in cases() {
        let fixed = check::fix_all(&sample(&text), true);
        let written = file::write(fixed.sample.design());
        let is_fixed = is_clean(&check::check(&sample(&written)));
        assert_eq!(
            is_fixed,
            !needs_judgement.contains(&&*name),
            "{name}:\n{written}\n{}",
            describe(&fixed.sample)
        );
        assert!(
            text.lines().filter(|line| line.starts_with('#')).all(|line| written.contains(line)),
            "{name}"
        );
    }
}

#[test]
fn without_rekey_no_stored_item_changes() {
    for (name, text, _) in cases() {
        let before = sample(&text);
        let after = check::fix_all(&before, false).sample;
        let mut generator = keywright_engine::design::Generator::new(&before, 1);
        for (old, new) in before.schema().entities.iter().zip(&after.schema().entities) {
            let fields = generator.record(old).unwrap().fields;
            assert_eq!(old.item(&fields), new.item(&fields), "{name}");
        }
    }
}
