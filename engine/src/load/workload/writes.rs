//! The work of a write, in its table and in every index that it changes.

use std::sync::Arc;

use super::census::{is_identity, item_bytes};
use super::reads::blocks;
use super::subject::{Pin, Subject};
use super::{Estimator, Role, Spread, Touch};
use crate::design::{Access, Assigned, Assignment, Condition, Entity, Intent, Operand};
use crate::dynamo::syntax::Verb;
use crate::load::Direction;

/// What a statement does to one item.
pub struct Write<'a> {
    pub verb: Verb,
    pub entity: &'a Arc<Entity>,
    pub conditions: &'a [Condition],
    pub assignments: &'a [Assignment],
}

impl Estimator<'_> {
    pub(super) fn step(&mut self, intent: &Intent, reads_first: bool) {
        let Some(target) = intent.targets.first() else { return };
        let write = Write {
            verb: intent.verb,
            entity: &target.entity,
            conditions: &target.conditions,
            assignments: &intent.assignments,
        };
        let table = target.entity.table.primary();
        let size = blocks(item_bytes(&target.entity, table));
        let only_reads = self.plan.pattern.is_read();
        let (before, _) = write.states(self);
        let mut touches = Vec::new();
        if only_reads || reads_first {
            let strong = Touch::everywhere(table, Direction::Read, size);
            place(
                if only_reads { self.reading(table, size, 1.0) } else { strong },
                &before,
                table,
                &mut touches,
            );
        }
        self.work.touches.extend(touches);
        if only_reads {
            self.work.calls += 1.0;
            self.work.yields.push((target.entity.clone(), 1.0));
        } else {
            self.write(&write);
        }
    }

    pub(super) fn write(&mut self, write: &Write<'_>) {
        let (entity, table) = (write.entity, write.entity.table.primary());
        let (before, after) = write.states(self);
        // A condition check is charged as a write, but changes and replicates nothing.
        let changes = write.verb != Verb::Select;
        let replicas = if changes { table.table.deployment.replicas() as f64 } else { 1.0 };
        let units = |access| (item_bytes(entity, access) / 1024.0).ceil().max(1.0);
        let puts = matches!(write.verb, Verb::Insert | Verb::Upsert);

        let mut touches = Vec::new();
        let all_regions = units(table) * (self.passes() + replicas - 1.0);
        let touch = Touch::everywhere(table, Direction::Write, all_regions);
        place(touch, if puts { &after } else { &before }, table, &mut touches);
        for index in
            entity.table.accesses().skip(1).filter(|index| changes && entity.enters(*index))
        {
            let states = match write.verb {
                Verb::Update if write.changes(|name| index.has_key(name)) => vec![&before, &after],
                Verb::Update if write.changes(|name| projects(index, name)) => vec![&before],
                Verb::Update => vec![],
                Verb::Delete => vec![&before],
                _ => vec![&after],
            };
            let role = if index.is_global() { Role::Propagated } else { Role::Local };
            let touch = Touch::everywhere(index, Direction::Write, units(index) * replicas);
            for state in states {
                place(Touch { role, ..touch.clone() }, state, index, &mut touches);
            }
        }
        self.work.touches.extend(touches);
        if changes {
            self.work.replicated.push((table.id, item_bytes(entity, table) * (replicas - 1.0)));
            self.work.yields.push((entity.clone(), 1.0));
        }
    }
}

impl<'a> Write<'a> {
    /// The record before and after. An update is taken to change what it sets.
    fn states<'e: 'a>(&self, estimator: &Estimator<'e>) -> (Subject<'a>, Subject<'a>) {
        let mut before = Subject::new(estimator.census, self.entity);
        self.conditions.iter().for_each(|condition| before.assume(condition));
        let mut after = before.clone();
        for Assignment { field: name, value } in self.assignments {
            let Some(field) = self.entity.field(name) else { continue };
            let pin = match value {
                Assigned::Operand(Operand::Constant(value)) => {
                    if before.pin(name).is_none() {
                        before.set(name, Some(Pin::Not(value.clone())));
                    }
                    Some(Pin::Among(vec![value.clone()]))
                }
                Assigned::Removed => {
                    before.set(name, before.pin(name).cloned().or(Some(Pin::Present)));
                    Some(Pin::Absent)
                }
                _ if field.clock && !(field.optional && self.verb != Verb::Update) => {
                    Some(Pin::Now)
                }
                _ if self.verb == Verb::Insert && is_identity(self.entity, field) => {
                    Some(Pin::Even)
                }
                _ => (self.verb == Verb::Update && field.optional).then_some(Pin::Present),
            };
            after.set(name, pin);
        }
        for subject in [&mut before, &mut after] {
            estimator.hot.inspect(|field| subject.heat(field));
        }
        (before, after)
    }

    /// Whether it changes one of the attributes that `among` picks.
    fn changes(&self, among: impl Fn(&str) -> bool) -> bool {
        self.entity.attributes().filter(|name| among(name)).any(|name| {
            let fields = self.entity.fields_behind(name);
            self.assignments.iter().any(|assignment| fields.contains(&assignment.field))
        })
    }
}

fn projects(index: Access<'_>, attribute: &str) -> bool {
    index.index.is_some_and(|it| index.table.definition.projects(it, attribute))
}

/// Divides a touch among the ways in which the subject is keyed.
fn place(touch: Touch, subject: &Subject<'_>, access: Access<'_>, touches: &mut Vec<Touch>) {
    for layout in subject.layouts(access) {
        let role =
            if let Role::Call(_) = touch.role { Role::Call(layout.chance) } else { touch.role };
        let share = Touch { role, units: touch.units * layout.chance, ..touch.clone() };
        touches.push(share.at(&layout, access, Spread::of_items(&layout, access)));
    }
}
