//! What conditions, updates and projections do.

use keywright_engine::dynamo::*;

use super::fixtures::*;

#[test]
fn conditions() {
    let item = item(
        "s: 'é😀', n: 5, z: NULL, b: `{{AAEC}}`, l: [1, {k: 'v'}], tags: <<'x', 'y'>>, ns: <<1>>",
    );
    let truths = [
        "n = 5.0 AND n <> 6 AND n != '5' AND n < 10 AND 5 >= n",
        "absent <> 1 AND absent <> gone",
        "n BETWEEN 5 AND 5 AND n NOT BETWEEN 6 AND 7 AND n IN ('5', 5) AND absent NOT IN (1)",
        "attribute_exists(z) AND z IS NOT MISSING AND z = NULL AND attribute_type(z, 'NULL')",
        "attribute_not_exists(l[2]) AND n.below IS MISSING AND l[1].k = 'v' AND l[1]['k'] = 'v'",
        "contains(s, '😀') AND contains(tags, 'x') AND contains(ns, 1) AND contains(l, {k: 'v'})",
        "begins_with(s, 'é') AND BEGINS_WITH(b, `{{AAE=}}`) AND contains(b, `{{AQI=}}`)",
        "size(s) = 3 AND size(b) = 3 AND size(l) = 2 AND size(l[1]) = 1 AND size(tags) = 2",
        "tags = <<'y', 'x'>> AND n = 2 + 3",
        "n = 5 OR n = 6 AND n = 7",
        "NOT n = 5 OR n = 5",
    ];
    let falsehoods = [
        "absent = 1 OR absent < 1 OR absent >= 1 OR absent = gone OR absent IN (1)",
        "n < 'a' OR n > 'a' OR n = '5' OR n BETWEEN '0' AND '9' OR l > tags",
        "begins_with(n, '5') OR contains(ns, '1') OR contains(l, 'v') OR size(n) >= 0",
        "(n = 5 OR n = 6) AND n = 7",
        "NOT n = 6 AND n = 6",
    ];
    for (conditions, expected) in [(&truths[..], true), (&falsehoods, false)] {
        for condition in conditions {
            assert_eq!(holds(&expr(condition), &item), Ok(expected), "{condition}");
        }
    }
}

#[test]
fn bad_conditions_are_refused_whatever_the_item() {
    for (condition, phrase) in [
        ("a", "expected a condition"),
        ("a = 1 OR nothing(a)", "Invalid function name"),
        ("begins_with(a)", "number of operands: 1"),
        ("size(a)", "not allowed to be used this way"),
        ("contains(a, 1) = true", "not allowed to be used this way"),
        ("attribute_exists('a')", "requires a document path"),
        ("attribute_type(a, 'TEXT')", "Invalid attribute type name"),
        ("a < [1]", "operand type: L"),
        ("a = a", "must be distinct"),
        ("a BETWEEN 2 AND 1", "upper bound to be greater"),
        ("a BETWEEN 1 AND '2'", "same data type"),
        ("GSI1-PK = :p", "hyphen"),
        ("a = <<1, 'x'>>", "only strings"),
        ("a = <<>>", "may not be empty"),
        ("a = {k: 1, k: 2}", "repeated"),
    ] {
        refused(check_condition(&expr(condition)), phrase);
    }
    let open = expr("a BETWEEN :low AND :high + 1");
    assert_eq!(check_condition(&open), Ok(()));
    refused(holds(&open, &item("")), "attribute value: :low");
}

fn run_update(before: &str, clauses: &str) -> Result<(Response, Item), Error> {
    let mut database = database("pk", [], [item(before).with("pk".into(), "k".into())]);
    let response = database.execute(&Request::Update(update("pk: 'k'", clauses)))?;
    Ok((response, stored(&database)[0].without("pk")))
}

#[test]
fn updates() {
    for (before, clauses, after) in [
        ("a: 1, b: 2", "SET a = b, b = a", "a: 2, b: 1"),
        ("a: 0.1", "SET a = a + 0.2, b = 1 - a", "a: 0.3, b: 0.9"),
        ("a: 1", "SET a = if_not_exists(a, 9) + 1, b = if_not_exists(b, a)", "a: 2, b: 1"),
        ("l: [0, 1, 2]", "REMOVE l[0], l[1]", "l: [2]"),
        ("l: [0, 1, 2]", "REMOVE l[0] SET l[1] = 'x'", "l: ['x', 2]"),
        ("l: [0]", "SET l[9] = 'z', l[5] = 'y' REMOVE l[1]", "l: [0, 'y', 'z']"),
        ("l: [1]", "SET l = list_append([0], list_append(l, [2]))", "l: [0, 1, 2]"),
        (
            "m: {l: [{a: 1, b: 2}]}",
            "SET m.l[0].c = 3 REMOVE m.l[0].a, m.no, no",
            "m: {l: [{b: 2, c: 3}]}",
        ),
        (
            "s: <<1, 2>>",
            "SET s = set_add(s, <<2, 3>>), t = set_add(t, <<'x'>>)",
            "s: <<1, 2, 3>>, t: <<'x'>>",
        ),
        ("n: 1", "SET n = set_add(n, 2), m = set_add(m, -2)", "n: 3, m: -2"),
        (
            "s: <<1, 2>>, t: <<1>>",
            "SET s = set_delete(s, <<2>>), t = set_delete(t, <<1>>), u = set_delete(u, <<1>>)",
            "s: <<1>>",
        ),
    ] {
        assert_eq!(run_update(before, clauses).unwrap().1, item(after), "{clauses}");
    }
}

#[test]
fn bad_updates_are_refused() {
    for (clauses, phrase) in [
        ("SET n = 1, n = 2", "overlap"),
        ("SET m.a = 1, z = 1 REMOVE m", "overlap"),
        ("SET m.a = 1, m[0] = 1", "conflict"),
        ("SET pk = 'other'", "part of the key"),
        ("REMOVE pk", "part of the key"),
        ("SET absent.a = 1", "invalid for update"),
        ("SET m[0] = 1", "invalid for update"),
        ("SET n = absent + 1", "does not exist in the item"),
        ("SET n = m + 1", "incorrect data type"),
        ("SET n = n + 'a'", "operand type: S"),
        ("SET n = n + 1 + 1", "one + or -"),
        ("SET n = n + 1e-60", "38 significant digits"),
        ("SET n = size(m)", "not allowed"),
        ("SET n = list_append(n, [1])", "incorrect data type"),
        ("SET n = set_add(n, 'a')", "operand type: S"),
        ("SET s = set_add(s, <<1>>)", "incorrect data type"),
    ] {
        refused(run_update("n: 1, m: {a: 1}, s: <<'a'>>", clauses), phrase);
    }
}

#[test]
fn return_values() {
    for (returning, expected) in [
        ("", None),
        ("RETURNING ALL OLD *", Some("pk: 'k', a: 1, l: [1, 2], m: {x: 1, y: 1}")),
        ("RETURNING ALL NEW *", Some("pk: 'k', a: 1, l: [2], m: {x: 2, y: 1}, new: 3")),
        ("RETURNING MODIFIED OLD *", Some("l: [1], m: {x: 1}")),
        ("RETURNING MODIFIED NEW *", Some("l: [2], m: {x: 2}, new: 3")),
    ] {
        let clauses = format!("SET m.x = 2, new = 3 REMOVE l[0] {returning}");
        let (response, _) = run_update("a: 1, l: [1, 2], m: {x: 1, y: 1}", &clauses).unwrap();
        assert_eq!(response.items, Vec::from_iter(expected.map(item)), "{returning}");
    }
    let mut database = database("pk", [], [item("pk: 'k', a: 1")]);
    let mut replace =
        |returning| database.execute(&Request::Put(Put { returning, ..put(item("pk: 'k'")) }));
    refused(replace(ReturnValues::AllNew), "ALL_OLD or NONE");
    assert_eq!(replace(ReturnValues::AllOld).unwrap().items, [item("pk: 'k', a: 1")]);
}

#[test]
fn a_write_sees_only_the_item_with_its_key() {
    let mut database = database("pk / sk:N", [], [item("pk: 'a', sk: 1, v: 'old'")]);
    let insert = |key| {
        Request::Put(Put { condition: Some(expr("attribute_not_exists(pk)")), ..put(item(key)) })
    };
    database.execute(&insert("pk: 'a', sk: 2")).unwrap();
    let error = database.execute(&insert("pk: 'a', sk: 1")).unwrap_err();
    assert_eq!(
        (error.kind, error.item),
        (ErrorKind::ConditionalCheckFailed, Some(item("pk: 'a', sk: 1, v: 'old'")))
    );

    database
        .execute(&Request::Update(update("pk: 'a', sk: 3", "SET v = sk WHERE pk IS MISSING")))
        .unwrap();
    assert_eq!(stored(&database)[2], item("pk: 'a', sk: 3, v: 3"));
}

#[test]
fn projections() {
    let database = database("pk", [], [item("pk: 'k', a: 1, l: [0, {x: 1, y: 2}, 2], m: {x: 1}")]);
    let project =
        |list| database.read(&Request::Get(Get { projection: paths(list), ..get("pk: 'k'") }));
    for (list, expected) in
        [("a, absent", "a: 1"), ("l[2], l[1].y, l[7]", "l: [{y: 2}, 2]"), ("m.y, a.b, l[9]", "")]
    {
        assert_eq!(project(list).unwrap().items, [item(expected)]);
    }
    refused(project("a, a"), "overlap");
    refused(project("m.x, a, m"), "overlap");
    refused(project(""), "can not be empty");
}
