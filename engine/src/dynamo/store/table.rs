//! One table with its indexes.

use std::{num::NonZeroU32, sync::Arc};

use imbl::OrdMap;

use super::position::Position;
use crate::dynamo::{Error, IndexDefinition, Item, TableDefinition};

pub(super) type Rows = OrdMap<Position, Item>;

/// A table. Cloning it copies no item, and its indexes point at the same items as it does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    definition: Arc<TableDefinition>,
    rows: Rows,
    /// In the order of the definition's indexes.
    indexes: Vec<Rows>,
    partitions: NonZeroU32,
}

impl Table {
    pub fn new(definition: TableDefinition) -> Result<Self, Error> {
        definition.validate()?;
        Ok(Self {
            indexes: vec![Rows::new(); definition.indexes.len()],
            definition: definition.into(),
            rows: Rows::new(),
            partitions: NonZeroU32::MIN,
        })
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

    /// The rows of an index, or with `None` of the table.
    pub(super) fn rows(&self, index: Option<&IndexDefinition>) -> &Rows {
        index.and_then(|index| self.index_rows(&index.name)).unwrap_or(&self.rows)
    }

    /// The position that a request's `Key` names.
    pub(super) fn locate_key(&self, key: &Item) -> Result<Position, Error> {
        let schema = &self.definition.key;
        let position = (self.position(key).filter(|_| key.len() == schema.attributes().count()))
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

    fn key_mismatch(&self) -> Error {
        let attributes = self.definition.key.attributes();
        let wanted = attributes.map(|key| format!("{} ({})", key.name, key.key_type));
        Error::validation(format!(
            "The provided key element does not match the schema: the key of {} is {}",
            self.definition.name,
            Vec::from_iter(wanted).join(" and ")
        ))
    }
}
