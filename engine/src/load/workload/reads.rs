//! The work of a GetItem, a Query, a fan-out or a Scan.

use itertools::Itertools;

use super::census::{count, item_bytes, periods_stored};
use super::domain::period_seconds;
use super::subject::{Pin, Subject};
use super::{Estimator, Role, Spread, Touch, contents};
use crate::design::field::{Instant, Meaning, TimePart};
use crate::design::{Access, Condition, Entity, Function, Intent, Operand, Target, exprs};
use crate::dynamo::Name;
use crate::load::Direction;
use crate::plan::{Loop, LoopValues, Read};

/// The periods that a range of time covers when the pattern's example does not say.
const USUAL_PERIODS: u32 = 2;
const MOST_PERIODS: usize = 1_000;

/// How a read is made, as far as its cost goes.
pub struct Shape<'a> {
    pub access: Access<'a>,
    pub loops: &'a [Loop],
    /// The calls in each turn of the loops.
    pub calls: f64,
    pub by_key: bool,
    /// The attributes that are tested only after reading.
    pub filtered: Vec<Name>,
    pub limit: Option<u32>,
}

/// What one entity adds to a read, without its limit.
struct Found {
    scanned: f64,
    matched: f64,
}

impl<'e> Estimator<'e> {
    pub(super) fn planned_read(&mut self, intent: &Intent, read: &Read) {
        let filtered = read.filter.iter().flat_map(exprs::roots).map(|root| root.name.clone());
        let kept = read.keep.iter().flat_map(|kept| &kept.conditions).flat_map(Condition::fields);
        let shape = Shape {
            access: read.access(),
            loops: &read.loops,
            calls: read.keys.len() as f64,
            by_key: read.is_by_key(),
            filtered: filtered.chain(kept).collect(),
            limit: intent.limit,
        };
        self.read(&intent.targets, intent.projection.as_deref(), &shape);
    }

    pub(super) fn read(&mut self, targets: &[Target], wanted: Option<&[Name]>, shape: &Shape<'_>) {
        let access = shape.access;
        let calls = shape.calls * shape.loops.iter().map(|it| self.turns(it)).product::<f64>();
        let found = targets.iter().map(|target| self.found(target, shape, calls)).collect_vec();
        let matched: f64 = found.iter().map(|found| found.matched).sum();
        let limit = shape.limit.map_or(f64::MAX, f64::from);
        // Each call of a fan-out must read up to the limit before the answers can be merged.
        let read_share = (limit / matched.max(1e-9) * calls).min(1.0);
        let (mut items, mut bytes, mut fetched) = (0.0, 0.0, 0.0);
        for (Target { entity, .. }, found) in targets.iter().zip(&found) {
            let scanned = found.scanned * read_share;
            items += scanned;
            bytes += scanned * item_bytes(entity, access);
            if fetches(entity, wanted, access) {
                fetched += scanned * blocks(item_bytes(entity, access.table.primary()));
            }
            let returned = found.matched * (limit / matched.max(1e-9)).min(1.0);
            self.work.yields.push((entity.clone(), returned));
        }
        self.work.calls += calls;

        let Some(target) = targets.first() else { return };
        let layouts = self.reader(target, shape.loops).layouts(access);
        let share = 1.0 / layouts.len() as f64;
        let touch = self.reading(access, (calls * blocks(bytes / calls) + fetched) * share, calls);
        for layout in layouts {
            let spread = match shape.by_key || seeks(target, access) {
                true => Spread::of_items(&layout, access),
                false if shape.limit.is_some() => Spread::Items(1.0),
                false => Spread::Items((items / calls).max(1.0)),
            };
            // A read of a whole collection has one answer to cache, however many items it holds.
            let answers = if shape.by_key || seeks(target, access) { 1.0 } else { spread.items() };
            let cached = touch.cached.map(|life| life * share * answers);
            let touch = Touch { role: Role::Call(share), cached, ..touch.clone() };
            self.work.touches.push(touch.at(&layout, access, spread));
        }
    }

    pub(super) fn scan(&mut self, access: Access<'_>, intent: Option<&Intent>) {
        let (_, bytes) = contents(self.schema, self.census, access);
        let limit = intent.and_then(|intent| intent.limit).map_or(f64::MAX, f64::from);
        let mut matched = 0.0;
        for Target { entity, conditions } in intent.iter().flat_map(|intent| &intent.targets) {
            let all = Condition::All(conditions.clone());
            let own = count(entity) * Subject::new(self.census, entity).chance(&all);
            self.work.yields.push((entity.clone(), own.min(limit)));
            matched += own;
        }
        // Only a Scan that needs no order can stop at its limit.
        let stops = intent.is_some_and(|intent| intent.order.is_empty()) && matched > limit;
        let bytes = if stops { bytes * limit / matched } else { bytes };
        self.work.calls += 1.0;
        self.work.touches.push(Touch { cached: None, ..self.reading(access, blocks(bytes), 1.0) });
    }

    /// A read of `blocks` of 4 KB in `calls` calls.
    pub(super) fn reading(&self, access: Access<'_>, blocks: f64, calls: f64) -> Touch {
        let strong = self.plan.pattern.consistent && !access.is_global();
        let eventual = !strong && self.passes() == 1.0;
        let units = blocks * if eventual { 0.5 } else { self.passes() };
        let dax = access.table.deployment.dax.as_ref().filter(|_| eventual);
        let cached = dax.map(|dax| f64::from(dax.ttl) * calls);
        Touch { eventual, cached, ..Touch::everywhere(access, Direction::Read, units) }
    }

    fn reader<'t>(&self, target: &'t Target, loops: &[Loop]) -> Subject<'t>
    where
        'e: 't,
    {
        let mut subject = Subject::new(self.census, &target.entity);
        target.conditions.iter().for_each(|condition| subject.assume(condition));
        for turn in loops {
            let pin = match (&turn.values, turn.subject.function) {
                (LoopValues::Periods(..), _) => Some(Pin::Periods(self.turns(turn) as u32)),
                // The shards of a time vary apart from its period, which must stay as it is.
                (LoopValues::All, Function::Shard(_)) => {
                    Some(Pin::Even).filter(|_| subject.pin(&turn.subject.name).is_none())
                }
                (LoopValues::All, _) => {
                    turn.parameter.field_type.values(MOST_PERIODS).map(Pin::Among)
                }
                (LoopValues::Among(_), _) => None,
            };
            if pin.is_some() {
                subject.set(&turn.subject.name, pin);
            }
        }
        self.hot.inspect(|field| subject.heat(field));
        subject
    }

    fn found(&self, target: &Target, shape: &Shape<'_>, calls: f64) -> Found {
        let entity = &target.entity;
        let subject = Subject::new(self.census, entity);
        let filtered = shape
            .filtered
            .iter()
            .flat_map(|name| entity.fields_behind(name).into_iter().chain([name.clone()]));
        let filtered = filtered.collect_vec();
        let mut found = Found { scanned: count(entity), matched: count(entity) };
        let mut timed = Vec::new();
        for turn in shape.loops {
            if let LoopValues::Periods(part, ..) = turn.values {
                let share = (self.turns(turn) / periods_stored(period_seconds(part))).min(1.0);
                found = Found { scanned: found.scanned * share, matched: found.matched * share };
                timed.push(&turn.subject.name);
            }
        }
        for condition in &target.conditions {
            let fields = condition.fields();
            if !fields.iter().any(|field| timed.contains(&field)) {
                let chance = subject.chance(condition);
                found.matched *= chance;
                if !fields.iter().any(|field| filtered.contains(field)) {
                    found.scanned *= chance;
                }
            }
        }
        // Callers ask for what exists.
        let scanned = if shape.by_key { calls } else { found.scanned.max(1.0) };
        Found { scanned, matched: scanned * (found.matched / found.scanned.max(f64::MIN_POSITIVE)) }
    }

    fn turns(&self, turn: &Loop) -> f64 {
        let turns = match &turn.values {
            LoopValues::Periods(part, first, last) => self.periods(turn, *part, first, last),
            _ => turn.turns(),
        };
        turns.map_or(USUAL_PERIODS.into(), |turns| turns.max(1) as f64)
    }

    /// The periods that the pattern's example covers.
    fn periods(
        &self,
        turn: &Loop,
        part: TimePart,
        first: &Operand,
        last: &Operand,
    ) -> Option<usize> {
        let instant = |operand: &Operand| -> Option<Instant> {
            match operand.meaning(&turn.parameter.field_type, &self.plan.pattern.example)? {
                Meaning::Instant(instant) => Some(instant),
                Meaning::Value(_) => None,
            }
        };
        let (first, last) = (instant(first)?, instant(last)?);
        let starts = std::iter::successors(Some(first.start_of(part)), |start| start.next(part));
        Some(starts.take_while(|start| *start <= last).take(MOST_PERIODS).count())
    }
}

pub fn blocks(bytes: f64) -> f64 {
    // The allowance keeps a product of shares that is a hair over a whole number from costing a block.
    (bytes / 4096.0 - 1e-9).ceil().max(1.0)
}

/// Whether the caller chooses where in the sort order to read.
fn seeks(target: &Target, access: Access<'_>) -> bool {
    let fields_of = |keys: &[crate::dynamo::KeyAttribute]| {
        keys.iter().flat_map(|key| target.entity.fields_behind(&key.name)).collect_vec()
    };
    let (partition, sort) = (fields_of(&access.key().partition), fields_of(&access.key().sort));
    target.conditions.iter().flat_map(Condition::tests).any(|(hole, test)| {
        let fixes_partition = partition.contains(&hole.name) && test.operands().len() == 1;
        let chosen = test.operands().iter().any(|operand| !operand.parameters().is_empty());
        sort.contains(&hole.name) && chosen && !fixes_partition
    })
}

/// Whether a local index must fetch each item from its table.
fn fetches(entity: &Entity, wanted: Option<&[Name]>, access: Access<'_>) -> bool {
    let Some(index) = access.index.filter(|index| index.local) else { return false };
    let fields = entity.fields.iter().filter(|field| field.stored).map(|field| &field.name);
    let mut fields = fields.filter(|name| wanted.is_none_or(|wanted| wanted.contains(name)));
    fields.any(|name| !access.table.definition.projects(index, name))
}
