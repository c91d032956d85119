//! Requests and keys whose load is not that of one plain item.

use keywright_engine::load::{Feature, Prices};

use super::*;

#[test]
fn a_transaction_is_served_as_far_as_the_capacity_goes() {
    let table = Events { table: "capacity = { read = 1, write = 500 }", ..SPREAD };
    let updates = (0..5)
        .map(|at| format!("'{}'", TOUCH.replace(":eventId", &format!(":event{at}"))))
        .join(", ");
    let simulation =
        simulate(&table.with(&[&format!("[pattern.all]\nintent = [{updates}]\nrate = 100")]));
    assert_eq!(plateaus(&simulation, "all"), [100, 50]);
}

#[test]
fn alternative_templates_share_their_index_s_capacity() {
    let table = "capacity = { read = 100, write = 1 }\n[table.Events.index.ByTopic]\npartition_key = 'topic'\nsort_key = 'rank'";
    let rank = "rank = [{ template = 'A#{eventId}', when = 'seen = 0' }, 'B#{eventId}']";
    let read = pattern("read", "SELECT * FROM Event WHERE topic = :topic LIMIT 1", 2000);
    let simulation = simulate(&Events { table, ..SPREAD }.with(&[rank, &read]));
    assert_eq!(plateaus(&simulation, "read").last(), Some(&200));
}

#[test]
fn a_skewed_key_is_hot_even_if_its_values_follow_the_clock() {
    let text = Events { owner: "skew = 2", ..SPREAD }.with(&[&pattern("get", GET, 11_000)]);
    let [by_id, by_ulid] =
        [text.clone(), text.replace("owner = { type = \"id\"", "owner = { type = \"ulid\"")];
    for text in [by_id, by_ulid] {
        assert_eq!(reasons(&simulate(&text)), ["TableReadKeyRangeThroughputExceeded"]);
    }
}

#[test]
fn no_split_cures_the_hottest_item_of_a_collection() {
    let text = ONE_KEY.with(&[&pattern("touch", TOUCH, 3000)]);
    let simulation =
        simulate(&text.replace("eventId = \"id\"", "eventId = { type = \"id\", skew = 3 }"));
    assert!(plateaus(&simulation, "touch").iter().all(|served| *served <= 1500));
}

#[test]
fn the_bill_sees_a_short_peak_in_a_long_scenario() {
    let week = "[scenario.week]\nminutes = 10080\n[[scenario.week.load]]\ntimes = { 0m = 1, 60m = 1, 60m1s = 20, 65m = 20, 65m1s = 1 }";
    let (model, settings) = model(&SPREAD.with(&[&pattern("put", PUT, 1000), week]));
    let bill = model.bill(&settings, &Prices::default()).unwrap();
    // 20,000 WCU at $0.00065 an hour for 730 hours.
    assert!((9_490.0..9_500.0).contains(&bill.provisioned.total), "{}", bill.provisioned.total);
}

#[test]
fn the_bill_gives_a_hot_value_its_own_hit_rate() {
    let reads = |scenario: &str| {
        let table = Events { table: "dax = true", sort: "EVENT", ..SPREAD };
        let get = pattern("get", "SELECT * FROM Event WHERE owner = :owner", 1000);
        let (model, settings) = model(&table.with(&[&get, scenario]));
        model.bill(&settings, &Prices::default()).unwrap().on_demand.of(Feature::Reads)
    };
    let hot = "[[scenario.hot.load]]\nhot = { field = 'owner', share = 0.99 }";
    assert!(reads(hot) < reads("") / 20.0, "{} against {}", reads(hot), reads(""));
}
