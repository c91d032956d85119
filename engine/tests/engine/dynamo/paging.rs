//! Limits, page boundaries and start keys.

use keywright_engine::dynamo::*;

use super::fixtures::*;

fn numbered(count: usize, bytes: usize) -> Database {
    let items = (1..=count)
        .map(|sk| sized(&format!("pk: 'a', sk: {sk}, g: 'x', odd: {}", sk % 2 == 1), bytes));
    database("pk / sk:N", [index("gsi", "g", Projection::Keys)], items)
}

#[test]
fn the_limit_counts_items_before_the_filter() {
    let whole = query(None, "pk = 'a'");
    for (request, expected) in [
        (Query { limit: Some(2), ..whole.clone() }, &["1 2", "3 4", ""][..]),
        (Query { limit: Some(3), descending: true, ..whole.clone() }, &["4 3 2", "1"]),
        (
            Query { limit: Some(1), filter: Some(expr("odd = true")), ..whole.clone() },
            &["1", "", "3", "", ""],
        ),
        (Query { start_key: Some(item("pk: 'a', sk: 2.5")), ..whole }, &["3 4"]),
    ] {
        let pages = pages(&numbered(4, 50), Request::Query(request));
        assert_eq!(Vec::from_iter(pages.iter().map(|page| column(&page.items, "sk"))), expected);
    }
}

#[test]
fn the_filter_sees_attributes_that_the_projection_drops() {
    let request = Query {
        filter: Some(expr("odd = true")),
        projection: paths("sk"),
        ..query(None, "pk = 'a'")
    };
    let response = numbered(3, 50).read(&Request::Query(request.clone())).unwrap();
    assert_eq!(response.items, [item("sk: 1"), item("sk: 3")]);
    assert_eq!(column(&response.discarded, "sk"), "2");

    let counting = Query { projection: None, select: Some(Select::Count), ..request };
    let response = numbered(3, 50).read(&Request::Query(counting)).unwrap();
    assert_eq!((response.items.len(), response.count(), response.scanned), (0, 2, 3));
}

#[test]
fn a_page_ends_with_the_item_that_reaches_a_megabyte() {
    for (bytes, expected) in [(256 * 1024, [4, 2]), (256 * 1024 - 1, [5, 1])] {
        let pages = pages(
            &numbered(6, bytes),
            Request::Scan(Scan { filter: Some(expr("no = 1")), ..scan(None) }),
        );
        assert_eq!(Vec::from_iter(pages.iter().map(|page| page.scanned)), expected);
    }
}

#[test]
fn a_fetched_item_fills_4_kb_of_the_page() {
    let items = (0..300).map(|n| item(&format!("pk: 'a', sk: {n}, l: 'x'")));
    let database = database("pk / sk:N", [index("lsi", "pk / l", Projection::Keys)], items);
    let scanned = |select| {
        database.read(&Request::Scan(Scan { select, ..scan(Some("lsi")) })).unwrap().scanned
    };
    assert_eq!([None, Some(Select::AllAttributes)].map(scanned), [300, 256]);
}

#[test]
fn the_last_key_of_an_index_holds_both_keys() {
    let request = Query { limit: Some(1), ..query(Some("gsi"), "g = 'x'") };
    let response = numbered(1, 50).read(&Request::Query(request)).unwrap();
    assert_eq!(response.last_key, Some(item("pk: 'a', sk: 1, g: 'x'")));
}

#[test]
fn bad_read_options_are_refused() {
    let ranged = query(None, "pk = 'a' AND sk > 1");
    let from = |key| Query { start_key: Some(item(key)), ..ranged.clone() };
    let selecting = |select| Query { select: Some(select), ..ranged.clone() };
    for (request, phrase) in [
        (from("pk: 'b', sk: 2"), "outside query boundaries"),
        (from("pk: 'a', sk: 1"), "range key predicate"),
        (from("pk: 'a'"), "starting key is invalid"),
        (from("pk: 'a', sk: '2'"), "starting key is invalid"),
        (from("pk: 'a', sk: 2, g: 'x'"), "starting key is invalid"),
        (
            Query { start_key: Some(item("g: 'x'")), ..query(Some("gsi"), "g = 'x'") },
            "starting key is invalid",
        ),
        (Query { limit: Some(0), ..ranged.clone() }, "greater than or equal to 1"),
        (selecting(Select::SpecificAttributes), "Must specify"),
        (selecting(Select::AllProjectedAttributes), "IndexName"),
        (Query { projection: paths("sk"), ..selecting(Select::Count) }, "Cannot specify"),
    ] {
        refused(numbered(2, 50).read(&Request::Query(request)), phrase);
    }
}

#[test]
fn a_batch_leaves_keys_past_16_mb_unprocessed() {
    let keys = (1..=45).map(|sk| item(&format!("pk: 'a', sk: {sk}"))).collect();
    let request =
        Request::BatchGet(vec![BatchGet { table: TABLE.into(), keys, ..BatchGet::default() }]);
    assert_eq!(numbered(45, 400 * 1024).read(&request).unwrap().by_key.len(), 40);
}
