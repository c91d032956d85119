//! A month's bill, in US dollars.

use std::ops::AddAssign;

use serde::Serialize;

use crate::design::{Edit, Id};
use crate::dynamo::Name;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bill {
    /// Each table in the billing mode that the design gives it.
    pub as_designed: Charges,
    pub on_demand: Charges,
    /// With the design's capacity, or where it has none with just enough for the peak.
    pub provisioned: Charges,
    pub advice: Advice,
    pub patterns: Vec<PatternCost>,
    pub tables: Vec<TableCost>,
    pub indexes: Vec<IndexCost>,
    /// Defaults that were taken and what is left out, in sentences.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BillingMode {
    OnDemand,
    Provisioned,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Charges {
    pub total: f64,
    pub reads: f64,
    pub writes: f64,
    pub storage: f64,
    pub streams: f64,
    pub backups: f64,
    /// The writes, storage and transfer of every Region but the first.
    pub replicas: f64,
    pub dax: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Reads,
    Writes,
    Storage,
    Streams,
    Backups,
    Replicas,
    Dax,
}

/// One amount in each billing mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    pub as_designed: f64,
    pub on_demand: f64,
    pub provisioned: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Advice {
    pub mode: BillingMode,
    /// Against the other mode, with provisioned capacity that covers the peak.
    pub saving: f64,
    /// The share of that capacity that is used on average.
    pub utilisation: f64,
    /// The utilisation above which provisioned is cheaper.
    pub break_even: f64,
    /// The recommendation first.
    pub sentences: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PatternCost {
    #[serde(skip)]
    pub id: Id,
    pub name: Name,
    /// Mean requests a second.
    pub rate: f64,
    /// For one request, in all indexes and Regions, after any cache.
    pub read_units: f64,
    pub write_units: f64,
    /// Provisioned capacity is shared out by use.
    pub monthly: Totals,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TableCost {
    #[serde(skip)]
    pub id: Id,
    pub name: Name,
    pub mode: BillingMode,
    /// Without its indexes.
    pub items: f64,
    pub bytes: f64,
    /// With its indexes.
    pub on_demand: Charges,
    pub provisioned: Charges,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct IndexCost {
    #[serde(skip)]
    pub id: Id,
    pub name: Name,
    pub table: Name,
    pub items: f64,
    pub bytes: f64,
    /// In its table's billing mode.
    pub charges: Charges,
    pub monthly: Totals,
    /// The patterns that read it.
    pub readers: Vec<Name>,
    pub leaner: Option<Leaner>,
}

/// A smaller projection that serves every pattern as well.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Leaner {
    /// As the design file spells it.
    pub projection: String,
    pub saving: f64,
    #[serde(skip)]
    pub edits: Vec<Edit>,
}

impl BillingMode {
    pub fn label(self) -> &'static str {
        self.pick("On demand", "Provisioned")
    }

    pub fn pick<T>(self, on_demand: T, provisioned: T) -> T {
        match self {
            Self::OnDemand => on_demand,
            Self::Provisioned => provisioned,
        }
    }
}

impl Feature {
    pub const ALL: [Self; 7] = [
        Self::Reads,
        Self::Writes,
        Self::Storage,
        Self::Streams,
        Self::Backups,
        Self::Replicas,
        Self::Dax,
    ];

    pub fn label(self) -> &'static str {
        ["Reads", "Writes", "Storage", "Streams", "Backups", "Replicas", "DAX"][self as usize]
    }
}

impl Charges {
    pub fn of(mut self, feature: Feature) -> f64 {
        *self.line(feature)
    }

    pub(super) fn add(&mut self, feature: Feature, dollars: f64) {
        *self.line(feature) += dollars;
        self.total += dollars;
    }

    fn line(&mut self, feature: Feature) -> &mut f64 {
        match feature {
            Feature::Reads => &mut self.reads,
            Feature::Writes => &mut self.writes,
            Feature::Storage => &mut self.storage,
            Feature::Streams => &mut self.streams,
            Feature::Backups => &mut self.backups,
            Feature::Replicas => &mut self.replicas,
            Feature::Dax => &mut self.dax,
        }
    }
}

impl AddAssign for Charges {
    fn add_assign(&mut self, other: Self) {
        Feature::ALL.into_iter().for_each(|feature| self.add(feature, other.of(feature)));
    }
}

impl Totals {
    pub(super) fn add(&mut self, designed: BillingMode, on_demand: f64, provisioned: f64) {
        self.as_designed += designed.pick(on_demand, provisioned);
        self.on_demand += on_demand;
        self.provisioned += provisioned;
    }
}
