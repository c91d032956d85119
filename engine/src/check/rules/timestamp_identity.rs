//! `timestamp-identity`

use std::sync::Arc;

use crate::check::finding::Check;
use crate::check::{Context, Finding, Rule, rewrite};
use crate::design::field::FieldType;
use crate::design::{Entity, Field, Severity};

pub static RULE: Rule = Rule {
    name: "timestamp-identity",
    severity: Severity::Warning,
    summary: "Only an instant tells two records apart.",
    explanation: "Proofs take identities to be unique. An identity that ends in a time claims that two things never \
        happen in the same instant. When they do, the second replaces the first. Finer precision only makes that rarer.",
    remedy: "Add an id to the identity and the key. If there is one record for each instant by design, like a total \
        for each second, accept the finding.",
    check: Check::Entity(check),
    propose: rewrite::none,
};

fn check(_: &Context<'_>, entity: &Arc<Entity>) -> Vec<Finding> {
    let fields = || entity.identity.iter().filter_map(|name| entity.field(name));
    let in_partition: Vec<_> = entity
        .table
        .definition
        .key
        .partition
        .iter()
        .flat_map(|key| entity.fields_behind(&key.name))
        .collect();
    // An id of the record's own, wherever it stands, tells it from the others in its collection.
    let is_own_id = |field: &Field| {
        field.reference.is_none()
            && !in_partition.contains(&field.name)
            && matches!(field.field_type, FieldType::Text(_))
    };
    let last = fields()
        .next_back()
        .filter(|field| matches!(field.field_type, FieldType::Timestamp(_) | FieldType::Epoch(_)));
    let finding = last.filter(|_| !fields().any(is_own_id)).map(|field| {
        RULE.on_entity(entity, format!("two `{}` records with the same `{}` count as one, so the second replaces the first", entity.name, field.name))
    });
    Vec::from_iter(finding)
}
