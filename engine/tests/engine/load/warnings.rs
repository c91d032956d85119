//! `hot-key` and `unbounded-collection`, with near misses.

use keywright_engine::check;
use keywright_engine::design::Sample;

use super::*;

const OUTBOX: &str = include_str!("../../cases/14-hot-index-partition.bad.toml");
const LOCAL: &str = "[table.Events.index.BySeen]\nlocal = true\nsort_key = 'seen:N'";

#[track_caller]
fn messages(text: &str, rule: &str) -> Vec<String> {
    let sample = Sample::new(&design(text));
    assert_eq!(sample.schema().diagnostics, []);
    let findings = check::check(&sample).findings.into_iter();
    findings.filter(|it| it.rule.name == rule).map(|it| it.message).collect()
}

#[test]
fn few_keys_are_a_fault_only_under_stated_load() {
    assert_eq!(
        messages(OUTBOX, "hot-key"),
        ["the key `topic-1` of `GSI1` needs 1,500 WCU, and a partition gives 1,000"]
    );
    let unrated = OUTBOX
        .replace("rate = 1500", "")
        .replace("rate = 1", "")
        .replace("bytes = 200", "bytes = 300_000");
    for text in [
        OUTBOX.replace("1500", "200"),
        OUTBOX.replace("1500", "1000"),
        OUTBOX.replace("distinct = 1", "distinct = 100"),
        unrated,
    ] {
        assert_eq!(messages(&text, "hot-key"), [""; 0], "{text}");
    }
}

#[test]
fn patterns_add_up_on_a_skewed_key() {
    let events = Events { owner: "distinct = 1000, skew = 2", ..SPREAD };
    let put = pattern("put", PUT, 1_000);
    assert_eq!(messages(&events.with(&[&put]), "hot-key").len(), 0);
    assert_eq!(
        messages(&events.with(&[&put, &pattern("touch", TOUCH, 1_000)]), "hot-key").len(),
        1
    );
}

#[test]
fn the_fix_for_a_hot_key_ends_its_throttling() {
    let sample = Sample::new(&design(OUTBOX));
    let report = check::check(&sample);
    let finding = report.findings.iter().find(|it| it.rule.name == "hot-key").unwrap();
    let fixed = sample.design().apply(&check::fixes(&sample, &report, finding)[0].edits).unwrap();
    assert!(simulate(OUTBOX).refused() > 0.0);
    assert_eq!(sound(&fixed).simulate(&Settings::default()).unwrap().refused(), 0.0);
}

#[test]
fn collections_are_unbounded_only_by_stated_figures() {
    let all = "SELECT * FROM Event WHERE owner = :owner";
    let local = Events { table: LOCAL, ..ONE_KEY };
    let expiring = Events { table: &format!("ttl = 'seen'\n{LOCAL}"), ..ONE_KEY }
        .with(&[&pattern("put", PUT, 10)]);
    let found = |text: &String| messages(text, "unbounded-collection");
    let near_misses = [
        SPREAD.with(&[&pattern("all", all, 1)]),
        ONE_KEY.with(&[&pattern("some", &format!("{all} LIMIT 20"), 1)]),
        ONE_KEY.with(&[&pattern("all", all, 1)]).replace("count = 500_000", ""),
        ONE_KEY.with(&[&pattern("put", PUT, 10)]),
        local.with(&[]),
        expiring,
    ];
    assert_eq!(near_misses.iter().flat_map(found).collect_vec(), [""; 0]);
    let faults = [
        ONE_KEY.with(&[&pattern("all", all, 1)]),
        local.with(&[&pattern("put", PUT, 10)]),
        local.with(&[]).replace("500_000", "50_000_000"),
    ];
    insta::assert_snapshot!(faults.iter().map(|text| found(text).pop().unwrap()).join("\n"));
}
