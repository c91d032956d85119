//! Requests for several items at once: transactions and batches.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{
    Database,
    database::fetch,
    position::Position,
    write::{Outcome, Prepared},
};
use crate::dynamo::{
    BatchGet, BatchWrite, Capacity, Error, Get, Item, Name, Response, Write, evaluate::Selection,
    limits, read_units,
};

/// A transaction prepares and then commits, and pays for both.
const TRANSACTION_FACTOR: f64 = 2.0;

const REPEATED_IN_TRANSACTION: &str =
    "Transaction request cannot include multiple operations on one item";
const REPEATED_IN_BATCH: &str = "Provided list of item keys contains duplicates";

impl Database {
    pub(super) fn transact_write(&mut self, writes: &[Write]) -> Result<Response, Error> {
        check_count("TransactItems", writes.len(), limits::TRANSACTION_ITEMS)?;
        let prepared: Vec<_> = writes.iter().map(Prepared::action).try_collect()?;
        check_transaction_size(prepared.iter().map(|write| write.target))?;

        let mut touched = Touched::new(REPEATED_IN_TRANSACTION);
        let mut outcomes = Vec::with_capacity(prepared.len());
        for write in &prepared {
            let table = self.require(write.table)?;
            outcomes.push(match write.locate(table) {
                Ok(position) => {
                    write.decide(table, touched.add(write.table, position)?, TRANSACTION_FACTOR)
                }
                // DynamoDB learns key types only once the transaction is under way.
                Err(error) if write.has_mistyped_key(table.definition()) => Err(error),
                Err(error) => return Err(error),
            });
        }
        if outcomes.iter().any(Result::is_err) {
            return Err(cancellation(&prepared, outcomes));
        }
        check_transaction_size(outcomes.iter().flatten().flat_map(|outcome| &outcome.after))?;
        Ok(self.commit(prepared.iter().zip(outcomes.into_iter().flatten()), TRANSACTION_FACTOR))
    }

    pub(super) fn batch_write(&mut self, writes: &[BatchWrite]) -> Result<Response, Error> {
        check_count("RequestItems", writes.len(), limits::BATCH_WRITES)?;
        let prepared = Vec::from_iter(writes.iter().map(|write| match write {
            BatchWrite::Put { table, item } => Prepared::plain(table, item, true),
            BatchWrite::Delete { table, key } => Prepared::plain(table, key, false),
        }));
        let mut touched = Touched::new(REPEATED_IN_BATCH);
        let outcomes = prepared.iter().map(|write| {
            let table = self.require(write.table)?;
            if !table.definition().key.typed_in(write.target) {
                return Err(table.key_mismatch());
            }
            write.decide(table, touched.add(write.table, write.locate(table)?)?, 1.0)
        });
        let outcomes: Vec<_> = outcomes.try_collect()?;
        Ok(self.commit(prepared.iter().zip(outcomes), 1.0))
    }

    pub(super) fn transact_get(&self, gets: &[Get]) -> Result<Response, Error> {
        check_count("TransactItems", gets.len(), limits::TRANSACTION_ITEMS)?;
        let mut touched = Touched::new(REPEATED_IN_TRANSACTION);
        let mismatches = gets.iter().map(|get| {
            let table = self.require(&get.table)?;
            Ok((!table.definition().key.is_all_of(&get.key)).then(|| table.key_mismatch()))
        });
        let mismatches: Vec<_> = mismatches.collect::<Result<_, Error>>()?;
        if mismatches.iter().any(Option::is_some) {
            return Err(Error::cancellation(mismatches, Capacity::default()));
        }
        let mut response = Response::default();
        for get in gets {
            let selection = Selection::of_request(get.projection.as_deref())?;
            let table = self.require(&get.table)?;
            let position = touched.add(&get.table, table.locate_key(&get.key)?)?;
            let units = |bytes| TRANSACTION_FACTOR * read_units(bytes, true);
            let found = fetch(table, &position, selection.as_ref(), units, &mut response);
            response.by_key.push(found);
        }
        check_transaction_size(response.items.iter())?;
        Ok(response)
    }

    pub(super) fn batch_get(&self, tables: &[BatchGet]) -> Result<Response, Error> {
        let keys = tables.iter().map(|wanted| wanted.keys.len()).sum();
        check_count("RequestItems", keys, limits::BATCH_GETS)?;
        let mut touched = Touched::new(REPEATED_IN_BATCH);
        let mut response = Response::default();
        let mut bytes = 0;
        for wanted in tables {
            check_count("Keys", wanted.keys.len(), limits::BATCH_GETS)?;
            let selection = Selection::of_request(wanted.projection.as_deref())?;
            let table = self.require(&wanted.table)?;
            for key in &wanted.keys {
                let position = touched.add(&wanted.table, table.locate_key(key)?)?;
                bytes += table.rows(None).get(&position).map_or(0, Item::size);
                if bytes <= limits::BATCH_BYTES {
                    let units = |bytes| read_units(bytes, wanted.consistent);
                    let found = fetch(table, &position, selection.as_ref(), units, &mut response);
                    response.by_key.push(found);
                }
            }
        }
        Ok(response)
    }
}

/// The items that a request has named so far. It may name each only once.
struct Touched<'a> {
    items: BTreeSet<(&'a Name, Position)>,
    refusal: &'static str,
}

impl<'a> Touched<'a> {
    fn new(refusal: &'static str) -> Self {
        Self { items: BTreeSet::new(), refusal }
    }

    fn add(&mut self, table: &'a Name, position: Position) -> Result<Position, Error> {
        let first = self.items.insert((table, position.clone()));
        first.then_some(position).ok_or_else(|| Error::validation(self.refusal))
    }
}

/// Every action is paid for, although none is applied.
fn cancellation(writes: &[Prepared], outcomes: Vec<Result<Outcome, Error>>) -> Error {
    let mut capacity = Capacity::default();
    for (write, outcome) in writes.iter().zip(&outcomes) {
        match outcome {
            Ok(outcome) => _ = outcome.charge(write.table, TRANSACTION_FACTOR, &mut capacity),
            Err(reason) => capacity += &reason.capacity,
        }
    }
    Error::cancellation(outcomes.into_iter().map(Result::err).collect(), capacity)
}

fn check_count(parameter: &str, count: usize, most: usize) -> Result<(), Error> {
    let bound = match count {
        0 => "greater than or equal to 1".into(),
        _ if count > most => format!("less than or equal to {most}"),
        _ => return Ok(()),
    };
    Err(Error::validation(format!(
        "Value at '{parameter}' failed to satisfy constraint: Member must have length {bound}"
    )))
}

fn check_transaction_size<'a>(items: impl Iterator<Item = &'a Item>) -> Result<(), Error> {
    match items.map(Item::size).sum() {
        0..=limits::TRANSACTION_BYTES => Ok(()),
        _ => Err(Error::validation("Transaction request cannot be larger than 4 MB")),
    }
}
