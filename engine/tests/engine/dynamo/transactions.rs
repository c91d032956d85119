//! All or nothing, across tables.

use keywright_engine::dynamo::*;

use super::fixtures::*;

fn two_tables() -> Database {
    let mut database =
        database("pk", [], [item("pk: 'a', n: 1"), item("pk: 'b'"), item("pk: 'c'")]);
    database
        .create_table(TableDefinition { name: "Others".into(), ..definition("pk", []) })
        .unwrap();
    database
}

fn transaction(last: Write) -> Request {
    Request::TransactWrite(vec![
        Write::Update(update("pk: 'a'", "SET n = n + 1")),
        Write::Delete(delete("pk: 'b'")),
        Write::Put(Put { table: "Others".into(), ..put(item("pk: 'a'")) }),
        last,
    ])
}

#[test]
fn every_action_applies() {
    let mut database = two_tables();
    let request = transaction(Write::Check(check("pk: 'c'", "attribute_exists(pk)")));
    let trial = database.read(&request).unwrap();
    assert_eq!(database, two_tables());

    let response = database.execute(&request).unwrap();
    assert_eq!(response, trial);
    assert_eq!((response.changes.len(), response.capacity.of("Others", None)), (3, 2.0));
    assert_eq!(database.table("Others").unwrap().len(), 1);
    let found = database.read(&Request::TransactGet(vec![get("pk: 'b'"), get("pk: 'a'")])).unwrap();
    assert_eq!(found.by_key, [None, Some(item("pk: 'a', n: 2"))]);
}

#[test]
fn one_failure_cancels_all() {
    let oversized = format!("SET pad = '{}'", "x".repeat(409_600));
    for (last, code) in [
        (Write::Check(check("pk: 'c'", "pk IS MISSING")), "ConditionalCheckFailed"),
        (Write::Update(update("pk: 'c'", &oversized)), "ValidationError"),
        (Write::Update(update("pk: 'c'", "SET n = n + 1")), "ValidationError"),
        (Write::Delete(delete("pk: 1")), "ValidationError"),
    ] {
        let mut database = two_tables();
        let error = database.execute(&transaction(last)).unwrap_err();
        assert_eq!(error.kind, ErrorKind::TransactionCanceled);
        assert!(error.message.ends_with(&format!("[None, None, None, {code}]")), "{error}");
        assert_eq!(database, two_tables());
    }
}

#[test]
fn some_faults_are_refused_up_front() {
    for (last, phrase) in [
        (Write::Put(put(sized("pk: 'c'", 409_601))), "Item size"),
        (Write::Delete(delete("pk: ''")), "empty string"),
        (Write::Check(check("pk: 'a'", "n = 1")), "multiple operations on one item"),
    ] {
        let mut database = two_tables();
        refused(database.execute(&transaction(last)), phrase);
        assert_eq!(database, two_tables());
    }
}

#[test]
fn a_batch_with_one_bad_entry_writes_nothing() {
    let mut database = two_tables();
    let writes =
        ["pk: 'new'", "pk: 1"].map(|key| BatchWrite::Put { table: TABLE.into(), item: item(key) });
    refused(database.execute(&Request::BatchWrite(writes.into())), "does not match the schema");
    assert_eq!(database, two_tables());
}
