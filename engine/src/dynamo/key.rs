//! The key of a table or an index, and which values it takes.

use std::fmt;

use itertools::Itertools;

use super::{Error, Item, Name, Value, limits};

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
        for (half, attributes, limit) in [
            ("partition", &self.partition, limits::PARTITION_KEY_BYTES),
            ("sort", &self.sort, limits::SORT_KEY_BYTES),
        ] {
            let mut size = 0;
            for KeyAttribute { name, key_type } in attributes {
                let Some(value) = value_of(name) else { continue };
                size += value.size();
                let problem = if KeyType::of(value) != Some(*key_type) {
                    let actual = value.type_name();
                    format!("Type mismatch for key {name} expected: {key_type} actual: {actual}")
                } else if value.size() == 0 {
                    let kind = if *key_type == KeyType::B { "binary" } else { "string" };
                    format!(
                        "The AttributeValue for a key attribute cannot contain an empty {kind} value. Key: {name}"
                    )
                } else if size > limit {
                    format!(
                        "Size of {half} key {name} has exceeded the size limit of {limit} bytes"
                    )
                } else {
                    continue;
                };
                let place = index.map(|index| format!(", IndexName: {index}")).unwrap_or_default();
                return Err(Error::invalid_parameter(problem + &place));
            }
        }
        Ok(())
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
