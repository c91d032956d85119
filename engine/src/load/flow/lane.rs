//! One stream of work on one table or index, and the partitions that it falls on.

use std::sync::Arc;

use super::partitions::{holding, share_of_collection};
use crate::design::Id;
use crate::load::workload::{Key, Keys, Role, Spread, Touch};
use crate::load::{Assumptions, Band};

/// A key that never reaches this share of a partition's limit is left in the tail.
const NOTABLE: f64 = 0.002;
const MOST_KEYS: usize = 2_048;

/// What a lane is, for explaining its load afterwards.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// A position among the simulation's patterns.
    pub pattern: usize,
    pub entity: Option<Id>,
    pub spread: Spread,
    /// Whether DAX could answer it.
    pub eventual: bool,
    /// The seconds after which its keys are different ones.
    pub stay: Option<u32>,
}

pub struct Lane {
    /// A position among the flows.
    pub flow: usize,
    pub source: Source,
    pub role: Role,
    /// What one request takes of the capacity.
    pub units: f64,
    /// What one request takes of a partition's limit.
    pub strain: f64,
    pub keys: Arc<Keys>,
    /// The share of requests that gets past a cache.
    pub reach: f64,
    /// The share of the listed keys in each partition that has any.
    pub weights: Vec<(usize, f64)>,
    touch: Touch,
    /// The flow's mean and highest rate.
    rates: (f64, f64),
}

impl Lane {
    pub fn new(
        (flow, pattern): (usize, usize),
        touch: &Touch,
        rates: (f64, f64),
        assumptions: &Assumptions,
    ) -> Self {
        let units = touch.local_units();
        let source = Source {
            pattern,
            entity: touch.entity.as_ref().map(|entity| entity.id),
            spread: touch.spread.clone(),
            eventual: touch.eventual,
            stay: touch.keys.stay(),
        };
        let strain = if touch.eventual { units / assumptions.eventual_reads } else { units };
        let (keys, weights) = Default::default();
        let touch = touch.clone();
        Self {
            flow,
            source,
            role: touch.role,
            units,
            strain,
            keys,
            reach: 1.0,
            weights,
            touch,
            rates,
        }
    }

    /// The template of its partition key, and the most units a second that it brings.
    pub fn weight(&self) -> (String, f64) {
        (self.touch.keys.spelling(), self.units * self.rates.1)
    }

    /// Takes the keys of a time, in seconds after the first midnight.
    pub fn draw_keys(&mut self, second: u32) {
        let (mean, peak) = self.rates;
        let least = NOTABLE * self.touch.direction.ceiling() / (peak * self.units);
        self.keys = Arc::new(self.touch.reaching(mean, second, least, MOST_KEYS));
        self.reach = self.keys.total();
    }

    pub fn lay_over(&mut self, bands: &[Band]) {
        let mut shares = vec![0.0; bands.len()];
        for key in &self.keys.head {
            for at in holding(bands, key.hash) {
                shares[at] += self.source.share(key, &bands[at]);
            }
        }
        self.weights = shares.into_iter().enumerate().filter(|(_, share)| *share > 0.0).collect();
    }
}

impl Source {
    /// The share of its requests that go to `key` within one partition.
    pub fn share(&self, key: &Key, band: &Band) -> f64 {
        key.share * share_of_collection(band, key.hash, &self.spread)
    }
}
