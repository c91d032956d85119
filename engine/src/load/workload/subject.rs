//! The records that a request is about: what is known of them, and so how likely a condition is.

use std::sync::Arc;

use itertools::Itertools;

use super::census::Census;
use crate::design::{
    Access, Arguments, Condition, Entity, Function, Hole, Operand, Origin, Template, Test,
};
use crate::dynamo::syntax::Comparator;
use crate::dynamo::{Item, Name, Value};

/// The share of records that a range, a prefix or any other open test lets through.
const RANGE_SHARE: f64 = 0.1;
/// The share of records that have an optional field.
const PRESENT_SHARE: f64 = 0.5;
const MOST_LAYOUTS: usize = 16;

#[derive(Clone)]
pub struct Subject<'a> {
    pub census: &'a Census,
    pub entity: &'a Arc<Entity>,
    pins: Vec<(Name, Pin)>,
    settled: Vec<(Condition, bool)>,
}

/// What is known of one field. Without a pin, it follows its domain.
#[derive(Clone, Debug, PartialEq)]
pub enum Pin {
    /// Each of these equally often.
    Among(Vec<Value>),
    Not(Value),
    /// Spread perfectly: a new value each time, or every shard in turn.
    Even,
    /// The time of the request.
    Now,
    /// This many periods up to the present one.
    Periods(u32),
    Present,
    Absent,
}

/// One choice of templates for the key of a table or index.
#[derive(Clone)]
pub struct Layout<'a> {
    pub chance: f64,
    pub subject: Subject<'a>,
    /// For the partition key's attributes, then the sort key's.
    pub templates: Vec<Template>,
}

impl<'a> Subject<'a> {
    pub fn new(census: &'a Census, entity: &'a Arc<Entity>) -> Self {
        Self { census, entity, pins: Vec::new(), settled: Vec::new() }
    }

    pub fn pin(&self, field: &str) -> Option<&Pin> {
        self.pins.iter().rev().find(|(name, _)| &**name == field).map(|(_, pin)| pin)
    }

    /// Replaces what was known of the field.
    pub fn set(&mut self, field: &Name, pin: Option<Pin>) {
        self.settled.retain(|(condition, _)| !condition.fields().contains(field));
        self.pins.retain(|(name, _)| name != field);
        self.pins.extend(pin.map(|pin| (field.clone(), pin)));
    }

    /// Gives the field of that name, or that refers to it, its most popular value.
    pub fn heat(&mut self, name: &str) {
        for field in &self.entity.fields {
            let refers = field.reference.as_ref().is_some_and(|it| &*it.field == name);
            let open = (&*field.name == name || refers)
                && matches!(self.pin(&field.name), None | Some(Pin::Present));
            if let Some(domain) = self.census.domain(field).filter(|_| open) {
                self.pins.push((field.name.clone(), Pin::Among(vec![domain.value(0)])));
            }
        }
    }

    pub fn assume(&mut self, condition: &Condition) {
        match condition {
            Condition::All(all) => all.iter().for_each(|part| self.assume(part)),
            Condition::Test(hole, test @ (Test::Compare(Comparator::Eq, _) | Test::In(_))) => {
                let constants = test.operands().into_iter().map(|operand| match operand {
                    Operand::Constant(value) => Some(value.clone()),
                    _ => None,
                });
                let constants = constants.collect::<Option<_>>();
                if let Some(values) = constants.filter(|_| hole.function == Function::Plain) {
                    self.pins.push((hole.name.clone(), Pin::Among(values)));
                }
            }
            _ => {}
        }
        self.settled.push((condition.clone(), true));
    }

    /// The share of these records that meet the condition, taking fields to be independent.
    pub fn chance(&self, condition: &Condition) -> f64 {
        if let Some((_, holds)) = self.settled.iter().find(|(known, _)| known == condition) {
            return f64::from(*holds);
        }
        match condition {
            Condition::Not(inner) => 1.0 - self.chance(inner),
            Condition::All(all) => all.iter().map(|part| self.chance(part)).product(),
            Condition::Any(any) => {
                1.0 - any.iter().map(|part| 1.0 - self.chance(part)).product::<f64>()
            }
            Condition::Other(_) => RANGE_SHARE,
            Condition::Test(hole, Test::Missing) => 1.0 - self.presence(&hole.name),
            Condition::Test(hole, test) => {
                let counted = self.counted(condition, hole, test);
                self.presence(&hole.name) * counted.unwrap_or_else(|| self.guessed(hole, test))
            }
        }
    }

    /// The ways in which these records are keyed in `access`. The chances sum to the share that is in it.
    pub fn layouts(&self, access: Access<'_>) -> Vec<Layout<'a>> {
        let start = Layout { chance: 1.0, subject: self.clone(), templates: Vec::new() };
        access.key().attributes().fold(vec![start], |layouts, attribute| {
            let extended = layouts.into_iter().flat_map(|layout| layout.extend(&attribute.name));
            extended.take(MOST_LAYOUTS).collect()
        })
    }

    fn presence(&self, field: &Name) -> f64 {
        let optional = self.entity.field(field).is_some_and(|field| field.optional);
        let mut held = self.settled.iter().filter(|(_, holds)| *holds);
        let tested = held.any(|(condition, _)| match condition {
            Condition::Test(hole, test) => hole.name == *field && *test != Test::Missing,
            other => *other == present(field),
        });
        match self.pin(field) {
            Some(Pin::Absent) => 0.0,
            None if optional && !tested => PRESENT_SHARE,
            _ => 1.0,
        }
    }

    /// The chance of a test against constants, where the field's values can be gone through.
    fn counted(&self, condition: &Condition, hole: &Hole, test: &Test) -> Option<f64> {
        if !test.operands().iter().all(|operand| matches!(operand, Operand::Constant(_))) {
            return None;
        }
        let weighted = match self.pin(&hole.name) {
            Some(Pin::Among(values)) => values.iter().map(|value| (value, 1.0)).collect_vec(),
            pin => {
                let domain = self.census.domain(self.entity.field(&hole.name)?)?;
                let values = domain.listed.as_ref()?.iter().enumerate();
                let values = values.map(|(rank, value)| (value, domain.share(rank)));
                values
                    .filter(|(value, _)| !matches!(pin, Some(Pin::Not(it)) if it == *value))
                    .collect()
            }
        };
        let holds = |value: &Value| {
            let record = Item::from_iter([(hole.name.clone(), value.clone())]);
            condition.holds(self.entity, &record, &Arguments::default())
        };
        let total: f64 = weighted.iter().map(|(_, weight)| weight).sum();
        let held = weighted.iter().filter(|(value, _)| holds(value)).map(|(_, weight)| weight);
        (total > 0.0).then(|| held.sum::<f64>() / total)
    }

    fn guessed(&self, hole: &Hole, test: &Test) -> f64 {
        let one = 1.0 / self.census.distinct(self.entity, hole);
        match test {
            Test::Compare(Comparator::Eq, _) => one,
            Test::Compare(Comparator::Ne, _) => 1.0 - one,
            Test::In(operands) => (one * operands.len() as f64).min(1.0),
            _ => RANGE_SHARE,
        }
    }
}

impl Layout<'_> {
    /// Goes on with each template that can give the attribute its value.
    fn extend(mut self, attribute: &str) -> Vec<Self> {
        let entity = self.subject.entity;
        let choices = match entity.origin(attribute) {
            Some(Origin::Key(key)) => {
                key.variants.iter().map(|it| (it.template.clone(), it.when.clone())).collect()
            }
            Some(Origin::Field(it)) => vec![(Template::hole(Hole::plain(it.name.clone())), None)],
            Some(Origin::EntityName) => vec![(Template::literal(&entity.name), None)],
            None => Vec::new(),
        };
        let mut layouts = Vec::new();
        for (template, when) in choices {
            let fields = template.holes().map(|hole| present(&hole.name));
            let needs = when.into_iter().chain(fields).collect_vec();
            let mut chosen = self.clone();
            let mut applies = 1.0;
            for need in &needs {
                applies *= chosen.subject.chance(need);
                chosen.subject.assume(need);
            }
            chosen.chance *= applies;
            chosen.templates.push(template);
            layouts.extend(Some(chosen).filter(|layout| layout.chance > 0.0));

            self.chance *= 1.0 - applies;
            let doubtful = needs.into_iter().filter(|need| self.subject.chance(need) < 1.0);
            if let Ok(failed) = doubtful.collect_vec().into_iter().exactly_one() {
                self.subject.settled.push((failed, false));
            }
        }
        layouts
    }
}

fn present(field: &Name) -> Condition {
    Condition::Not(Box::new(Condition::Test(Hole::plain(field.clone()), Test::Missing)))
}
