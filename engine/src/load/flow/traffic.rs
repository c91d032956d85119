//! The requests of a scenario as flows: one for each pattern, and one more for each hot value.

use itertools::Itertools;

use crate::design::Scenario;
use crate::dynamo::Name;
use crate::load::workload::{Rate, Workload};
use crate::load::{Clock, Overrides};

pub struct Flows<'a> {
    scenario: &'a Scenario,
    /// A follower comes after the flow that it follows.
    pub all: Vec<Flow>,
    /// The factor and the hot share of each load, at the present step.
    loads: Vec<(f64, f64)>,
}

pub struct Flow {
    /// A position among the workload's demands.
    pub demand: usize,
    /// The field whose hot value all its requests have.
    pub hot: Option<Name>,
    pub origin: Origin,
}

pub enum Origin {
    Callers {
        rate: f64,
        /// The loads that cover the pattern.
        loads: Vec<usize>,
        /// The one whose hot value it is.
        hot: Option<usize>,
    },
    After {
        flow: usize,
        runs: f64,
        /// Whether it reads a stream, and so waits instead of failing.
        waits: bool,
    },
}

impl<'a> Flows<'a> {
    pub fn new(workload: &Workload, scenario: &'a Scenario, overrides: &Overrides) -> Self {
        let mut all = Vec::new();
        let own = workload.demands.iter().enumerate().filter(|(_, it)| it.rate != Rate::Following);
        for (at, demand) in own {
            let loads = scenario.loads.iter().positions(|it| it.covers(&demand.plan.pattern.name));
            let loads = loads.collect_vec();
            let hots = loads.iter().filter_map(|at| Some((*at, scenario.loads[*at].hot.as_ref()?)));
            let hots = hots.map(|(at, hot)| (Some(at), Some(hot.field.clone())));
            all.extend([(None, None)].into_iter().chain(hots).map(|(hot, field)| Flow {
                demand: at,
                hot: field,
                origin: Origin::Callers { rate: overrides.rate(demand), loads: loads.clone(), hot },
            }));
        }
        let mut next = 0;
        while let Some(first) = all.get(next) {
            let (demand, hot) = (&workload.demands[first.demand], first.hot.clone());
            let waits = !demand.plan.pattern.is_read() || first.waits();
            all.extend(demand.followers.iter().map(|&(demand, runs)| Flow {
                demand,
                hot: hot.clone(),
                origin: Origin::After { flow: next, runs, waits },
            }));
            next += 1;
        }
        Self { scenario, all, loads: Vec::new() }
    }

    /// Writes the rate of each flow during a step. Followers get what `served` gives for their
    /// flow, or without it all that their flow offers.
    pub fn offer(
        &mut self,
        second: u32,
        length: u32,
        served: Option<&[f64]>,
        rates: &mut Vec<f64>,
    ) {
        self.loads.clear();
        self.loads.extend(self.scenario.loads.iter().map(|load| {
            let share = load.hot.as_ref().map_or(0.0, |hot| hot.share_at(second + length / 2));
            (load.times.mean(second, length), share)
        }));
        rates.clear();
        for flow in &self.all {
            rates.push(match &flow.origin {
                Origin::After { flow, runs, .. } => runs * served.unwrap_or(rates)[*flow],
                Origin::Callers { rate, loads, hot } => {
                    let (mut rate, mut all_hot) = (*rate, 0.0);
                    for (factor, share) in loads.iter().map(|at| self.loads[*at]) {
                        rate = (rate * factor).min(MOST_RATE);
                        all_hot += share;
                    }
                    // Hot shares that come to more than everything divide it between them.
                    rate * hot
                        .map_or((1.0 - all_hot).max(0.0), |at| self.loads[at].1 / all_hot.max(1.0))
                }
            });
        }
    }

    /// The rate of each flow in each frame, if nothing is refused.
    pub fn outlook(&mut self, clock: Clock) -> Vec<(f64, Vec<f64>)> {
        let frames = (0..clock.frames()).map(|frame| {
            let (from, mut rates) = (clock.second_of(frame), Vec::new());
            let length = clock.second_of(frame + 1) - from;
            self.offer(from, length, None, &mut rates);
            (f64::from(length) / f64::from(clock.seconds), rates)
        });
        frames.collect()
    }
}

/// Keeps a product of many factors finite.
const MOST_RATE: f64 = 1e18;

impl Flow {
    pub fn waits(&self) -> bool {
        matches!(self.origin, Origin::After { waits: true, .. })
    }
}

/// A flow's mean and highest rate in an outlook.
pub fn mean_and_peak(outlook: &[(f64, Vec<f64>)], flow: usize) -> (f64, f64) {
    outlook.iter().fold((0.0, 0.0), |(mean, peak), (weight, rates)| {
        (mean + weight * rates[flow], rates[flow].max(peak))
    })
}
