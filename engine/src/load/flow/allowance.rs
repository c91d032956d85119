//! What a whole table or index may use in a second, and how that changes with its traffic.

use std::collections::VecDeque;

use crate::design::{Access, Scaling};
use crate::load::{Assumptions, Direction, Limit};

const BURST_SECONDS: f64 = 300.0;
/// A new on-demand table is ready for the traffic of this many partitions.
const NEW_TABLE_PARTITIONS: f64 = 4.0;
const MINUTES_ABOVE: usize = 2;
const MINUTES_BELOW: usize = 15;
/// Without a margin, use that has settled just under the target would count as below it.
const WELL_BELOW: f64 = 0.8;

pub enum Allowance {
    Provisioned(Provisioned),
    OnDemand(OnDemand),
}

pub struct Provisioned {
    units: f64,
    warm: f64,
    burst: f64,
    scaling: Option<Scaling>,
    /// The units used in the present minute.
    used: f64,
    /// The mean use of each minute since capacity last changed, the latest first.
    minutes: VecDeque<f64>,
    /// A new capacity, and the second at which it applies.
    coming: Option<(f64, f64)>,
    delay: f64,
}

pub struct OnDemand {
    warm: f64,
    ceiling: (f64, Limit),
    /// Record peaks doubled, each with the second from which it counts.
    coming: VecDeque<(f64, f64)>,
    delay: f64,
}

impl Allowance {
    pub fn new(access: Access<'_>, direction: Direction, assumptions: &Assumptions) -> Self {
        let limits = access.limits();
        let warm = direction.of(limits.warm).unwrap_or(0.0);
        let Some(capacity) = access.capacity() else {
            // Nobody can warm a table past their quota, so it must have been raised.
            let quota = assumptions.table_quota.max(warm);
            let max = direction.of(limits.max).filter(|max| *max <= quota);
            return Self::OnDemand(OnDemand {
                warm: warm.max(NEW_TABLE_PARTITIONS * direction.ceiling()),
                ceiling: max.map_or((quota, Limit::Account), |max| (max, Limit::Maximum)),
                coming: VecDeque::new(),
                delay: assumptions.growth_minutes * 60.0,
            });
        };
        let (units, scaling) = direction.provisioned(capacity);
        let units = scaling.map_or(units, |it| units.clamp(it.min as f64, it.max as f64));
        Self::Provisioned(Provisioned {
            units,
            warm,
            burst: units * assumptions.initial_burst,
            scaling: scaling.cloned(),
            used: 0.0,
            minutes: VecDeque::new(),
            coming: None,
            delay: assumptions.scaling_minutes * 60.0,
        })
    }

    /// Units a second, burst aside.
    pub fn capacity(&self) -> f64 {
        match self {
            Self::Provisioned(table) => table.units,
            Self::OnDemand(table) => table.warm.min(table.ceiling.0),
        }
    }

    /// The units a second that its partitions are laid out for.
    pub fn prepared_for(&self) -> f64 {
        match self {
            Self::Provisioned(table) => table.units.max(table.warm),
            Self::OnDemand(table) => table.warm,
        }
    }

    /// Units a second throughout a step.
    pub fn available(&self, step: f64) -> f64 {
        match self {
            Self::Provisioned(table) => table.units + table.burst / step,
            Self::OnDemand(_) => self.capacity(),
        }
    }

    pub fn limit(&self) -> Limit {
        match self {
            Self::Provisioned(_) => Limit::Provisioned,
            Self::OnDemand(table) if table.warm < table.ceiling.0 => Limit::Growth,
            Self::OnDemand(table) => table.ceiling.1,
        }
    }

    /// Records the use of `rate` units a second in the step that ends at `now`.
    pub fn spend(&mut self, rate: f64, step: f64, now: u32) {
        match self {
            Self::Provisioned(table) => table.spend(rate, step, now),
            Self::OnDemand(table) => table.spend(rate, now.into()),
        }
    }
}

impl Provisioned {
    fn spend(&mut self, rate: f64, step: f64, now: u32) {
        self.burst =
            (self.burst + (self.units - rate) * step).clamp(0.0, self.units * BURST_SECONDS);
        self.used += rate * step;
        if now.is_multiple_of(60) {
            self.minutes.push_front(std::mem::take(&mut self.used) / 60.0);
            self.minutes.truncate(MINUTES_BELOW);
            let wanted = self.wanted().map(|units| (units, f64::from(now) + self.delay));
            self.coming = self.coming.or(wanted);
        }
        if let Some((units, _)) = self.coming.take_if(|(_, due)| *due <= now.into()) {
            self.units = units;
            self.minutes.clear();
        }
    }

    /// What auto scaling would change the capacity to.
    fn wanted(&self) -> Option<f64> {
        let scaling = self.scaling.as_ref()?;
        let target = f64::from(scaling.target) / 100.0;
        let uses = |minutes| self.minutes.iter().take(minutes).map(|used| used / self.units);
        let alarmed = uses(MINUTES_ABOVE).filter(|it| *it > target).count() == MINUTES_ABOVE
            || uses(MINUTES_BELOW).filter(|it| *it < target * WELL_BELOW).count() == MINUTES_BELOW;
        let units = (self.minutes.front()? / target - 1e-6).ceil();
        Some(units.clamp(scaling.min as f64, scaling.max as f64))
            .filter(|it| alarmed && *it != self.units)
    }
}

impl OnDemand {
    fn spend(&mut self, rate: f64, now: f64) {
        let best = self.coming.back().map_or(self.warm, |(units, _)| *units);
        // Rounded, so that a sum of shares a hair over a whole number adds no partitions.
        let doubled = (2.0 * rate).round().min(self.ceiling.0);
        if doubled > best {
            self.coming.push_back((doubled, now + self.delay));
        }
        while let Some((units, _)) = self.coming.pop_front_if(|(_, due)| *due <= now) {
            self.warm = units;
        }
    }
}
