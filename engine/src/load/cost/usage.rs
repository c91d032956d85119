//! The capacity that a design uses over a scenario, if nothing is throttled.

use std::collections::BTreeMap;

use crate::design::{Access, Id, Scenario};
use crate::load::flow::{Flows, mean_and_peak};
use crate::load::workload::{Touch, Work};
use crate::load::{Clock, Direction, Model, Overrides};

/// The keys that are looked at one by one for a cache's hit rate.
const CACHED_KEYS: usize = 256;

pub struct Usage<'a> {
    /// For each demand, its mean rate, and each touch with its units for one request after any cache.
    pub demands: Vec<(f64, Vec<(&'a Touch, f64)>)>,
    /// Mean units a second in all Regions, by the table or index that is charged.
    means: BTreeMap<(Id, Direction), f64>,
    /// Units a second in one Region in each frame, by the table or global index that has the capacity.
    frames: BTreeMap<(Id, Direction), Vec<f64>>,
    /// Each frame's share of the time.
    weights: Vec<f64>,
}

/// Provisioned units in one Region, on average.
pub struct Provided {
    pub billed: f64,
    /// With what a fixed capacity lacks at the peak.
    pub enough: f64,
    pub peak: f64,
    pub mean: f64,
}

impl<'a> Usage<'a> {
    pub fn new(model: &'a Model, scenario: &Scenario, overrides: &Overrides) -> Self {
        let mut clock = Clock::of(scenario);
        // A frame holds a mean, so a long one would hide a short peak.
        clock.frame_seconds =
            if scenario.loads.is_empty() { clock.seconds } else { clock.frame_seconds.min(60) };
        let mut flows = Flows::new(&model.workload, scenario, overrides);
        let outlook = flows.outlook(clock);
        let mut rates = vec![0.0; model.workload.demands.len()];
        // The requests a second that a cache lets through. A scenario's hot value has a hit rate of its own.
        let mut misses = rates.clone();
        for (at, flow) in flows.all.iter().enumerate() {
            let (demand, rate) =
                (&model.workload.demands[flow.demand], mean_and_peak(&outlook, at).0);
            let heated = flow.hot.as_deref().map(|hot| {
                Work::of(&model.schema, &model.workload.census, &demand.plan, Some(hot))
            });
            let cached = heated
                .as_ref()
                .unwrap_or(&demand.work)
                .touches
                .iter()
                .filter(|it| it.cached.is_some());
            let units: f64 = cached.clone().map(|touch| touch.units).sum();
            rates[flow.demand] += rate;
            misses[flow.demand] += cached
                .map(|it| rate * it.units / units * it.reaching(rate, 0, 0.0, CACHED_KEYS).total())
                .sum::<f64>();
        }
        let demands =
            model.workload.demands.iter().zip(rates).zip(misses).map(|((demand, rate), misses)| {
                let touches = demand.work.touches.iter().map(|touch| {
                    let reach =
                        if touch.cached.is_some() && rate > 0.0 { misses / rate } else { 1.0 };
                    (touch, touch.units * reach)
                });
                (rate, touches.collect::<Vec<_>>())
            });
        let demands: Vec<_> = demands.collect();

        let (mut means, mut frames) = (BTreeMap::new(), BTreeMap::new());
        for (rate, touches) in &demands {
            for (touch, units) in touches {
                *means.entry((touch.access, touch.direction)).or_default() += rate * units;
            }
        }
        for (at, flow) in flows.all.iter().enumerate() {
            for (touch, units) in &demands[flow.demand].1 {
                let sums = frames
                    .entry((touch.home, touch.direction))
                    .or_insert_with(|| vec![0.0; outlook.len()]);
                for (sum, (_, rates)) in sums.iter_mut().zip(&outlook) {
                    *sum += rates[at] * units / touch.replicas;
                }
            }
        }
        Self {
            demands,
            means,
            frames,
            weights: outlook.iter().map(|(weight, _)| *weight).collect(),
        }
    }

    pub fn mean(&self, access: Id, direction: Direction) -> f64 {
        self.means.get(&(access, direction)).copied().unwrap_or(0.0)
    }

    /// For a table or a global index.
    pub fn provided(&self, home: Access<'_>, direction: Direction) -> Provided {
        let frames = self.frames.get(&(home.id, direction));
        let needs = (0..self.weights.len()).map(|at| frames.map_or(0.0, |frames| frames[at]));
        let average = |units: &dyn Fn(f64) -> f64| -> f64 {
            needs.clone().zip(&self.weights).map(|(need, weight)| units(need) * weight).sum()
        };
        let whole = |units: f64| (units - 1e-6).ceil().max(1.0);
        let peak = needs.clone().fold(0.0, f64::max);
        let (billed, enough) = match home.capacity().map(|it| direction.provisioned(it)) {
            None => (whole(peak), whole(peak)),
            Some((units, None)) => (units, units.max(whole(peak))),
            Some((_, Some(scaling))) => {
                let target = f64::from(scaling.target) / 100.0;
                let scaled =
                    |need: f64| whole(need / target).clamp(scaling.min as f64, scaling.max as f64);
                (average(&scaled), average(&|need| scaled(need).max(whole(need))))
            }
        };
        Provided { billed, enough, peak, mean: average(&|need| need) }
    }
}
