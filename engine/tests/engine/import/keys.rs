//! Key templates, sparse indexes and the items that depart from them.

use insta::assert_snapshot;
use serde_json::{Value as Json, json};

use super::{check, check_with_patterns, table};

const GSI1: &[&str] = &["GSI1PK GSI1SK"];

#[test]
fn stored_attributes_fill_the_holes_even_through_functions() {
    let items = json!([
        { "PK": "USER#asha@example.com", "SK": "v0007", "email": "Asha@example.com", "version": 7,
          "at": "2026-03-01T09:30:00Z", "GSI1PK": "DAY#2026-03-01", "GSI1SK": "fr_lyon", "country": "fr", "city": "lyon" },
        { "PK": "USER#bruno@example.com", "SK": "v0012", "email": "Bruno@example.com", "version": 12,
          "at": "2026-03-02T10:00:00Z", "GSI1PK": "DAY#2026-03-02", "GSI1SK": "pt_porto", "country": "pt", "city": "porto" },
    ]);
    assert_snapshot!(check_with_patterns(&table("PK SK", GSI1, items)));
}

#[test]
fn paths_of_different_depths_are_one_field() {
    let items = json!([
        { "PK": "DRIVE#1", "SK": "DIR#2024", "size": 1, "owner": "a" },
        { "PK": "DRIVE#1", "SK": "DIR#2024#03", "size": 2, "owner": "a" },
        { "PK": "DRIVE#1", "SK": "DIR#2024#03#17", "size": 3, "owner": "b" },
    ]);
    assert_snapshot!(check(&table("PK SK", &[], items)));
}

#[test]
fn number_and_binary_keys_are_fields() {
    let mut table = table("sensor:B at:N", &[], json!([]));
    table["TableData"] = json!([
        { "sensor": { "B": "AQI=" }, "at": { "N": "1772357400" }, "reading": { "N": "0.12345678901234567890123456789012345678" } },
        { "sensor": { "B": "AQI=" }, "at": { "N": "1772357460" }, "reading": { "N": "-1e40" } },
    ]);
    assert_snapshot!(check_with_patterns(&table));
}

/// Orders with `extra` attributes, of which those in `indexed` have the keys of GSI1.
fn orders(extra: &[Json], indexed: &[usize]) -> Json {
    let order = |(number, extra): (usize, &Json)| {
        let mut order = extra.clone();
        order["PK"] = format!("ORDER#o{number}").into();
        if indexed.contains(&number) {
            order["GSI1PK"] = "QUEUE".into();
            order["GSI1SK"] = format!("ORDER#o{number}").into();
        }
        order
    };
    table("PK", GSI1, extra.iter().enumerate().map(order).collect())
}

#[test]
fn a_status_explains_a_sparse_index() {
    let statuses = ["OPEN", "SHIPPED", "OPEN", "SHIPPED"].map(|status| json!({ "status": status }));
    assert_snapshot!(check_with_patterns(&orders(&statuses, &[0, 2])));
}

#[test]
fn an_optional_field_explains_a_sparse_index() {
    let extra = [json!({ "hold": "fraud" }), json!({}), json!({ "hold": "stock" })];
    assert_snapshot!(check_with_patterns(&orders(&extra, &[0, 2])));
}

#[test]
fn an_item_that_lacks_its_siblings_keys_for_no_reason_is_flagged() {
    let totals = [1, 2, 3].map(|total| json!({ "total": total }));
    assert_snapshot!(check(&orders(&totals, &[0, 1])));
}

#[test]
fn a_key_that_few_items_have_is_an_optional_field() {
    let totals = [1, 2, 3, 4].map(|total| json!({ "total": total }));
    assert_snapshot!(check_with_patterns(&orders(&totals, &[1])));
}

#[test]
fn a_stale_or_mistyped_key_is_kept_and_flagged() {
    let task = |id: &str, owner: &str, key: &str| json!({ "PK": format!("TASK#{id}"), "owner": owner, "GSI1PK": key });
    let items = json!([
        task("t1", "asha", "USER#asha"),
        task("t2", "asha", "USER#asha"),
        task("t3", "bruno", "USER#bruno"),
        task("t4", "bruno", "USER##bruno"),
        task("t5", "chen", "USER#bruno"),
    ]);
    assert_snapshot!(check(&table("PK", &["GSI1PK"], items)));
}

#[test]
fn odd_names_and_braces_stay_text() {
    let items = json!([
        { "a b": "{x}#1", "$omit": "mine", "it's \"odd\"": "q1", "SK": "A#q1" },
        { "a b": "{x}#2", "$omit": "mine", "it's \"odd\"": "q2", "SK": "A#q2" },
    ]);
    let mut table = table("PK SK", &[], items);
    table["KeyAttributes"]["PartitionKey"]["AttributeName"] = "a b".into();
    assert_snapshot!(check_with_patterns(&table));
}

#[test]
fn a_narrow_index_gets_a_pattern_for_what_it_holds() {
    let items = json!([{ "id": "b1", "author": "Austen", "title": "Emma", "blurb": "Long" }]);
    let mut table = table("id", &["author"], items);
    table["GlobalSecondaryIndexes"][0]["Projection"] =
        json!({ "ProjectionType": "INCLUDE", "NonKeyAttributes": ["title"] });
    assert_snapshot!(check_with_patterns(&table));
}

#[test]
fn an_index_that_no_intent_needs_gets_a_written_request() {
    let items = json!([{ "PK": "BOOK#1", "GSI1PK": "BOOK#1" }]);
    assert_snapshot!(check_with_patterns(&table("PK", &["GSI1PK"], items)));
}
