//! JSON to requests.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::input::Input;
use crate::dynamo::{BatchGet, BatchWrite, Error, ErrorKind, Get, Item, Name, Request, Write};

impl Request {
    /// Reads the input of an operation such as `GetItem`, as an SDK sends it.
    pub fn from_wire(operation: &str, body: &[u8]) -> Result<Self, Error> {
        match operation {
            "GetItem" => parse::<Input>(body)?.read(Input::get).map(Self::Get),
            "Query" => parse::<Input>(body)?.read(Input::query).map(Self::Query),
            "Scan" => parse::<Input>(body)?.read(Input::scan).map(Self::Scan),
            "PutItem" => parse::<Input>(body)?.read(Input::put).map(Self::Put),
            "UpdateItem" => parse::<Input>(body)?.read(Input::update).map(Self::Update),
            "DeleteItem" => parse::<Input>(body)?.read(Input::delete).map(Self::Delete),
            "TransactWriteItems" => transact_write(parse(body)?).map(Self::TransactWrite),
            "TransactGetItems" => transact_get(parse(body)?).map(Self::TransactGet),
            "BatchGetItem" => batch_get(parse(body)?).map(Self::BatchGet),
            "BatchWriteItem" => Ok(Self::BatchWrite(batch_write(parse(body)?))),
            _ => Err(Error::new(
                ErrorKind::UnknownOperation,
                format!("The operation {operation} is not supported"),
            )),
        }
    }
}

/// JSON of the wrong shape is a `SerializationException`; a bad value in the right shape is not.
fn parse<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(|error| {
        let message = error.to_string();
        let misshapen = !error.is_data() || message.starts_with("invalid ");
        Error::new(
            if misshapen { ErrorKind::Serialization } else { ErrorKind::Validation },
            message,
        )
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Transaction<T> {
    transact_items: Vec<T>,
}

#[derive(Deserialize)]
enum WriteAction {
    Put(Input),
    Update(Input),
    Delete(Input),
    ConditionCheck(Input),
}

#[derive(Deserialize)]
enum GetAction {
    Get(Input),
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Batch<T> {
    request_items: BTreeMap<Name, T>,
}

#[derive(Deserialize)]
#[serde(rename_all_fields = "PascalCase")]
enum BatchEntry {
    PutRequest { item: Item },
    DeleteRequest { key: Item },
}

fn transact_write(transaction: Transaction<WriteAction>) -> Result<Vec<Write>, Error> {
    let write = |action| match action {
        WriteAction::Put(input) => input.read(Input::put).map(Write::Put),
        WriteAction::Update(input) => input.read(Input::update).map(Write::Update),
        WriteAction::Delete(input) => input.read(Input::delete).map(Write::Delete),
        WriteAction::ConditionCheck(input) => input.read(Input::check).map(Write::Check),
    };
    transaction.transact_items.into_iter().map(write).collect()
}

fn transact_get(transaction: Transaction<GetAction>) -> Result<Vec<Get>, Error> {
    transaction
        .transact_items
        .into_iter()
        .map(|GetAction::Get(input)| input.read(Input::get))
        .collect()
}

fn batch_get(batch: Batch<Input>) -> Result<Vec<BatchGet>, Error> {
    let wanted = |(table, input): (Name, Input)| {
        input.read(|input, placeholders| input.batch_get(table, placeholders))
    };
    batch.request_items.into_iter().map(wanted).collect()
}

fn batch_write(batch: Batch<Vec<BatchEntry>>) -> Vec<BatchWrite> {
    let writes = batch.request_items.into_iter().flat_map(|(table, entries)| {
        entries.into_iter().map(move |entry| match entry {
            BatchEntry::PutRequest { item } => BatchWrite::Put { table: table.clone(), item },
            BatchEntry::DeleteRequest { key } => BatchWrite::Delete { table: table.clone(), key },
        })
    });
    writes.collect()
}
