//! Random writes and reads against a plain list of items.

use itertools::Itertools;
use keywright_engine::dynamo::{syntax::*, *};
use proptest::{collection::vec, option, prelude::*, sample::select};

use super::fixtures::*;

/// Each index with its key; the table is `None`.
const SOURCES: [(Option<&str>, &str); 4] = [
    (None, "pk / b:B"),
    (Some("lsi"), "pk / n:N"),
    (Some("gsi"), "g / s"),
    (Some("multi"), "g pk / s n:N"),
];

/// Few values, so that they collide, with the bytes and prefixes that an encoding could get wrong.
fn values_of(attribute: &str) -> impl Strategy<Value = Value> + use<> {
    let binaries: [&[u8]; 7] = [&[0], &[0, 0], &[0, 255], &[1], &[1, 0], &[255], &[255, 255]];
    select(match attribute {
        "b" => binaries.map(|bytes| Value::B(bytes.into())).to_vec(),
        "n" => ["-10", "-1.01", "-1", "0", "1e-130", "1", "1.01"].map(value).to_vec(),
        "s" => ["a", "a\0", "a\0b", "ab", "b", "é"].map(Value::from).to_vec(),
        _ => ["a", "aa"].map(Value::from).to_vec(),
    })
}

fn any_item() -> impl Strategy<Value = Item> {
    let attribute =
        |name: &'static str| values_of(name).prop_map(move |value| (Name::from(name), value));
    let optional = ["n", "g", "s"].map(|name| option::weighted(0.8, attribute(name)));
    (["pk", "b"].map(attribute), optional)
        .prop_map(|(key, others)| key.into_iter().chain(others.into_iter().flatten()).collect())
}

/// A database after random puts, updates and deletes, and the items that it should hold.
fn world() -> impl Strategy<Value = (Database, Vec<Item>)> {
    vec((0..5, any_item()), 0..40).prop_map(|writes| {
        let indexes = SOURCES
            .iter()
            .filter_map(|(name, schema)| Some(index((*name)?, schema, Projection::All)));
        let mut database = database(SOURCES[0].1, indexes.collect_vec(), []);
        let mut items = Vec::new();
        for (choice, item) in writes {
            let key_of = |item: &Item| item.only(|name| ["pk", "b"].contains(&name));
            let (table, key) = (Name::from(TABLE), key_of(&item));
            let old = items
                .iter()
                .position(|old| key_of(old) == key)
                .map(|position| items.remove(position));
            let request = match (choice, item.get("s")) {
                (0, _) => Request::Delete(Delete { table, key, ..Delete::default() }),
                (1, Some(new)) => {
                    items.push(
                        old.unwrap_or(key.clone()).with("s".into(), new.clone()).without("n"),
                    );
                    Request::Update(Update {
                        key,
                        ..update("", &format!("SET s = {new} REMOVE n"))
                    })
                }
                _ => {
                    items.push(item.clone());
                    Request::Put(put(item))
                }
            };
            database.execute(&request).unwrap();
        }
        (database, items)
    })
}

/// A test of one attribute, of a kind that a key condition takes.
fn key_test(name: &str) -> impl Strategy<Value = String> + use<> {
    let name = name.to_owned();
    (
        values_of(&name),
        values_of(&name),
        select(&["=", "<", "<=", ">", ">=", "between", "begins"][..]),
    )
        .prop_map(move |(one, other, operator)| match operator {
            "begins" if name != "n" => format!("begins_with({name}, {one})"),
            "begins" | "between" => {
                format!("{name} BETWEEN {} AND {}", (&one).min(&other), (&one).max(&other))
            }
            _ => format!("{name} {operator} {one}"),
        })
}

fn any_query() -> impl Strategy<Value = (Query, KeySchema)> {
    (select(&SOURCES[..]), 0..2usize).prop_flat_map(|((index, schema), fixed)| {
        let key = key(schema);
        let (fixed, open) = key.sort.split_at(fixed);
        let equalities =
            key.partition.iter().chain(fixed).cloned().map(|KeyAttribute { name, .. }| {
                values_of(&name).prop_map(move |value| format!("{name} = {value}"))
            });
        let range = open.first().map(|attribute| option::weighted(0.8, key_test(&attribute.name)));
        (equalities.collect_vec(), Vec::from_iter(range), any::<bool>(), option::of(1..4u32))
            .prop_map(move |(equalities, range, descending, limit)| {
                let condition = equalities.iter().chain(range.iter().flatten()).join(" AND ");
                (Query { descending, limit, ..query(index, &condition) }, key.clone())
            })
    })
}

fn all_items(database: &Database, request: Request) -> Vec<Item> {
    pages(database, request).into_iter().flat_map(|page| page.items).collect()
}

fn matching(items: &[Item], condition: &Expr) -> Vec<Item> {
    items.iter().filter(|item| holds(condition, item).unwrap()).cloned().sorted().collect()
}

fn sorted(items: Vec<Item>) -> Vec<Item> {
    items.into_iter().sorted().collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_query_is_a_filter_and_a_sort((database, items) in world(), queries in vec(any_query(), 8)) {
        for (query, key) in queries {
            let mut found = all_items(&database, Request::Query(query.clone()));
            if query.descending {
                found.reverse();
            }
            let unpaged = Query { limit: None, descending: false, ..query.clone() };
            prop_assert_eq!(&found, &all_items(&database, Request::Query(unpaged)));
            prop_assert!(found.is_sorted_by_key(|item| key.sort.iter().map(|part| item.get(&part.name)).collect_vec()));
            let mut expected = matching(&items, &query.key_condition);
            expected.retain(|item| key.covers(item));
            prop_assert_eq!(sorted(found), expected);
        }
    }

    #[test]
    fn segments_and_pages_of_a_scan_hold_each_item_once((database, items) in world(), total in 1..4u32, limit in option::of(1..4u32)) {
        for (index, schema) in SOURCES {
            let segment = |number| Request::Scan(Scan { segment: Some(Segment { number, total }), limit, ..scan(index) });
            let found = (0..total).flat_map(|number| all_items(&database, segment(number))).collect();
            let expected = items.iter().filter(|item| key(schema).covers(item)).cloned().collect();
            prop_assert_eq!(sorted(found), sorted(expected));
        }
    }

    #[test]
    fn a_select_is_a_filter(
        (mut database, items) in world(),
        partition in select(&["pk = 'a'", "pk IN ('a', 'aa', 'a')", "(pk = 'a' OR pk = 'aa' AND n > 0)", "g = 'a'"][..]),
        clauses in vec(vec(prop_oneof![4 => key_test("b"), 1 => key_test("n")], 1..3), 0..3),
    ) {
        let clauses = String::from_iter(clauses.iter().map(|options| format!(" AND ({})", options.join(" OR "))));
        let response = partiql::run(&mut database, &format!("SELECT * FROM Things WHERE {partition}{clauses}")).unwrap();
        prop_assert_eq!(sorted(response.items), matching(&items, &expr(&format!("{partition}{clauses}"))));
    }
}
