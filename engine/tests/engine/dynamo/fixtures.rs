//! Short spellings of tables, items and requests.

use std::fmt::Debug;

use itertools::Itertools;
use keywright_engine::dynamo::{
    syntax::{Expr, parse_expression},
    *,
};
use proptest::test_runner::{Config, RngSeed};

pub const TABLE: &str = "Things";

/// A quick run that is the same every time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn expr(text: &str) -> Expr {
    parse_expression(text).unwrap()
}

#[track_caller]
pub fn value(literal: &str) -> Value {
    constant(&expr(literal)).unwrap()
}

/// An item from the inside of a map literal, such as `pk: 'a', n: 1`.
#[track_caller]
pub fn item(attributes: &str) -> Item {
    let Value::M(item) = value(&format!("{{{attributes}}}")) else { unreachable!() };
    item
}

/// The item, grown to exactly `bytes` by the attribute `pad`.
pub fn sized(attributes: &str, bytes: usize) -> Item {
    let item = item(attributes);
    item.with("pad".into(), "x".repeat(bytes - item.size() - "pad".len()).into())
}

/// A key from `partition attributes / sort attributes`, each a name with `:N` or `:B` unless a string.
pub fn key(text: &str) -> KeySchema {
    let attribute = |text: &str| match text.split_once(':') {
        Some((name, "N")) => KeyAttribute::new(name, KeyType::N),
        Some((name, _)) => KeyAttribute::new(name, KeyType::B),
        None => KeyAttribute::new(text, KeyType::S),
    };
    let (partition, sort) = text.split_once('/').unwrap_or((text, ""));
    let [partition, sort] =
        [partition, sort].map(|half| half.split_whitespace().map(attribute).collect());
    KeySchema { partition, sort }
}

/// An index, which is local if its name starts with `lsi`.
pub fn index(name: &str, schema: &str, projection: Projection) -> IndexDefinition {
    IndexDefinition {
        name: name.into(),
        key: key(schema),
        projection,
        local: name.starts_with("lsi"),
    }
}

pub fn definition(schema: &str, indexes: impl Into<Vec<IndexDefinition>>) -> TableDefinition {
    TableDefinition { name: TABLE.into(), key: key(schema), indexes: indexes.into() }
}

#[track_caller]
pub fn database(
    schema: &str,
    indexes: impl Into<Vec<IndexDefinition>>,
    items: impl IntoIterator<Item = Item>,
) -> Database {
    let mut database = Database::default();
    database.create_table(definition(schema, indexes)).unwrap();
    for item in items {
        database.table_mut(TABLE).unwrap().insert(item).unwrap();
    }
    database
}

pub fn stored(database: &Database) -> Vec<Item> {
    database.table(TABLE).unwrap().items().cloned().collect()
}

pub fn get(key: &str) -> Get {
    Get { table: TABLE.into(), key: item(key), ..Get::default() }
}

pub fn put(item: Item) -> Put {
    Put { table: TABLE.into(), item, ..Put::default() }
}

/// An update from PartiQL's `SET` and `REMOVE` clauses.
#[track_caller]
pub fn update(key: &str, clauses: &str) -> Update {
    let statement = syntax::parse_statement(&format!("UPDATE t {clauses}")).unwrap();
    let actions = statement.actions.iter().map(syntax::Action::to_plain).collect();
    Update {
        table: TABLE.into(),
        key: item(key),
        actions,
        condition: statement.condition,
        returning: statement.returning,
    }
}

pub fn delete(key: &str) -> Delete {
    Delete { table: TABLE.into(), key: item(key), ..Delete::default() }
}

pub fn check(key: &str, condition: &str) -> ConditionCheck {
    ConditionCheck { table: TABLE.into(), key: item(key), condition: expr(condition) }
}

#[track_caller]
pub fn query(index: Option<&str>, key_condition: &str) -> Query {
    Query {
        table: TABLE.into(),
        index: index.map(Name::from),
        key_condition: expr(key_condition),
        ..Query::default()
    }
}

pub fn scan(index: Option<&str>) -> Scan {
    Scan { table: TABLE.into(), index: index.map(Name::from), ..Scan::default() }
}

#[track_caller]
pub fn paths(list: &str) -> Option<Vec<syntax::Path>> {
    Some(expr(&format!("[{list}]")).paths().cloned().collect())
}

/// Every page of a read.
#[track_caller]
pub fn pages(database: &Database, request: Request) -> Vec<Response> {
    let next =
        |page: &Response| Some(database.read(&request.next_page(page.last_key.clone()?)?).unwrap());
    std::iter::successors(Some(database.read(&request).unwrap()), next).collect()
}

/// One attribute of each item, without quotes and between spaces.
pub fn column(items: &[Item], attribute: &str) -> String {
    items.iter().map(|item| item.get(attribute).unwrap().to_string().replace('\'', "")).join(" ")
}

/// Expects a `ValidationException` that has the phrase.
#[track_caller]
pub fn refused<T: Debug>(result: Result<T, Error>, phrase: &str) {
    let error = result.expect_err(phrase);
    assert_eq!(error.kind, ErrorKind::Validation, "{error}");
    assert!(error.message.contains(phrase), "expected `{phrase}` in: {error}");
}
