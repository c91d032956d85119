//! What a file says, whatever its format: tables, items and hints about entities.

use std::collections::BTreeSet;

use crate::design::{Data, Template};
use crate::dynamo::{Item, Name, TableDefinition};

pub(super) struct Source {
    pub name: Option<String>,
    pub description: Option<String>,
    pub tables: Vec<SourceTable>,
}

pub(super) struct SourceTable {
    /// One that DynamoDB accepts.
    pub definition: TableDefinition,
    /// Further keys of the table in a design file, such as `capacity`.
    pub settings: Vec<(&'static str, Data)>,
    /// The declared attributes in the file's order, each with the tag of its type.
    pub attributes: Vec<(Name, Name)>,
    /// The attribute that the file says holds each item's entity.
    pub type_attribute: Option<Name>,
    pub hints: Vec<EntityHint>,
    pub rows: Vec<SourceRow>,
    /// The attributes that the rows have.
    pub stored: BTreeSet<Name>,
}

pub(super) struct SourceRow {
    pub item: Item,
    /// The hint that it was listed under.
    pub hint: Option<usize>,
    /// Its place in that list or the table's, from one.
    pub number: usize,
}

/// An entity as the file describes it. The items have the last word.
pub(super) struct EntityHint {
    pub name: Name,
    pub attributes: Vec<Name>,
    /// How its key attributes are said to be made.
    pub keys: Vec<(Name, Template)>,
}

impl SourceTable {
    /// Where the file has a row, to begin a sentence.
    pub fn place(&self, row: &SourceRow) -> String {
        let (number, table) = (row.number, &self.definition.name);
        match row.hint.and_then(|hint| self.hints.get(hint)) {
            Some(hint) => format!("Item {number} of `{}` in table `{table}`", hint.name),
            None => format!("Item {number} of table `{table}`"),
        }
    }

    pub fn is_key(&self, attribute: &str) -> bool {
        self.definition.key_attributes().any(|key| *key.name == *attribute)
    }
}

impl EntityHint {
    pub fn key(&self, attribute: &str) -> Option<&Template> {
        self.keys.iter().find(|(name, _)| **name == *attribute).map(|(_, template)| template)
    }
}
