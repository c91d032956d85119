//! Items: named values, shared and immutable.

use std::{fmt, sync::Arc};

use itertools::Itertools;

use super::{Name, Value, syntax::quote_text};

/// An item, a key or the contents of a map. It is one pointer, so indexes and results share it.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item(Arc<Attributes>);

#[derive(Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Attributes {
    by_name: Box<[(Name, Value)]>,
    size: usize,
}

/// Up to this many attributes a walk beats a binary search, because most names differ in length.
const SHORT: usize = 16;

impl Item {
    pub fn get(&self, name: &str) -> Option<&Value> {
        let attributes = &self.0.by_name;
        let position = if attributes.len() <= SHORT {
            attributes.iter().position(|(own, _)| **own == *name)
        } else {
            attributes.binary_search_by(|(own, _)| (**own).cmp(name)).ok()
        };
        position.map(|position| &attributes[position].1)
    }

    /// The attributes, ordered by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &Value)> + Clone {
        self.0.by_name.iter().map(|(name, value)| (name, value))
    }

    /// How many attributes there are.
    pub fn len(&self) -> usize {
        self.0.by_name.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.by_name.is_empty()
    }

    /// The bytes that count towards the item limit and capacity units.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// A copy with one attribute added or replaced.
    #[must_use]
    pub fn with(&self, name: Name, value: Value) -> Self {
        self.0.by_name.iter().cloned().chain([(name, value)]).collect()
    }

    /// A copy that lacks one attribute.
    #[must_use]
    pub fn without(&self, name: &str) -> Self {
        self.only(|own| own != name)
    }

    /// A copy with just the attributes whose names pass `keep`.
    #[must_use]
    pub fn only(&self, keep: impl Fn(&str) -> bool) -> Self {
        Self::from_sorted(self.0.by_name.iter().filter(|(name, _)| keep(name)).cloned().collect())
    }

    fn from_sorted(by_name: Box<[(Name, Value)]>) -> Self {
        let size = by_name.iter().map(|(name, value)| name.len() + value.size()).sum();
        Self(Arc::new(Attributes { by_name, size }))
    }
}

/// Of two attributes with one name, the later wins.
impl FromIterator<(Name, Value)> for Item {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(attributes: I) -> Self {
        let mut attributes = Vec::from_iter(attributes);
        attributes.sort_by(|left, right| left.0.cmp(&right.0));
        attributes.dedup_by(|later, kept| {
            let repeated = later.0 == kept.0;
            if repeated {
                std::mem::swap(later, kept);
            }
            repeated
        });
        Self::from_sorted(attributes.into())
    }
}

/// Prints a PartiQL literal.
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attributes = self.iter().format_with(", ", |(name, value), emit| {
            emit(&format_args!("{}: {value}", quote_text(name)))
        });
        write!(f, "{{{attributes}}}")
    }
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
