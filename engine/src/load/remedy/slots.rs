//! A counter split into slots: writers add to any one, and readers add them all up.

use std::sync::Arc;

use itertools::Itertools;

use super::shards::rewritten;
use super::{Change, RemedyKind};
use crate::design::{
    Assigned, Data, Edit, Entity, Expectation, Hole, Ids, Intent, KeyRule, Kind, Part, Pattern,
    Template,
};
use crate::dynamo::syntax::{Verb, parse_statement, quote_name};
use crate::dynamo::{KeyType, Name};
use crate::load::Model;

/// The most values that a read fans out over.
pub const MOST: u32 = 100;

pub struct Slots<'a> {
    model: &'a Model,
    entity: &'a Arc<Entity>,
    key: &'a KeyRule,
    field: Name,
}

impl<'a> Slots<'a> {
    /// `None` unless the entity holds nothing but counters, which are only ever added to.
    pub fn new(model: &'a Model, entity: &'a Arc<Entity>) -> Option<Self> {
        let partition = entity.table.definition.key.partition.first()?;
        let key = entity.key(&partition.name).filter(|rule| rule.key_type == KeyType::S)?;
        let field = model.design.free_name(entity.id, Kind::Field, "slot");
        let slots = Self { model, entity, key, field };

        let keyed = entity.primary_key_fields();
        let mut values = entity.fields.iter().filter(|field| !keyed.contains(&field.name));
        let adds = |intent: &Intent| match intent.verb {
            Verb::Update => {
                intent.assignments.iter().all(|it| matches!(it.value, Assigned::Computed(_)))
            }
            _ => true,
        };
        // A condition on a counter would test one slot instead of the sum.
        let by_key = |intent: &Intent| {
            let conditions = intent
                .targets
                .iter()
                .filter(|it| it.entity.id == entity.id)
                .flat_map(|it| &it.conditions);
            conditions.flat_map(|it| it.fields()).all(|field| keyed.contains(&field))
        };
        let mechanical = slots.patterns().all(|pattern| {
            let mut own = pattern.intents.iter().filter(|intent| slots.concerns(intent));
            pattern.requests.is_empty()
                && !matches!(pattern.expect, Some(Expectation::Identities(_)))
                && own.all(|intent| adds(intent) && by_key(intent))
        });
        let unindexed = entity.table.accesses().skip(1).all(|index| !entity.enters(index));
        (values.all(|field| field.field_type.is_number()) && mechanical && unindexed)
            .then_some(slots)
    }

    pub(super) fn change(&self, count: u32, ids: &mut Ids) -> Change {
        let (entity, design) = (self.entity, &self.model.design);
        let slotted = |template: &Template| {
            let mut template = template.clone();
            template.push_literal("#");
            template.push_hole(Hole::plain(self.field.clone()));
            template
        };
        let field = Part::new(Kind::Field, entity.id, self.field.clone());
        let identity = entity.identity.iter().chain([&self.field]).map(|name| &**name);
        let mut edits = vec![
            Edit::add(ids.next_id(), field.with("type", "int").with("max", i64::from(count) - 1)),
            Edit::set(entity.id, "identity", Data::list(identity)),
            rewritten(self.key, slotted),
        ];
        let records = entity.count.and_then(|it| i64::try_from(it.checked_mul(count.into())?).ok());
        edits.extend(records.map(|records| Edit::set(entity.id, "count", records)));
        edits.extend(
            design
                .children(entity.id, Kind::Record)
                .map(|(id, _)| Edit::set(id, self.field.clone(), 0)),
        );
        edits.extend(
            self.patterns().filter(|it| !it.is_read()).flat_map(|it| self.choosing(it)).flatten(),
        );
        let template = self.key.variants.iter().map(|it| slotted(&it.template)).join(", ");
        Change {
            kind: RemedyKind::Slots,
            title: format!("Split each `{}` into {count} slots", entity.name),
            action: format!("Keep {count} slots"),
            spelling: format!(
                "entity.{}.keys.{} = {}",
                entity.name,
                self.key.attribute,
                Data::from(template)
            ),
            caveat: Some(format!(
                "Writers pick `{}` at random and readers add the slots up. Every slot must be created, and deleted.",
                self.field
            )),
            edits,
        }
    }

    fn patterns(&self) -> impl Iterator<Item = &Arc<Pattern>> {
        self.model.schema.patterns.iter().filter(|it| it.intents.iter().any(|it| self.concerns(it)))
    }

    fn concerns(&self, intent: &Intent) -> bool {
        intent.targets.iter().any(|target| target.entity.id == self.entity.id)
    }

    /// Makes a writing pattern take the slot as a parameter.
    fn choosing(&self, pattern: &Pattern) -> Option<[Edit; 2]> {
        let part = self.model.design.part(pattern.id)?;
        let stated = part.get("intent")?;
        let texts = stated.as_list().unwrap_or(std::slice::from_ref(stated));
        let texts = texts.iter().zip(&pattern.intents).map(|(text, intent)| {
            let mut text = text.as_text()?.to_owned();
            if self.concerns(intent) && !matches!(intent.verb, Verb::Insert | Verb::Upsert) {
                let end = parse_statement(&text).ok()?.condition?.span.end;
                let (before, after) = text.split_at_checked(end)?;
                text = format!("{before} AND {} = :{}{after}", quote_name(&self.field), self.field);
            }
            Some(Data::from(text))
        });
        let texts = texts.collect::<Option<Vec<_>>>()?.into_iter();
        let example = part.get("example").and_then(Data::as_table).unwrap_or_default();
        let example = example.iter().cloned().chain([(self.field.clone(), 0.into())]);
        Some([
            Edit::set(pattern.id, "intent", texts.exactly_one().unwrap_or_else(Data::list)),
            Edit::set(pattern.id, "example", Data::table(example)),
        ])
    }
}
