//! Statements, and the calls they become.

use itertools::Itertools;
use keywright_engine::dynamo::{syntax::parse_statement, *};

use super::fixtures::*;

fn sample() -> Database {
    let items = ["a", "b"].into_iter().cartesian_product(1..=3);
    let items = items.map(|(pk, sk)| {
        item(&format!("pk: '{pk}', sk: {sk}, id: '{pk}{sk}', g: 'x', h: {}", 4 - sk))
    });
    database(
        "pk / sk:N",
        [index("gsi", "g / id", Projection::All), index("multi", "g / h:N id", Projection::All)],
        items,
    )
}

#[test]
fn a_select_becomes_the_calls_that_its_conditions_allow() {
    for (rest, calls, ids) in [
        ("WHERE pk = 'a' AND 2 = sk", "GetItem", "a2"),
        ("WHERE pk = 'a' AND sk = 2 AND g = 'y'", "Query", ""),
        ("WHERE pk = 'a' AND sk >= 2 AND sk <= 3 ORDER BY sk DESC", "Query", "a3 a2"),
        ("WHERE pk = 'a' AND sk > 1 AND sk < 3", "Query", "a2"),
        ("WHERE pk = 'a' AND h < 3 LIMIT 1", "Query", "a2"),
        ("WHERE pk IN ['b', 'a', 'b'] AND sk > 2", "Query Query", "a3 b3"),
        ("WHERE pk IN ('a', 'b') ORDER BY pk DESC, sk LIMIT 4", "Query Query", "b1 b2 b3 a1"),
        ("WHERE pk = 'a' AND (sk = 1 OR sk > 2) ORDER BY sk DESC", "Query GetItem", "a3 a1"),
        ("WHERE pk = 'a' AND (sk < 3 OR sk > 1)", "Query", "a1 a2 a3"),
        ("WHERE pk = 'b' AND sk = 1 OR pk = 'a' AND sk = 3", "GetItem GetItem", "a3 b1"),
        ("WHERE id = 'a1' OR pk = 'c'", "Scan", "a1"),
        (".gsi WHERE g = 'x' AND id = 'b1'", "Query", "b1"),
        (".gsi WHERE pk = 'a' ", "Scan", "a1 a2 a3"),
        (".multi WHERE g = 'x' AND h = 1 ORDER BY id DESC", "Query", "b3 a3"),
        (
            ".multi WHERE g = 'x' AND h IN (3, 1) AND begins_with(id, 'b') ORDER BY h, id",
            "Query Query",
            "b3 b1",
        ),
    ] {
        let statement = parse_statement(&format!("SELECT id FROM Things {rest}")).unwrap();
        let requests =
            partiql::lower(&statement, sample().table(TABLE).unwrap().definition()).unwrap();
        assert_eq!(requests.iter().map(Request::operation).join(" "), calls, "{rest}");
        let response = partiql::run_statement(&mut sample(), &statement).unwrap();
        assert_eq!(column(&response.items, "id"), ids, "{rest}");
    }
}

#[test]
fn a_select_reads_to_its_last_page() {
    let mut database =
        database("pk:N", [], (0..7).map(|pk| sized(&format!("pk: {pk}"), 400 * 1024)));
    let response = partiql::run(&mut database, "SELECT pk FROM Things").unwrap();
    assert_eq!(
        (response.items.len(), response.capacity.total(), response.last_key),
        (7, 350.0, None)
    );
}

#[test]
fn writes() {
    use ErrorKind::*;
    let before = "pk: 'a', n: 1";
    for (text, expected) in [
        ("INSERT INTO Things VALUE {'pk':'b','n':2}", Ok(&[before, "pk: 'b', n: 2"][..])),
        ("INSERT INTO Things VALUE {'pk': 'a'}", Err(DuplicateItem)),
        ("UPSERT INTO Things VALUE {'pk': 'a'} SET m = 2", Ok(&["pk: 'a', m: 2"])),
        ("UPSERT INTO Things SET pk = 'a' WHERE n = 2", Err(ConditionalCheckFailed)),
        ("UPSERT INTO Things SET pk = 'b' WHERE n = 2", Ok(&[before, "pk: 'b'"])),
        (
            "UPDATE Things SET m = n + 1 SET t = set_add(t, <<1>>) REMOVE n WHERE pk = 'a'",
            Ok(&["pk: 'a', m: 2, t: <<1>>"]),
        ),
        ("UPDATE Things SET n = 2 WHERE pk = 'a' AND n = 2", Err(ConditionalCheckFailed)),
        ("UPDATE Things SET n = 2 WHERE pk = 'b'", Err(ConditionalCheckFailed)),
        ("DELETE FROM Things WHERE n = 1 AND pk = 'a'", Ok(&[])),
        ("DELETE FROM Things WHERE pk = 'a' AND n = 2", Err(ConditionalCheckFailed)),
        ("DELETE FROM Things WHERE pk = 'b' AND n = 2", Ok(&[before])),
    ] {
        let mut database = database("pk", [], [item(before)]);
        let result = partiql::run_statement(&mut database, &parse_statement(text).unwrap());
        let after = result
            .map(|_| stored(&database).into_iter().sorted().collect_vec())
            .map_err(|error| error.kind);
        assert_eq!(
            after,
            expected.map(|items| items.iter().map(|text| item(text)).sorted().collect()),
            "{text}"
        );
    }
}

#[test]
fn refusals() {
    for (text, phrase) in [
        ("SELECT * FROM Things WHERE é = ", "at character 31, expected a name or a value"),
        ("SELECT * FROM Things.GSI", "The indexes are: gsi, multi"),
        ("SELECT * FROM Things, Things", "exactly one table"),
        ("SELECT * FROM Things.multi", "multi-attribute HASH keys"),
        ("SELECT * FROM Things ORDER BY sk", "Must have WHERE clause"),
        ("SELECT * FROM Things WHERE pk = 'a' ORDER BY id", "must be part of the primary key"),
        ("SELECT * FROM Things WHERE pk IN ('a', 'b') ORDER BY sk", "hash key in ORDER BY"),
        ("SELECT * FROM Things WHERE pk = ?", "attribute value: :1"),
        ("UPDATE Things SET g = 'y' WHERE pk = 'a' AND sk > 1", "sk has none"),
        ("DELETE FROM Things.gsi WHERE g = 'x'", "not supported on an index"),
        ("DELETE FROM Things WHERE pk = 'a' AND sk = 1 RETURNING ALL NEW *", "ALL_OLD or NONE"),
        ("INSERT INTO Things", "needs the item as a map"),
        ("INSERT INTO Things VALUE {'pk': \"a\"}", "single quotes"),
        ("UPSERT INTO Things VALUE {'pk': 'a'}", "no UPSERT"),
    ] {
        refused(partiql::run(&mut sample(), text), phrase);
    }
    let error = partiql::run(&mut sample(), "SELECT * FROM Thing").unwrap_err();
    assert_eq!(error.kind, ErrorKind::ResourceNotFound);
    assert!(error.message.ends_with("The tables are: Things"), "{error}");
}
