//! The part of a request that falls on one table or index.

use std::sync::Arc;

use itertools::Itertools;

use super::subject::{Layout, Pin};
use super::{KeySpace, Keys};
use crate::design::{Access, Entity, Function, Hole, Id};
use crate::dynamo::Name;
use crate::load::Direction;

#[derive(Clone, Debug)]
pub struct Touch {
    /// The table or index that is charged.
    pub access: Id,
    /// The table or global index whose partitions do the work.
    pub home: Id,
    pub table: Id,
    pub entity: Option<Arc<Entity>>,
    pub direction: Direction,
    pub role: Role,
    /// For each request, in all Regions together.
    pub units: f64,
    pub replicas: f64,
    pub eventual: bool,
    /// The seconds that DAX keeps an answer, times the calls of a request.
    pub cached: Option<f64>,
    pub keys: KeySpace,
    pub spread: Spread,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A call that this share of the requests depends on.
    Call(f64),
    /// Work in the partition of such a call, served or refused with it.
    Local,
    /// The write to a global index, which follows once the table has accepted its own.
    Propagated,
}

/// Where in an item collection the work falls, which decides whether a split can divide it.
#[derive(Clone, Debug, PartialEq)]
pub enum Spread {
    /// Evenly over this many items.
    Items(f64),
    /// At the end of the sort order, because this field only grows.
    End(Name),
    /// Anywhere, but a local index holds the collection together.
    Whole(f64),
}

impl Touch {
    /// Work that is spread evenly over all partitions.
    pub(super) fn everywhere(access: Access<'_>, direction: Direction, units: f64) -> Self {
        Self {
            access: access.id,
            home: if access.is_global() { access.id } else { access.table.id },
            table: access.table.id,
            entity: None,
            direction,
            role: Role::Call(1.0),
            units,
            replicas: access.table.deployment.replicas() as f64,
            eventual: false,
            cached: None,
            keys: KeySpace::default(),
            spread: Spread::Items(1.0),
        }
    }

    pub(super) fn at(self, layout: &Layout<'_>, access: Access<'_>, spread: Spread) -> Self {
        let has_local = access.table.definition.indexes.iter().any(|index| index.local);
        let whole = has_local && !access.is_global() && spread != Spread::Items(1.0);
        Self {
            entity: Some(layout.subject.entity.clone()),
            keys: KeySpace::of(layout, access),
            spread: if whole { Spread::Whole(spread.items()) } else { spread },
            ..self
        }
    }

    /// The units of one request that fall on one Region.
    pub fn local_units(&self) -> f64 {
        self.units / self.replicas
    }

    /// The keys that reach DynamoDB at `rate` requests a second; see [`KeySpace::keys`].
    pub fn reaching(&self, rate: f64, second: u32, least: f64, most: usize) -> Keys {
        let keys = self.keys.keys(second, least, most);
        match self.cached {
            Some(life) => keys.missing(rate * life / self.replicas, self.spread.items()),
            None => keys,
        }
    }
}

impl Spread {
    /// For requests that each go to one item.
    pub(super) fn of_items(layout: &Layout<'_>, access: Access<'_>) -> Self {
        let subject = &layout.subject;
        let (partition, sort) = layout.templates.split_at(access.key().partition.len());
        let fixing = partition.iter().flat_map(|template| template.holes());
        let fixed =
            fixing.filter(|it| !matches!(it.function, Function::Shard(_) | Function::Part(_)));
        let fixed = fixed.map(|hole| &hole.name).collect_vec();
        // Entries with the same index key are told apart by the table's key.
        let ties = access.index.map(|_| subject.entity.primary_key_fields()).unwrap_or_default();
        let holes = sort.iter().flat_map(|template| template.holes()).cloned();
        let holes = holes.chain(ties.into_iter().map(Hole::plain)).unique_by(|it| it.name.clone());
        let mut items = 1.0;
        for hole in holes.filter(|hole| !fixed.contains(&&hole.name)) {
            items *= match subject.pin(&hole.name) {
                Some(Pin::Now) if items == 1.0 && leads(sort, &hole) => {
                    return Self::End(hole.name);
                }
                Some(Pin::Among(values)) => values.len() as f64,
                pin => {
                    // No split divides an item, so the hottest one bounds how far the work spreads.
                    let domain =
                        subject.entity.field(&hole.name).and_then(|it| subject.census.domain(it));
                    let skewed = domain.filter(|it| it.skew > 0.0 && pin.is_none());
                    let most = skewed.map_or(f64::MAX, |it| (1.0 / it.share(0)).floor());
                    subject.census.distinct(subject.entity, &hole).min(most)
                }
            };
        }
        Self::Items(items.clamp(1.0, 1e12))
    }

    /// The share of the work that falls before `place`, from 0 to 1, in the collection.
    pub fn before(&self, place: f64) -> f64 {
        match self {
            Self::End(_) => f64::from(place >= 1.0),
            Self::Whole(_) => f64::from(place > 0.5),
            Self::Items(items) => {
                let items = items.ceil();
                (place * items - 0.5).ceil().clamp(0.0, items) / items
            }
        }
    }

    pub fn items(&self) -> f64 {
        match self {
            Self::Items(items) | Self::Whole(items) => *items,
            Self::End(_) => 1.0,
        }
    }
}

/// Whether the hole is in the sort key in a form that keeps or reverses its order.
fn leads(sort: &[crate::design::Template], hole: &Hole) -> bool {
    !matches!(hole.function, Function::Shard(_))
        && sort.iter().flat_map(|template| template.holes()).contains(hole)
}
