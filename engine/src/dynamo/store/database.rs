//! A set of tables that answers requests.

use std::collections::BTreeMap;

use super::{
    Table,
    position::Position,
    write::{Outcome, Prepared},
};
use crate::dynamo::{
    Error, ErrorKind, Get, Item, Name, Request, Response, TableDefinition, error::known_names,
    evaluate::Selection, read_units, syntax::Path,
};

/// DynamoDB in memory. A clone shares every item with the original, so a trial write is cheap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Database {
    tables: BTreeMap<Name, Table>,
}

impl Database {
    pub fn create_table(&mut self, definition: TableDefinition) -> Result<(), Error> {
        self.add_table(Table::new(definition)?)
    }

    /// Takes in a table with its items.
    pub fn add_table(&mut self, table: Table) -> Result<(), Error> {
        let name = table.definition().name.clone();
        if self.tables.contains_key(&name) {
            return Err(Error::new(
                ErrorKind::ResourceInUse,
                format!("Table already exists: {name}"),
            ));
        }
        self.tables.insert(name, table);
        Ok(())
    }

    pub fn delete_table(&mut self, name: &str) -> Option<Table> {
        self.tables.remove(name)
    }

    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.get(name)
    }

    pub fn table_mut(&mut self, name: &str) -> Option<&mut Table> {
        self.tables.get_mut(name)
    }

    /// Every table, by name.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.tables.values()
    }

    /// Answers a request and changes nothing: a write runs on a copy, and reports what it would do.
    pub fn read(&self, request: &Request) -> Result<Response, Error> {
        match request {
            Request::Get(get) => self.get(get),
            Request::Query(query) => self.require(&query.table)?.query(query),
            Request::Scan(scan) => self.require(&scan.table)?.scan(scan),
            Request::TransactGet(gets) => self.transact_get(gets),
            Request::BatchGet(tables) => self.batch_get(tables),
            Request::Put(_)
            | Request::Update(_)
            | Request::Delete(_)
            | Request::TransactWrite(_)
            | Request::BatchWrite(_) => self.clone().execute(request),
        }
    }

    /// Carries out a request. One that fails changes nothing.
    pub fn execute(&mut self, request: &Request) -> Result<Response, Error> {
        match request {
            Request::Put(put) => self.write(&Prepared::put(put)?),
            Request::Update(update) => self.write(&Prepared::update(update)?),
            Request::Delete(delete) => self.write(&Prepared::delete(delete)?),
            Request::TransactWrite(writes) => self.transact_write(writes),
            Request::BatchWrite(writes) => self.batch_write(writes),
            Request::Get(_)
            | Request::Query(_)
            | Request::Scan(_)
            | Request::TransactGet(_)
            | Request::BatchGet(_) => self.read(request),
        }
    }

    /// The table of that name, or an error that lists the others.
    pub fn require(&self, name: &str) -> Result<&Table, Error> {
        self.table(name).ok_or_else(|| {
            let known = known_names("tables", self.tables.keys());
            Error::new(ErrorKind::ResourceNotFound, "Requested resource not found")
                .advising(format!(": Table: {name} not found. {known}"))
        })
    }

    fn get(&self, get: &Get) -> Result<Response, Error> {
        let selection = Selection::of_request(get.projection.as_deref())?;
        let table = self.require(&get.table)?;
        let mut response = Response::default();
        let units = |bytes| read_units(bytes, get.consistent);
        fetch(table, &table.locate_key(&get.key)?, selection.as_ref(), units, &mut response);
        Ok(response)
    }

    fn write(&mut self, write: &Prepared) -> Result<Response, Error> {
        let table = self.require(write.table)?;
        let outcome = write.decide(table, write.locate(table)?, 1.0)?;
        Ok(self.commit([(write, outcome)], 1.0))
    }

    pub(super) fn commit<'a>(
        &mut self,
        writes: impl IntoIterator<Item = (&'a Prepared<'a>, Outcome)>,
        factor: f64,
    ) -> Response {
        let mut response = Response::default();
        for (write, outcome) in writes {
            if let Some(table) = self.table_mut(write.table) {
                write.commit(table, outcome, factor, &mut response);
            }
        }
        response
    }
}

impl Request {
    /// The refusals that DynamoDB makes before it looks for a table. Running a request makes them too.
    pub fn check(&self) -> Result<(), Error> {
        let projection =
            |paths: &Option<Vec<Path>>| Selection::of_request(paths.as_deref()).map(drop);
        match self {
            Self::Get(get) => projection(&get.projection),
            Self::Query(query) => query.check(),
            Self::Scan(scan) => scan.check(),
            Self::Put(put) => Prepared::put(put).map(drop),
            Self::Update(update) => Prepared::update(update).map(drop),
            Self::Delete(delete) => Prepared::delete(delete).map(drop),
            Self::TransactWrite(writes) => {
                writes.iter().try_for_each(|write| Prepared::action(write).map(drop))
            }
            Self::TransactGet(gets) => gets.iter().try_for_each(|get| projection(&get.projection)),
            Self::BatchGet(tables) => {
                tables.iter().try_for_each(|table| projection(&table.projection))
            }
            Self::BatchWrite(_) => Ok(()),
        }
    }
}

/// Reads one item into `response`, at the price that `units` puts on its size.
pub(super) fn fetch(
    table: &Table,
    position: &Position,
    selection: Option<&Selection>,
    units: impl Fn(usize) -> f64,
    response: &mut Response,
) -> Option<Item> {
    let stored = table.rows(None).get(position);
    response.capacity.read(&table.definition().name, None, units(stored.map_or(0, Item::size)));
    let item =
        stored.map(|item| selection.map_or_else(|| item.clone(), |paths| paths.project(item)))?;
    response.scanned += 1;
    response.items.push(item.clone());
    Some(item)
}
