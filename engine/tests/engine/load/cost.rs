//! The bill, against known monthly figures and DynamoDB's recorded capacity units.

use keywright_engine::load::figures::dollars;
use keywright_engine::load::{Bill, BillingMode, Prices};

use super::*;

#[track_caller]
fn bill(text: &str) -> Bill {
    let (model, settings) = model(text);
    model.bill(&settings, &Prices::default()).unwrap()
}

fn with_table(table: &str, rest: &[&str]) -> Bill {
    bill(&Events { table, ..SPREAD }.with(rest))
}

#[test]
fn monthly_vectors() {
    let fixed = with_table("capacity = { read = 30, write = 20 }", &[]).provisioned;
    let writes = with_table("", &[&pattern("put", PUT, 100)]);
    let cached = with_table("dax = { nodes = 3, node_type = 'r5.large' }", &[]).on_demand;
    let figures =
        [fixed.writes, fixed.reads, writes.on_demand.writes, writes.provisioned.writes, cached.dax];
    assert_eq!(figures.map(dollars), ["$9.49", "$2.85", "$164.25", "$47.45", "$558.45"]);
}

#[test]
fn provisioned_wins_above_28_9_percent() {
    let advice = |rate| {
        with_table("capacity = { read = 1, write = 1000 }", &[&pattern("put", PUT, rate)]).advice
    };
    assert_eq!(
        (advice(280).mode, advice(300).mode),
        (BillingMode::OnDemand, BillingMode::Provisioned)
    );
    near(advice(300).break_even, 0.289);
    near(1.0 / advice(300).break_even, 3.46);
}

#[test]
fn a_spiky_month_is_cheaper_on_demand() {
    let spike = "[[scenario.s.load]]\ntimes = { 5m = 1, 6m = 50, 7m = 50, 8m = 1 }";
    let bill = with_table("", &[&pattern("put", PUT, 100), spike]);
    assert_eq!(bill.advice.mode, BillingMode::OnDemand);
    near(bill.provisioned.writes, 47.45 * 50.0);
}

#[test]
fn each_region_pays_for_every_write_and_index_entry() {
    let bill =
        with_table(&format!("regions = ['a', 'b']\n{BY_TOPIC}"), &[&pattern("put", PUT, 200)]);
    near(bill.patterns[0].rate * bill.patterns[0].write_units, 400.0 + 400.0);
    assert!(bill.on_demand.replicas > bill.on_demand.writes + bill.on_demand.storage);
}

#[test]
fn storage_and_backups_count_the_overhead_of_each_item() {
    let bill =
        with_table("point_in_time_recovery = true\nbackups = 3\nclass = 'infrequent-access'", &[]);
    let gigabytes = (bill.tables[0].bytes + 500_000.0 * 100.0) / f64::from(1 << 30);
    near(bill.on_demand.storage, gigabytes * 0.10);
    near(bill.on_demand.backups, gigabytes * (0.20 + 3.0 * 0.10));
}

#[test]
fn units_follow_the_recorded_rules() {
    let indexes = format!("{BY_TOPIC}\nprojection = ['seen']");
    let set = |change: &str| {
        format!("\"UPDATE Event SET {change} WHERE owner = :owner AND eventId = :eventId\"")
    };
    for (intent, bytes, expected) in [
        (format!("'{PUT}'"), 100, [0.0, 2.0]),
        (format!("'{PUT}'"), 2_900, [0.0, 4.0]),
        (set("seen = :seen"), 100, [0.0, 2.0]),
        (set("body = :body"), 100, [0.0, 1.0]),
        (set("topic = :topic"), 100, [0.0, 3.0]),
        ("'DELETE FROM Event WHERE owner = :owner AND eventId = :eventId'".into(), 100, [0.0, 2.0]),
        (
            format!("['{PUT}', \"UPDATE Event SET body = :b WHERE owner = :o AND eventId = :e\"]"),
            100,
            [0.0, 5.0],
        ),
        (format!("'{GET}'"), 100, [0.5, 0.0]),
        (format!("'{GET}'\nconsistent = true"), 5_000, [2.0, 0.0]),
        (
            "'SELECT * FROM Event WHERE owner IN (:a, :b, :c) AND eventId = :e'".into(),
            100,
            [1.5, 0.0],
        ),
        ("'SELECT * FROM Event WHERE owner = :owner LIMIT 8'".into(), 1_900, [2.0, 0.0]),
    ] {
        let events = Events { table: &indexes, owner: "distinct = 10", ..SPREAD };
        let text = events.with(&[&format!("[pattern.p]\nrate = 1\nintent = {intent}")]);
        let cost = &bill(&text.replace("bytes = 100", &format!("bytes = {bytes}"))).patterns[0];
        assert_eq!([cost.read_units, cost.write_units], expected, "{intent}");
    }
}

#[test]
fn a_written_request_costs_what_its_intent_would() {
    let units = |statement: &str| {
        let cost =
            &with_table(BY_TOPIC, &[&format!("[pattern.p]\nrate = 1\n{statement}")]).patterns[0];
        [cost.read_units, cost.write_units]
    };
    assert_eq!(units("request = \"SELECT * FROM Events WHERE PK = 'a' AND SK = :e\""), [0.5, 0.0]);
    assert_eq!(units("request = \"INSERT INTO Events VALUE {'PK': :a, 'SK': :e}\""), [0.0, 2.0]);
    let scan = units("intent = 'SELECT * FROM Event WHERE seen = :seen'");
    assert!(scan[0] > 10_000.0 && scan == units("request = 'SELECT * FROM Events'"), "{scan:?}");
}

#[test]
fn the_patterns_add_up_to_the_requests() {
    for text in [crate::file::SHOP, CELEBRITY, STATUS_INDEX, TIME_SERIES] {
        let bill = bill(text);
        let sum: f64 = bill.patterns.iter().map(|it| it.monthly.on_demand).sum();
        near(sum, bill.on_demand.reads + bill.on_demand.writes);
    }
}

#[test]
fn a_leaner_projection_saves_what_it_says() {
    let read = pattern("read", "SELECT seen FROM Event WHERE topic = :topic LIMIT 5", 10);
    let text = Events { table: BY_TOPIC, ..SPREAD }.with(&[&pattern("put", PUT, 100), &read]);
    let text = text.replace("bytes = 100", "bytes = 2900");
    let before = bill(&text);
    let leaner = before.indexes[0].leaner.as_ref().unwrap();
    assert_eq!(leaner.projection, r#"["seen"]"#);
    let lean = sound(&design(&text).apply(&leaner.edits).unwrap());
    let after = lean.bill(&Settings::default(), &Prices::default()).unwrap();
    near(before.as_designed.total - after.as_designed.total, leaner.saving);
    assert!(leaner.saving > 2.0 * 164.25 && after.indexes[0].leaner.is_none());
}

#[test]
fn prices_can_be_overridden_in_part() {
    let prices = Prices::read("\u{feff}{ \"standard\": { \"million_writes\": 1.25 },\r\n\"dax_node_hour\": { \"r7i.large\": 1 } }").unwrap();
    let (model, settings) = model(
        &Events { table: "dax = { node_type = 'r7i.large' }", ..SPREAD }
            .with(&[&pattern("put", PUT, 100)]),
    );
    let charges = model.bill(&settings, &prices).unwrap().on_demand;
    assert_eq!([charges.writes, charges.dax].map(dollars), ["$328.50", "$2,190.00"]);

    let faults = [
        r#"{"standard": {"milion_reads": 1}}"#,
        r#"{"transfer_gb": -1}"#,
        r#"{"transfer_gb": 1e999}"#,
        r#"{"transfer_gb": "1"}"#,
        "[]",
        "{",
        r#"{"format": 2}"#,
    ];
    let unpriced = model.bill(&settings, &Prices::default()).unwrap_err();
    insta::assert_snapshot!(
        faults.map(|it| Prices::read(it).unwrap_err()).iter().chain([&unpriced]).join("\n")
    );
}
