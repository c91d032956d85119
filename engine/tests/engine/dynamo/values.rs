//! Types, sizes, order and the partition hash.

use keywright_engine::dynamo::*;
use serde_json::json;

use super::fixtures::*;

#[test]
fn item_sizes() {
    for (attributes, bytes) in [
        ("'shirt-color': 'R', 'shirt-size': 'M'", 23),
        ("pk: 'a', n: 1.5", 7),
        ("s: 'é😀'", 7),
        ("t: true, z: null", 4),
        ("l: []", 4),
        ("l: ['ab', 1]", 10),
        ("m: {a: 'xy'}", 8),
        ("ns: <<1, 100, 1.5>>", 9),
        ("b: `{{AAEC}}`", 4),
    ] {
        assert_eq!(item(attributes).size(), bytes, "{attributes}");
    }
}

#[test]
fn all_ten_types_survive_typed_json_and_partiql() {
    let typed = json!({
        "b": {"B": "AP8="}, "bool": {"BOOL": false}, "bs": {"BS": ["", "AQ=="]}, "l": {"L": [{"L": []}]},
        "m": {"M": {"it's": {"M": {}}}}, "n": {"N": "12345678901234567890123456789012345678"},
        "ns": {"NS": ["-1", "2", "10"]}, "null": {"NULL": true}, "s": {"S": ""}, "ss": {"SS": ["a", "b"]},
    });
    let item: Item = serde_json::from_value(typed.clone()).unwrap();
    assert_eq!(json!(item), typed);
    assert_eq!(value(&item.to_string()), Value::M(item));
}

#[test]
fn malformed_typed_json_is_refused() {
    for (typed, phrase) in [
        (json!({"SS": []}), "may not be empty"),
        (json!({"SS": ["a", "a"]}), "duplicates"),
        (json!({"NS": ["1", "1.0"]}), "duplicates"),
        (json!({"NULL": false}), "must have the value of true"),
        (json!({}), "is empty"),
        (json!({"S": "a", "N": "1"}), "more than one"),
        (json!({"B": "!"}), "base64"),
        (json!("a"), "a typed value"),
    ] {
        let message = serde_json::from_value::<Value>(typed).unwrap_err().to_string();
        assert!(message.contains(phrase), "{message}");
    }
}

#[test]
fn sets_have_no_order_and_later_attributes_win() {
    assert_eq!(value("<<2, 1.0>>"), value("<<1, 2>>"));
    let repeated =
        [("a", 1), ("b", 2), ("a", 3), ("a", 4)].map(|(name, n)| (name.into(), Value::from(n)));
    assert_eq!(Item::from_iter(repeated), item("a: 4, b: 2"));
}

#[test]
fn sort_keys_ascend() {
    for (schema, ascending) in [
        ("pk / sk", "'0' '10' '9' 'A' 'Z' '_' 'a' 'aa' 'é' 'ｚ' '😀'"),
        ("pk / sk:N", "-1e125 -10 -9.5 -9 -1e-130 0 1e-130 9 9.5 10 1e125"),
        (
            "pk / sk:B",
            "`{{AA==}}` `{{AAA=}}` `{{AAE=}}` `{{fw==}}` `{{gA==}}` `{{/w==}}` `{{//8=}}`",
        ),
    ] {
        let items =
            Vec::from_iter(ascending.split(' ').map(|sk| item(&format!("pk: 'a', sk: {sk}"))));
        assert!(items.is_sorted());
        assert_eq!(stored(&database(schema, [], items.iter().rev().cloned())), items);
    }
}

#[test]
fn partition_hashes() {
    for (key, digest) in [
        ("'hello'", 0x8f051e5595141045598371ff05e3cc9d),
        ("'äáöü'", 0xafc23a431bf6391367cda2c201d4bfd6),
        ("1", 0xc3a0310aed78739b8c9c4133f23ed717),
        ("-999.9", 0x68b143a8ec5ab66db417efb995411300),
    ] {
        assert_eq!(partition_hash([&value(key)]), digest, "{key}");
    }
    let quarter = |shard| partition_hash([&Value::from(format!("SHARD#{shard}"))]) >> 126;
    assert_eq!([0, 1, 2, 3].map(quarter), [1, 3, 0, 1]);
}

#[test]
fn scans_follow_the_recorded_order() {
    for (schema, quote, order) in [
        ("pk", "'", "2 8 9 1 6 hello 0 5 4 äáöü aardman 7 3 zapf"),
        ("pk:N", "", "7 999.9 8 3 2 -999.9 9 4 -0.09 6 1 0 0.012345 5"),
    ] {
        let items = order.rsplit(' ').map(|pk| item(&format!("pk: {quote}{pk}{quote}")));
        let response = database(schema, [], items).read(&Request::Scan(scan(None))).unwrap();
        assert_eq!(column(&response.items, "pk"), order);
    }
}

#[test]
fn segments_cut_the_hash_range_evenly() {
    let database =
        database("pk", [], ["3635", "228", "1668", "3435"].map(|pk| item(&format!("pk: '{pk}'"))));
    let segment = |number, total| {
        database
            .read(&Request::Scan(Scan { segment: Some(Segment { number, total }), ..scan(None) }))
    };
    let keys = |number| column(&segment(number, 4096).unwrap().items, "pk");
    assert_eq!([0, 1, 2, 4, 4095].map(keys), ["3635 228", "1668", "", "3435", ""]);
    assert!(segment(999_999, 1_000_000).is_ok());
    for (number, total) in [(0, 0), (4, 4), (0, 1_000_001)] {
        refused(segment(number, total), "TotalSegments");
    }
}
