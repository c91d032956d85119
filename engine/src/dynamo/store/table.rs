//! One table with its indexes.

use std::{num::NonZeroU32, sync::Arc};

use imbl::OrdMap;

use super::position::{Position, Prefix};
use crate::dynamo::{Error, IndexDefinition, Item, Name, TableDefinition};

pub(super) type Rows = OrdMap<Position, Item>;

/// A table. Cloning it copies no item, and its indexes point at the same items as it does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    definition: Arc<TableDefinition>,
    rows: Rows,
    /// In the order of the definition's indexes.
    indexes: Vec<Rows>,
    partitions: NonZeroU32,
    bytes: u64,
}

impl Table {
    pub fn new(definition: TableDefinition) -> Result<Self, Error> {
        definition.validate()?;
        Ok(Self {
            indexes: vec![Rows::new(); definition.indexes.len()],
            definition: definition.into(),
            rows: Rows::new(),
            partitions: NonZeroU32::MIN,
            bytes: 0,
        })
    }

    /// The same items under another name or other indexes. A new index is backfilled, and leaves out
    /// the items whose values its key cannot take.
    pub fn redefined(&self, name: Name, indexes: Vec<IndexDefinition>) -> Result<Self, Error> {
        let definition = TableDefinition { name, key: self.definition.key.clone(), indexes };
        definition.validate()?;
        let rows_of = |index: &IndexDefinition| match self.definition.indexes.contains(index) {
            true => self.rows(Some(index)).clone(),
            false => (self.items())
                .filter_map(|item| {
                    Some((Position::in_index(&definition.key, index, item)?, item.clone()))
                })
                .collect(),
        };
        let indexes = definition.indexes.iter().map(rows_of).collect();
        Ok(Self { definition: definition.into(), indexes, ..self.clone() })
    }

    pub fn definition(&self) -> &TableDefinition {
        &self.definition
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The sum of the items' sizes.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The sum of the sizes of an index's entries.
    pub fn index_bytes(&self, index: &IndexDefinition) -> u64 {
        self.index_items(&index.name)
            .map(|item| self.definition.entry_size(index, item) as u64)
            .sum()
    }

    /// The whole gigabytes in the item collection of `item`, local index entries included.
    pub fn collection_gigabytes(&self, item: &Item) -> u64 {
        let definition = &self.definition;
        let local = definition.indexes.iter().filter(|index| index.local);
        if (self.bytes * (1 + local.clone().count() as u64)) >> 30 == 0 {
            return 0;
        }
        let prefix = Prefix::partition(
            definition.key.partition.iter().filter_map(|key| item.get(&key.name)),
        );
        let size = |item: &Item| {
            let holding = local.clone().filter(|index| index.key.covers(item));
            (item.size() + holding.map(|index| definition.entry_size(index, item)).sum::<usize>())
                as u64
        };
        self.rows.range(prefix.first()..prefix.past()).map(|(_, item)| size(item)).sum::<u64>()
            >> 30
    }

    /// How many items an index holds; none if there is no such index.
    pub fn index_len(&self, name: &str) -> usize {
        self.index_rows(name).map_or(0, Rows::len)
    }

    /// Every item, in the order of a Scan.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = &Item> {
        self.rows.values()
    }

    /// The items in an index, whole, in the order of a Scan of it.
    pub fn index_items(&self, name: &str) -> impl DoubleEndedIterator<Item = &Item> + use<'_> {
        self.index_rows(name).into_iter().flat_map(Rows::values)
    }

    /// How many partitions a Scan visits and pays for. One, unless it is set.
    pub fn partitions(&self) -> NonZeroU32 {
        self.partitions
    }

    pub fn set_partitions(&mut self, partitions: NonZeroU32) {
        self.partitions = partitions;
    }

    /// The stored item with the key that `key_or_item` has.
    pub fn get(&self, key_or_item: &Item) -> Option<&Item> {
        self.rows.get(&self.position(key_or_item)?)
    }

    /// Stores an item at no charge, and gives back the one it replaces.
    pub fn insert(&mut self, item: Item) -> Result<Option<Item>, Error> {
        self.definition.check_item(&item)?;
        Ok(self.store(self.locate_item(&item)?, Some(item)))
    }

    /// Removes an item at no charge, and gives it back.
    pub fn remove(&mut self, key_or_item: &Item) -> Option<Item> {
        self.store(self.position(key_or_item)?, None)
    }

    /// Takes back a change: `before` is restored as it was, whatever indexes have been added since.
    pub(in crate::dynamo) fn undo(&mut self, before: Option<&Item>, after: Option<&Item>) {
        if let Some(position) = before.or(after).and_then(|item| self.position(item)) {
            self.store(position, before.cloned());
        }
    }

    /// The rows of an index, or with `None` of the table.
    pub(super) fn rows(&self, index: Option<&IndexDefinition>) -> &Rows {
        index.and_then(|index| self.index_rows(&index.name)).unwrap_or(&self.rows)
    }

    /// The position that a request's `Key` names.
    pub(super) fn locate_key(&self, key: &Item) -> Result<Position, Error> {
        let schema = &self.definition.key;
        let position = self
            .position(key)
            .filter(|_| schema.is_all_of(key))
            .ok_or_else(|| self.key_mismatch())?;
        schema.check_values(|name| key.get(name), None)?;
        Ok(position)
    }

    /// The position of an item that has passed `check_item`.
    pub(super) fn locate_item(&self, item: &Item) -> Result<Position, Error> {
        self.position(item).ok_or_else(|| self.key_mismatch())
    }

    /// Puts a checked item at its position, or clears the position, and keeps every index in step.
    pub(super) fn store(&mut self, position: Position, new: Option<Item>) -> Option<Item> {
        let old = match &new {
            Some(item) => self.rows.insert(position, item.clone()),
            None => self.rows.remove(&position),
        };
        let size = |item: &Option<Item>| item.as_ref().map_or(0, Item::size) as u64;
        self.bytes = self.bytes + size(&new) - size(&old);
        for (index, rows) in self.definition.indexes.iter().zip(&mut self.indexes) {
            let place = |item| Position::in_index(&self.definition.key, index, item);
            let stays = |old: &&Item| new.as_ref().is_some_and(|new| index.key.same_in(old, new));
            if let Some(position) = old.as_ref().filter(|old| !stays(old)).and_then(place) {
                rows.remove(&position);
            }
            if let Some((position, item)) = new.as_ref().and_then(place).zip(new.clone()) {
                rows.insert(position, item);
            }
        }
        old
    }

    fn position(&self, key_or_item: &Item) -> Option<Position> {
        let key = &self.definition.key;
        key.typed_in(key_or_item).then(|| Position::in_table(key, key_or_item)).flatten()
    }

    fn index_rows(&self, name: &str) -> Option<&Rows> {
        self.indexes.get(self.definition.indexes.iter().position(|index| *index.name == *name)?)
    }

    pub(super) fn key_mismatch(&self) -> Error {
        let attributes = self.definition.key.attributes();
        let wanted = attributes.map(|key| format!("{} ({})", key.name, key.key_type));
        Error::validation("The provided key element does not match the schema").advising(format!(
            ": the key of {} is {}",
            self.definition.name,
            Vec::from_iter(wanted).join(" and ")
        ))
    }
}
