//! PartiQL, as the plain calls that each statement amounts to.

mod select;
mod write;

use itertools::Itertools;

use super::{
    Database, Error, ErrorKind, Query, Request, Response, TableDefinition, Value, limits,
    store::KeyTest,
    syntax::{Source, Statement, Verb, parse_statement},
};

/// The calls that a statement's conditions allow, in the order of their results.
///
/// A write is one call. A `SELECT` is one GetItem or Query for each branch of its key conditions, or
/// else one Scan. Beyond DynamoDB's PartiQL, this takes `UPSERT`, `LIMIT` and multi-attribute keys.
pub fn lower(statement: &Statement, table: &TableDefinition) -> Result<Vec<Request>, Error> {
    let index = source(statement)?.index.as_ref();
    match (statement.verb, index.map(|index| table.require_index(&index.name)).transpose()?) {
        (Verb::Select, index) => select::lower(statement, table, index),
        (_, None) => Ok(vec![write::lower(statement, table)?]),
        (_, Some(_)) => Err(Error::validation("This operation is not supported on an index")),
    }
}

/// Runs a statement to its last page, refusing what DynamoDB's PartiQL refuses. `LIMIT` is allowed,
/// and counts results.
pub fn run(database: &mut Database, text: &str) -> Result<Response, Error> {
    if text.chars().count() > limits::STATEMENT_CHARACTERS {
        let most = limits::STATEMENT_CHARACTERS;
        return Err(Error::validation(format!("The statement is longer than {most} characters")));
    }
    let statement = parse_statement(text).map_err(|error| {
        let place = text[..error.span.start].chars().count() + 1;
        Error::validation(format!(
            "Statement wasn't well formed, can't be processed: at character {place}, {error}"
        ))
    })?;
    let table = database.require(&source(&statement)?.name.name)?.definition();
    let requests = lower(&statement, table)?;
    check_dialect(&statement, table, &requests)?;
    run_lowered(database, &statement, requests)
}

/// Runs a parsed statement to its last page, with everything that [`lower`] takes.
pub fn run_statement(database: &mut Database, statement: &Statement) -> Result<Response, Error> {
    let table = database.require(&source(statement)?.name.name)?.definition();
    let requests = lower(statement, table)?;
    run_lowered(database, statement, requests)
}

fn source(statement: &Statement) -> Result<&Source, Error> {
    (statement.sources.iter().exactly_one())
        .map_err(|_| Error::validation("A statement names exactly one table or index"))
}

fn run_lowered(
    database: &mut Database,
    statement: &Statement,
    requests: Vec<Request>,
) -> Result<Response, Error> {
    let wanted = statement.limit.map_or(usize::MAX, |limit| limit as usize);
    let mut all = Response::default();
    for request in requests {
        let mut next = Some(request);
        while let Some(request) = next.filter(|_| all.items.len() < wanted) {
            all.append(call(database, statement.verb, &request)?);
            next = all.last_key.take().and_then(|key| request.next_page(key));
        }
    }
    all.items.truncate(wanted);
    Ok(all)
}

/// One call, with the few ways in which PartiQL answers differently.
fn call(database: &mut Database, verb: Verb, request: &Request) -> Result<Response, Error> {
    if let Request::Query(query) = request {
        return database.require(&query.table)?.query_filtering_keys(query);
    }
    database.execute(request).or_else(|error| match (error.kind, verb, &error.item) {
        (ErrorKind::ConditionalCheckFailed, Verb::Insert, Some(_)) => Err(Error {
            kind: ErrorKind::DuplicateItem,
            message: "Duplicate primary key exists in table".into(),
            ..error
        }),
        (ErrorKind::ConditionalCheckFailed, Verb::Delete, None) => {
            Ok(Response { capacity: error.capacity, ..Response::default() })
        }
        _ => Err(error),
    })
}

/// Refuses what `lower` takes and DynamoDB's PartiQL does not.
fn check_dialect(
    statement: &Statement,
    table: &TableDefinition,
    requests: &[Request],
) -> Result<(), Error> {
    let index = source(statement)?.index.as_ref().and_then(|index| table.index(&index.name));
    let key = index.map_or(&table.key, |index| &index.key);
    let [partition] = &key.partition[..] else { return Err(multi_attribute()) };
    if key.sort.len() > 1 {
        return Err(multi_attribute());
    }
    let partition_of = |request: &Request| -> Option<Value> {
        match request {
            Request::Get(get) => get.key.get(&partition.name).cloned(),
            Request::Query(Query { key_condition, .. }) => (key_condition.conjuncts().into_iter())
                .find_map(|part| KeyTest::on(&partition.name, part)?.equal_to().cloned()),
            _ => None,
        }
    };
    let partitions = requests.iter().map(partition_of).dedup().count();
    let sorts_across = (statement.order.first())
        .is_some_and(|order| order.by.as_attribute() != Some(&partition.name));
    Err(Error::validation(match statement.verb {
        Verb::Upsert => "PartiQL has no UPSERT; use INSERT or UPDATE".into(),
        Verb::Insert if !statement.actions.is_empty() || statement.condition.is_some() => {
            "INSERT takes VALUE {…} and no SET, REMOVE or WHERE".into()
        }
        _ if partitions > limits::STATEMENT_PARTITIONS => format!(
            "Too many hash keys specified in WHERE clause: {partitions}, and the limit is {}",
            limits::STATEMENT_PARTITIONS
        ),
        _ if partitions > 1 && sorts_across => format!(
            "Must have hash key {} first in ORDER BY clause when more than one hash key condition specified in WHERE clause",
            partition.name
        ),
        _ => return Ok(()),
    }))
}

fn multi_attribute() -> Error {
    Error::validation("PartiQL cannot read an index with a multi-attribute key; use a Query")
}
