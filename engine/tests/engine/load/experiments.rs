//! Published experiments on DynamoDB. They support ceilings and rough timing, and no more is asserted.

use super::*;

const LOOKUP: &str = "SELECT * FROM Event WHERE owner = :owner AND eventId <= :address ORDER BY eventId DESC LIMIT 1";

#[test]
fn one_partition_key_first_serves_3000_read_units_or_4500_from_three_replicas() {
    let text = ONE_KEY.with(&[&pattern("read", LOOKUP, 50_000)]);
    near(minutes(&simulate(&text), "read")[0].served, 6_000.0);
    let generous = simulate_with(&text, |it| it.assumptions.eventual_reads = 1.5);
    near(minutes(&generous, "read")[0].served, 9_000.0);
}

#[test]
fn six_thousand_reads_of_one_key_fit_only_if_they_are_eventual() {
    let read = pattern("read", GET, 6_000);
    assert_eq!(simulate(&ONE_KEY.with(&[&read])).refused(), 0.0);
    let strong = simulate(&ONE_KEY.with(&[&read, "consistent = true"]));
    assert_eq!(plateaus(&strong, "read"), [3_000, 6_000]);
}

#[test]
fn reads_of_one_key_step_up_after_five_to_fifteen_minutes() {
    let simulation = simulate(&ONE_KEY.with(&[&pattern("read", GET, 9_900)]));
    assert_eq!(plateaus(&simulation, "read"), [6_000, 9_900]);
    let step = minutes(&simulation, "read").iter().position(|it| it.served > 9_000.0).unwrap();
    assert!((5..=15).contains(&step), "{step}");
}

#[test]
fn writes_to_one_key_plateau_at_multiples_of_a_thousand() {
    let text = ONE_KEY.with(&[&pattern("write", PUT, 4_000)]);
    for split_minutes in [5.0, 10.0, 30.0] {
        let simulation = simulate_with(&text, |settings| {
            (settings.minutes, settings.assumptions.split_minutes) = (Some(80), split_minutes);
        });
        assert_eq!(plateaus(&simulation, "write"), [1_000, 2_000, 4_000]);
    }
}

#[test]
fn a_starved_index_fails_writes_to_a_table_that_is_under_capacity() {
    let table = format!(
        "capacity = {{ read = 5, write = 1000 }}\n{BY_TOPIC}\ncapacity = {{ read = 5, write = 1 }}"
    );
    let simulation =
        simulate(&Events { table: &table, ..SPREAD }.with(&[&pattern("write", PUT, 500)]));
    assert_eq!(reasons(&simulation), ["IndexWriteProvisionedThroughputExceeded"]);
    assert!((30..600).contains(&simulation.refusals[0].first_second));
    near(minutes(&simulation, "write")[30].served, 1.0);
}
