//! What DynamoDB answers, and what it did to get there.

use super::{Capacity, Item, Name};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    /// What a read found, or the return values of a write.
    pub items: Vec<Item>,
    /// How many items a read evaluated, before any filter.
    pub scanned: usize,
    /// Where the next page starts. Only its absence ends a read.
    pub last_key: Option<Item>,
    pub capacity: Capacity,
    /// Items that were read and paid for, then dropped by the filter.
    pub discarded: Vec<Item>,
    /// One for each put, update and delete, in the order of the request.
    pub changes: Vec<Change>,
    /// For a batch or transaction of gets, the answer to each key in order. A batch leaves the keys
    /// past the end of this list unprocessed.
    pub by_key: Vec<Option<Item>>,
}

/// What one write did to its table and indexes.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub table: Name,
    pub before: Option<Item>,
    pub after: Option<Item>,
    /// Write units charged to the table itself.
    pub units: f64,
    /// Only the indexes whose entry changed.
    pub indexes: Vec<IndexChange>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct IndexChange {
    pub name: Name,
    pub effect: IndexEffect,
    pub units: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IndexEffect {
    Inserted,
    Removed,
    /// A projected attribute changed under the same key.
    Updated,
    /// The index key changed, which is a removal and an insertion.
    Moved,
}

impl Response {
    /// DynamoDB's `Count`: the items that passed the filter, whether or not they were returned.
    pub fn count(&self) -> usize {
        self.scanned - self.discarded.len()
    }

    /// Adds the answer to a later page or call.
    pub fn append(&mut self, next: Response) {
        self.items.extend(next.items);
        self.scanned += next.scanned;
        self.last_key = next.last_key;
        self.capacity += next.capacity;
        self.discarded.extend(next.discarded);
        self.changes.extend(next.changes);
        self.by_key.extend(next.by_key);
    }
}
