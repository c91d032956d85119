//! The changes that can be made to a design.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Data, Id, Inner, Part, Trivia};
use crate::dynamo::Name;

/// One change. An edit to a part that is gone does nothing, so concurrent edits always merge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// Does nothing if the id is in use. A name that is taken gets a number after it.
    Add { id: Id, part: Arc<Part> },
    /// Removes the part and all that it holds.
    Remove { id: Id },
    /// Sets or removes one property.
    Set { id: Id, key: Name, value: Option<Data> },
    /// Changes the name and every reference to it. A name that is taken is refused.
    Rename { id: Id, name: Name },
    /// Changes the name alone. A name that is taken gets a number after it.
    Relabel { id: Id, name: Name },
    /// Changes the part's place among its siblings; see [`super::Design::edits_to_move`].
    Move { id: Id, position: u64 },
    /// Puts these properties first, in this order.
    Arrange { id: Id, keys: Vec<Name> },
    /// Replaces the comments and spelling at one anchor of the part's [`super::Layout`].
    Format { id: Id, anchor: Vec<Inner>, trivia: Box<Trivia> },
}

impl Edit {
    /// Adds a part after its siblings.
    pub fn add(id: Id, part: Part) -> Self {
        Self::Add { id, part: Arc::new(Part { position: 0, ..part }) }
    }

    pub fn remove(id: Id) -> Self {
        Self::Remove { id }
    }

    pub fn set(id: Id, key: impl Into<Name>, value: impl Into<Data>) -> Self {
        Self::Set { id, key: key.into(), value: Some(value.into()) }
    }

    pub fn unset(id: Id, key: impl Into<Name>) -> Self {
        Self::Set { id, key: key.into(), value: None }
    }

    pub fn rename(id: Id, name: impl Into<Name>) -> Self {
        Self::Rename { id, name: name.into() }
    }

    /// The part that this adds, removes or changes.
    pub fn id(&self) -> Id {
        let (Self::Add { id, .. }
        | Self::Remove { id }
        | Self::Set { id, .. }
        | Self::Rename { id, .. }
        | Self::Relabel { id, .. }
        | Self::Move { id, .. }
        | Self::Arrange { id, .. }
        | Self::Format { id, .. }) = self;
        *id
    }
}

/// Why edits were refused, as a sentence for the person who made them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct EditError {
    pub part: Id,
    pub message: String,
}

impl EditError {
    pub(crate) fn new(part: Id, message: impl Into<String>) -> Self {
        Self { part, message: message.into() }
    }
}
