//! Why no key serves an intent.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::Read;
use crate::design::Entity;
use crate::dynamo::Name;

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// Each table or index that holds the entities falls short. The closest comes first.
    NoKey(Vec<NearMiss>),
    /// A write, or a read in a transaction, does not name one item.
    NoItem(NearMiss),
    /// An update sets a field of the primary key.
    KeyUpdate { entity: Arc<Entity>, field: Name },
    /// Two statements of a transaction always name one item.
    SameItem,
    /// A write's condition is one that DynamoDB cannot check.
    Uncheckable(String),
    /// A field that is needed is not stored, and the keys do not always show it.
    Lost(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub struct NearMiss {
    /// The name of the table or index.
    pub place: Name,
    pub cause: Cause,
    /// The read that was tried, if it came to one.
    pub read: Option<Box<Read>>,
}

/// From the furthest to the closest.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The entities are in different partitions.
    Apart,
    /// A key needs a field for which the intent gives no value.
    Open(Name),
    /// Wanted records may be absent, or keyed in a way that the arguments do not give.
    Incomplete(Arc<Entity>),
    /// The arguments can make a key empty, which DynamoDB refuses.
    Empty,
    /// Items of this entity may come back and cannot be filtered out.
    Mixed(Arc<Entity>),
    Unordered,
    Unprojected(Vec<Name>),
    /// A strong read is asked of a GSI.
    Inconsistent,
}

impl Cause {
    pub(super) fn closeness(&self) -> u8 {
        match self {
            Self::Apart => 0,
            Self::Open(_) => 1,
            Self::Incomplete(_) => 2,
            Self::Empty => 3,
            Self::Mixed(_) => 4,
            Self::Unordered => 5,
            Self::Unprojected(_) => 6,
            Self::Inconsistent => 7,
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoKey(misses) if misses.is_empty() => {
                out.write_str("No table or index holds these items.")
            }
            Self::NoKey(misses) => {
                write!(out, "No key serves this: {}.", misses.iter().take(3).join("; "))
            }
            Self::NoItem(miss) => {
                write!(out, "This must name one item by its primary key, but {miss}.")
            }
            Self::KeyUpdate { entity, field } => {
                write!(
                    out,
                    "`{field}` is part of the primary key of `{}`, which no update can change.",
                    entity.name
                )
            }
            Self::Lost(field) => write!(
                out,
                "This needs `{field}`, which is not stored and which the keys do not always show."
            ),
            Self::SameItem => {
                out.write_str("DynamoDB refuses a transaction that names one item twice.")
            }
            Self::Uncheckable(condition) => {
                write!(out, "DynamoDB cannot check `{condition}` on the stored item.")
            }
        }
    }
}

impl fmt::Display for NearMiss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` ", self.place)?;
        match &self.cause {
            Cause::Apart => out.write_str("keeps these entities in different partitions"),
            Cause::Open(field) => write!(out, "needs a value for `{field}`"),
            Cause::Incomplete(entity) => write!(out, "can miss a wanted `{}`", entity.name),
            Cause::Empty => out.write_str("could be asked for an empty key"),
            Cause::Mixed(entity) => write!(out, "can also return an unwanted `{}`", entity.name),
            Cause::Unordered => out.write_str("does not sort in the wanted order"),
            Cause::Unprojected(fields) => write!(
                out,
                "does not return {}",
                fields.iter().map(|it| format!("`{it}`")).join(", ")
            ),
            Cause::Inconsistent => out.write_str("is a global index, which has no strong reads"),
        }
    }
}
