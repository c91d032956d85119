//! Rules, and what they find.

use super::examine::Examined;
use super::fix::Proposal;
use super::{Checked, Context, Counterexample, RULES, rule};
use crate::design::{
    Data, Design, Diagnostic, Edit, Entity, Id, Kind, Pattern, Place, Schema, Severity,
};
use crate::dynamo::Name;

/// One kind of mistake. Its file also holds its check and its fixes.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    /// One sentence.
    pub summary: &'static str,
    /// Why it matters, with an example. Code stands between backticks.
    pub explanation: &'static str,
    pub remedy: &'static str,
    pub(super) check: Check,
    pub(super) propose: fn(&Context<'_>, &Finding) -> Vec<Proposal>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Check {
    Entity(fn(&Context<'_>, &std::sync::Arc<Entity>) -> Vec<Finding>),
    Pattern(fn(&Context<'_>, &Examined) -> Vec<Finding>),
    Design(fn(&Context<'_>, &[Checked]) -> Vec<Finding>),
    /// Reported by whichever other check gets stuck.
    Elsewhere,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static Rule,
    /// The entity, pattern, table or index that it is about.
    pub subject: Id,
    pub place: Place,
    pub message: String,
    pub hint: Option<String>,
    pub counterexample: Option<Counterexample>,
    /// Whether an `allow` accepts it.
    pub allowed: bool,
    /// The entities that take part.
    pub entities: Vec<Id>,
    /// The attributes or fields at fault.
    pub(super) names: Vec<Name>,
    /// Whether records of `entities` may be lost or refused, so that no pattern on them is proved.
    pub(super) undermines: bool,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Rule {
    pub(super) fn on(&'static self, subject: Id, message: impl Into<String>) -> Finding {
        let (place, message) = (Place::of(subject).name(), message.into());
        let (hint, counterexample, entities, names) = Default::default();
        Finding {
            rule: self,
            subject,
            place,
            message,
            hint,
            counterexample,
            allowed: false,
            entities,
            names,
            undermines: false,
        }
    }

    pub(super) fn on_entity(&'static self, entity: &Entity, message: impl Into<String>) -> Finding {
        Finding { entities: vec![entity.id], ..self.on(entity.id, message) }
    }

    /// Points at the written request if there is one, or else at the intent.
    pub(super) fn on_pattern(
        &'static self,
        pattern: &Pattern,
        message: impl Into<String>,
    ) -> Finding {
        let statement = pattern
            .requests
            .iter()
            .map(|it| &it.place)
            .chain(pattern.intents.iter().map(|it| &it.place))
            .next();
        let finding = Finding {
            entities: pattern.entities().map(|entity| entity.id).collect(),
            ..self.on(pattern.id, message)
        };
        Finding { place: statement.unwrap_or(&finding.place).clone(), ..finding }
    }
}

impl Finding {
    /// The edit that accepts this finding, if an entity or pattern can hold the `allow`.
    pub fn acceptance(&self, design: &Design) -> Option<Edit> {
        let mut holders = std::iter::once(self.subject).chain(self.entities.iter().copied());
        let (id, part) = holders.find_map(|id| {
            Some((
                id,
                design.part(id).filter(|it| matches!(it.kind, Kind::Entity | Kind::Pattern))?,
            ))
        })?;
        let listed = part
            .get("allow")
            .map_or(Vec::new(), |data| data.as_list().map_or(vec![data.clone()], <[_]>::to_vec));
        Some(Edit::set(id, "allow", Data::list(listed.into_iter().chain([self.rule.name.into()]))))
    }

    pub fn to_diagnostic(&self) -> Diagnostic {
        Diagnostic {
            severity: self.rule.severity,
            message: self.message.clone(),
            hint: self.hint.clone(),
            place: self.place.clone(),
        }
    }

    pub(super) fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// Points at the template or field that gives an entity's items `attribute`.
    pub(super) fn at_attribute(self, entity: &Entity, attribute: &Name) -> Self {
        let template = entity
            .key(attribute)
            .and_then(|key| key.variants.first())
            .map(|variant| variant.place.clone());
        let place = template.or_else(|| Some(Place::of(entity.field(attribute)?.id)));
        Self { place: place.unwrap_or_else(|| self.place.clone()), ..self }
    }

    pub(super) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(super) fn shown_by(self, counterexample: Counterexample) -> Self {
        Self { counterexample: Some(counterexample), ..self }
    }

    pub(super) fn naming(self, names: impl IntoIterator<Item = Name>) -> Self {
        Self { names: names.into_iter().collect(), ..self }
    }

    pub(super) fn undermining(self, entities: impl IntoIterator<Item = Id>) -> Self {
        Self { undermines: true, entities: entities.into_iter().collect(), ..self }
    }
}

pub(super) fn unknown_allowances(schema: &Schema) -> Vec<Diagnostic> {
    let lists = schema
        .entities
        .iter()
        .map(|it| (it.id, &it.allow))
        .chain(schema.patterns.iter().map(|it| (it.id, &it.allow)));
    let unknown = lists.flat_map(|(id, names)| {
        names.iter().enumerate().filter(|(_, name)| rule(name).is_none()).map(move |(at, name)| {
            Diagnostic::error(
                Place::of(id).property("allow").index(at),
                format!("there is no rule `{name}`"),
            )
            .suggesting(name, RULES.iter().map(|rule| rule.name))
        })
    });
    unknown.collect()
}
