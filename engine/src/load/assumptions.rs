//! What AWS does not document, and the model therefore assumes.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{LoadError, figures};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Assumptions {
    pub split_minutes: f64,
    pub split_threshold: f64,
    pub index_buffer: f64,
    pub initial_burst: f64,
    pub growth_minutes: f64,
    pub scaling_minutes: f64,
    pub table_quota: f64,
    pub eventual_reads: f64,
    pub catch_up: f64,
}

/// One of the [`Assumptions`], described for a form or a command line.
pub struct Assumption {
    pub name: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub range: RangeInclusive<f64>,
    field: fn(&mut Assumptions) -> &mut f64,
}

impl Default for Assumptions {
    fn default() -> Self {
        Self {
            split_minutes: 10.0,
            split_threshold: 100.0,
            index_buffer: 60_000.0,
            initial_burst: 300.0,
            growth_minutes: 30.0,
            scaling_minutes: 3.0,
            table_quota: 40_000.0,
            eventual_reads: 1.0,
            catch_up: 2.0,
        }
    }
}

impl Assumptions {
    pub const ALL: &[Assumption] = &[
        Assumption {
            name: "split_minutes",
            label: "A hot partition splits after",
            unit: "minutes",
            range: 1.0..=10_080.0,
            field: |all| &mut all.split_minutes,
        },
        Assumption {
            name: "split_threshold",
            label: "A partition counts as hot from",
            unit: "% of its limit",
            range: 50.0..=100.0,
            field: |all| &mut all.split_threshold,
        },
        Assumption {
            name: "index_buffer",
            label: "An index holds back its table once behind by",
            unit: "write units",
            range: 0.0..=1e9,
            field: |all| &mut all.index_buffer,
        },
        Assumption {
            name: "initial_burst",
            label: "A provisioned table starts with a burst of",
            unit: "seconds",
            range: 0.0..=300.0,
            field: |all| &mut all.initial_burst,
        },
        Assumption {
            name: "growth_minutes",
            label: "An on-demand table doubles its peak after",
            unit: "minutes",
            range: 1.0..=120.0,
            field: |all| &mut all.growth_minutes,
        },
        Assumption {
            name: "scaling_minutes",
            label: "Auto scaling takes effect after",
            unit: "minutes",
            range: 0.0..=30.0,
            field: |all| &mut all.scaling_minutes,
        },
        Assumption {
            name: "table_quota",
            label: "The account lets an on-demand table use",
            unit: "units a second",
            range: 1.0..=1e9,
            field: |all| &mut all.table_quota,
        },
        Assumption {
            name: "eventual_reads",
            label: "Eventually consistent reads may reach",
            unit: "× a partition's limit",
            range: 1.0..=1.5,
            field: |all| &mut all.eventual_reads,
        },
        Assumption {
            name: "catch_up",
            label: "A stream consumer that is behind tries",
            unit: "× its usual rate",
            range: 1.0..=100.0,
            field: |all| &mut all.catch_up,
        },
    ];

    pub(super) fn validate(&self) -> Result<(), LoadError> {
        Self::ALL.iter().try_for_each(|one| {
            figures::within(&format!("`{}`", one.name), one.get(self), one.range.clone())
        })
    }
}

impl Assumption {
    pub fn get(&self, all: &Assumptions) -> f64 {
        *(self.field)(&mut { *all })
    }

    pub fn set(&self, all: &mut Assumptions, value: f64) {
        *(self.field)(all) = value;
    }

    /// Such as "A hot partition splits after 10 minutes".
    pub fn sentence(&self, all: &Assumptions) -> String {
        let gap = if self.unit.starts_with(char::is_alphabetic) { " " } else { "" };
        format!("{} {}{gap}{}", self.label, figures::amount(self.get(all)), self.unit)
    }
}
