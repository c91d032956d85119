//! The work of a pattern whose requests are written out.

use std::sync::Arc;

use itertools::Itertools;

use super::reads::Shape;
use super::writes::Write;
use super::{Estimator, KeySpace, Touch};
use crate::design::{
    Access, Assigned, Assignment, Condition, Entity, Hole, Intent, Operand, Origin, Target,
    Template, Test, WrittenRequest, exprs,
};
use crate::dynamo::Value;
use crate::dynamo::syntax::{Action, Comparator, ExprKind, Verb};
use crate::load::Direction;
use crate::plan::Operation;

impl Estimator<'_> {
    /// An intent says best which records are meant. Without one, they are guessed from the keys.
    pub(super) fn written(&mut self) {
        let pattern = &self.plan.pattern;
        match &pattern.intents[..] {
            [] => pattern.requests.iter().for_each(|request| self.bare(request)),
            [intent] if intent.is_read() => self.written_read(&pattern.requests, Some(intent)),
            intents => intents.iter().for_each(|intent| self.step(intent, false)),
        }
    }

    fn written_read(&mut self, requests: &[WrittenRequest], intent: Option<&Intent>) {
        let Some(request) = requests.first() else { return };
        let access = request.access();
        let operation = self.plan.operation();
        if operation == Operation::Scan {
            return self.scan(access, intent);
        }
        let tested = request.statement.condition.iter().flat_map(exprs::roots);
        let shape = Shape {
            access,
            loops: &[],
            calls: requests.len() as f64,
            by_key: operation != Operation::Query,
            filtered: tested.map(|it| it.name.clone()).filter(|it| !access.has_key(it)).collect(),
            limit: request.statement.limit.or(intent.and_then(|intent| intent.limit)),
        };
        let guessed =
            || self.likely_entities(request).into_iter().map(|it| by_partition(it, access));
        let targets = intent.map_or_else(|| guessed().collect(), |intent| intent.targets.clone());
        let targets = targets.into_iter().filter(|it| it.entity.enters(access)).collect_vec();
        if targets.is_empty() {
            return self.work.touches.push(self.reading(access, 1.0, 1.0));
        }
        self.read(&targets, request.statement.projection.as_ref().map(|_| &[][..]), &shape);
    }

    fn bare_write(&mut self, request: &WrittenRequest) {
        let Some(entity) = self.likely_entities(request).into_iter().next() else {
            let units = self.passes() + request.table.deployment.replicas() as f64 - 1.0;
            let touch = Touch::everywhere(request.access(), Direction::Write, units);
            return self.work.touches.push(touch);
        };
        let verb = request.statement.verb;
        let changed = request.statement.actions.iter().flat_map(|action| {
            let (Action::Set(path, _)
            | Action::Remove(path)
            | Action::Add(path, _)
            | Action::Delete(path, _)) = action;
            entity.fields_behind(&path.root.name)
        });
        let fields = match verb {
            Verb::Insert | Verb::Upsert => entity.fields.iter().map(|it| it.name.clone()).collect(),
            _ => changed.collect_vec(),
        };
        let assignments = fields.into_iter().map(|field| Assignment {
            value: Assigned::Operand(Operand::Parameter(field.clone())),
            field,
        });
        let assignments = &assignments.collect_vec();
        self.write(&Write { verb, entity: &entity, conditions: &[], assignments });
    }

    /// Without an intent, an item of no known entity is taken to be small.
    fn bare(&mut self, request: &WrittenRequest) {
        let (access, first) = (request.access(), self.work.touches.len());
        match self.plan.pattern.is_read() {
            true => self.written_read(std::slice::from_ref(request), None),
            false => self.bare_write(request),
        }
        let [key] = &access.key().partition[..] else { return };
        let text = spelling(request, &key.name);
        let Some(constant) = text.as_ref().and_then(Template::constant) else { return };
        let own = self.work.touches.iter_mut().skip(first).filter(|it| it.access == access.id);
        own.for_each(|touch| touch.keys = KeySpace::constant(key.key_type, constant));
    }

    /// The entities whose keys begin as the request's do.
    fn likely_entities(&self, request: &WrittenRequest) -> Vec<Arc<Entity>> {
        let access = request.access();
        let fits = |entity: &Entity, attribute: &str| {
            let (Some(Origin::Key(key)), Some(text)) =
                (entity.origin(attribute), spelling(request, attribute))
            else {
                return true;
            };
            let mut prefixes = key.variants.iter().map(|variant| variant.template.prefix());
            prefixes.any(|own| own.starts_with(text.prefix()) || text.prefix().starts_with(own))
        };
        let entities = self.schema.entities_of(access.table.id).filter(|it| it.enters(access));
        entities
            .filter(|it| access.key().attributes().all(|key| fits(it, &key.name)))
            .cloned()
            .collect()
    }
}

/// The records under one partition key.
fn by_partition(entity: Arc<Entity>, access: Access<'_>) -> Target {
    let holes = access.key().partition.iter().flat_map(|key| match entity.origin(&key.name) {
        Some(Origin::Key(rule)) => rule.holes().cloned().collect(),
        Some(Origin::Field(field)) => vec![Hole::plain(field.name.clone())],
        _ => vec![],
    });
    let conditions = holes.unique().map(|hole| {
        let parameter = Operand::Parameter(hole.name.clone());
        Condition::Test(hole, Test::Compare(Comparator::Eq, parameter))
    });
    Target { conditions: conditions.collect(), entity }
}

/// The text that a request gives a key attribute, or begins it with.
fn spelling(request: &WrittenRequest, attribute: &str) -> Option<Template> {
    let statement = &request.statement;
    let tested = statement.condition.iter().flat_map(|it| it.conjuncts()).filter_map(|test| {
        let (subject, operand) = match &test.kind {
            ExprKind::Compare(Comparator::Eq, subject, operand) => (&**subject, &**operand),
            ExprKind::Call(_, arguments) => (arguments.first()?, arguments.get(1)?),
            _ => return None,
        };
        Some((exprs::roots(subject).first().copied()?, operand))
    });
    let given = statement.value.iter().flat_map(|value| match &value.kind {
        ExprKind::Map(entries) => entries.iter().map(|(name, value)| (name, value)).collect(),
        _ => Vec::new(),
    });
    let (_, operand) = tested.chain(given).find(|(name, _)| &*name.name == attribute)?;
    match operand.as_literal()? {
        Value::S(text) => Template::parse(text).ok(),
        other => Some(Template::literal(&other.to_string())),
    }
}
