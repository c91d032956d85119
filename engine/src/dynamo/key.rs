//! The key of a table or an index, and which values it takes.

use std::fmt;

use itertools::Itertools;

use super::{Error, Item, Name, Value, limits};

pub(super) const EMPTY_INDEX_KEY: &str =
    "A value specified for a secondary index key is not supported.";

/// A key. Only a global index may have more than one attribute in either half.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeySchema {
    pub partition: Vec<KeyAttribute>,
    pub sort: Vec<KeyAttribute>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KeyAttribute {
    pub name: Name,
    pub key_type: KeyType,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum KeyType {
    #[default]
    S,
    N,
    B,
}

impl KeySchema {
    /// The partition attributes, then the sort attributes.
    pub fn attributes(&self) -> impl Iterator<Item = &KeyAttribute> + Clone {
        self.partition.iter().chain(&self.sort)
    }

    /// Whether `attribute` is part of the key.
    pub fn contains(&self, attribute: &str) -> bool {
        self.attributes().any(|key| *key.name == *attribute)
    }

    /// Whether an item has every attribute of the key, which is what puts it in an index.
    pub fn covers(&self, item: &Item) -> bool {
        self.attributes().all(|key| item.get(&key.name).is_some())
    }

    /// Whether an item has every attribute of the key, each of the right type.
    pub(super) fn typed_in(&self, item: &Item) -> bool {
        self.attributes().all(|key| item.get(&key.name).and_then(KeyType::of) == Some(key.key_type))
    }

    /// Whether an item is a key of this kind and nothing more.
    pub(super) fn is_all_of(&self, item: &Item) -> bool {
        item.len() == self.attributes().count() && self.typed_in(item)
    }

    /// Whether two items agree on every attribute of the key.
    pub(super) fn same_in(&self, one: &Item, other: &Item) -> bool {
        self.attributes().all(|key| one.get(&key.name) == other.get(&key.name))
    }

    /// Checks the type and length of those key attributes that have a value.
    pub(super) fn check_values<'a>(
        &self,
        value_of: impl Fn(&str) -> Option<&'a Value>,
        index: Option<&str>,
    ) -> Result<(), Error> {
        for (attributes, limit) in
            [(&self.partition, limits::PARTITION_KEY_BYTES), (&self.sort, limits::SORT_KEY_BYTES)]
        {
            let mut size = 0;
            for attribute in attributes {
                let Some(value) = value_of(&attribute.name) else { continue };
                size += value.size();
                if KeyType::of(value) != Some(attribute.key_type) {
                    return Err(attribute.mistyped(value, index));
                } else if value.size() == 0 {
                    return Err(attribute.empty(index));
                } else if size > limit {
                    return Err(attribute.too_long(size, limit, index));
                }
            }
        }
        Ok(())
    }

    /// Whether an index with this key holds the item. One stored before the index was added may have
    /// values that the key cannot take.
    pub(super) fn admits(&self, item: &Item) -> bool {
        let fits = |attributes: &[KeyAttribute], limit| {
            let size = |key: &KeyAttribute| {
                let value = item.get(&key.name).filter(|it| KeyType::of(it) == Some(key.key_type));
                value.map(Value::size).filter(|size| *size > 0)
            };
            attributes.iter().map(size).sum::<Option<usize>>().is_some_and(|size| size <= limit)
        };
        fits(&self.partition, limits::PARTITION_KEY_BYTES)
            && fits(&self.sort, limits::SORT_KEY_BYTES)
    }

    pub(super) fn validate(&self, owner: &str, most: usize) -> Result<(), Error> {
        let bad_name = |key: &KeyAttribute| !(1..=limits::NAME_BYTES).contains(&key.name.len());
        let problem = if self.partition.is_empty() {
            "has no partition key".into()
        } else if self.partition.len().max(self.sort.len()) > most {
            format!("may have at most {most} partition and {most} sort key attributes")
        } else if self.attributes().any(bad_name) {
            "has a key attribute whose name is not 1 to 255 bytes long".into()
        } else if self.attributes().tuple_combinations().any(|(one, other)| one.name == other.name)
        {
            "names one attribute twice in its key".into()
        } else {
            return Ok(());
        };
        Err(Error::validation(format!("Invalid KeySchema: {owner} {problem}")))
    }
}

impl KeyAttribute {
    pub fn new(name: impl Into<Name>, key_type: KeyType) -> Self {
        Self { name: name.into(), key_type }
    }

    fn mistyped(&self, value: &Value, index: Option<&str>) -> Error {
        let (name, expected, actual) = (&self.name, self.key_type, value.type_name());
        Error::invalid_parameter(match index {
            None => format!("Type mismatch for key {name} expected: {expected} actual: {actual}"),
            Some(index) => format!(
                "Type mismatch for Index Key {name} Expected: {expected} Actual: {actual} IndexName: {index}"
            ),
        })
    }

    fn empty(&self, index: Option<&str>) -> Error {
        let (name, kind) =
            (&self.name, if self.key_type == KeyType::B { "binary" } else { "string" });
        let rule =
            format!("The AttributeValue for a key attribute cannot contain an empty {kind} value.");
        let problem = match index {
            None => format!("{rule} Key: {name}"),
            Some(index) => format!("{EMPTY_INDEX_KEY} {rule} IndexName: {index}, IndexKey: {name}"),
        };
        Error::validation(problem).after("One or more parameter values are not valid. ")
    }

    fn too_long(&self, size: usize, limit: usize, index: Option<&str>) -> Error {
        let name = &self.name;
        match index {
            Some(index) => Error::invalid_parameter(format!(
                "Size limit exceeded for Index Key {name} Actual Size: {size} bytes Max Size: {limit} bytes IndexName: {index}"
            )),
            // The missing space is DynamoDB's.
            None => Error::invalid_parameter(match limit {
                limits::PARTITION_KEY_BYTES => {
                    format!("Size of hashkey has exceeded the maximum size limit of{limit} bytes")
                }
                _ => format!(
                    "Aggregated size of all range keys has exceeded the size limit of {limit} bytes"
                ),
            })
            .advising(format!(": {name} has {size}")),
        }
    }
}

impl KeyType {
    /// The type of a value that can be a key.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::S(_) => Some(Self::S),
            Value::N(_) => Some(Self::N),
            Value::B(_) => Some(Self::B),
            _ => None,
        }
    }
}

impl fmt::Display for KeyType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
