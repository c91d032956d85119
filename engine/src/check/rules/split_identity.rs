//! `split-identity`

use std::sync::Arc;

use super::unproved;
use crate::check::finding::Check;
use crate::check::search::{Pool, database_of};
use crate::check::{Context, Contrast, Counterexample, Finding, Role, Rule, rewrite};
use crate::design::{Entity, Severity};
use crate::dynamo::syntax::Comparator;
use crate::dynamo::{Name, Put, Request};
use crate::keys::Formula;

pub static RULE: Rule = Rule {
    name: "split-identity",
    severity: Severity::Error,
    summary: "Values that mean the same give different primary keys.",
    explanation: "`Ann@example.com` and `ann@example.com` are one address under `ignore_case`, and `10:00-05:00` is \
        the instant `15:00Z`. DynamoDB compares bytes, so each spelling gets an item of its own: the thing is stored \
        twice, and a lookup finds it only when it is spelt as it was written.",
    remedy: "Write one spelling into the key: `{lower(email)}`, or the time in UTC.",
    check: Check::Entity(check),
    propose: |context, finding| {
        let fields = context.entity(finding.subject).into_iter().flat_map(|it| {
            finding.names.iter().filter_map(move |name| Some((it, it.field(name)?)))
        });
        fields.flat_map(|(entity, field)| rewrite::canonical(context, entity, field)).collect()
    },
};

fn check(context: &Context<'_>, entity: &Arc<Entity>) -> Vec<Finding> {
    let fields = entity.primary_key_fields();
    let suspects: Vec<Name> = fields
        .iter()
        .filter(|name| entity.field(name).is_some_and(|it| it.field_type.has_synonyms()))
        .cloned()
        .collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let one = context.prover().symbolic(entity, &[]);
    let same_meaning =
        Formula::all(fields.iter().map(|field| one.agrees_with(&one.other(), field)));
    let mut keys = entity.table.definition.key.attributes();
    let Some(split) = keys.find(|key| {
        !same_meaning.implies(&one.stands_to(Comparator::Eq, &one.other(), &key.name).sufficient)
    }) else {
        return Vec::new();
    };
    let doubt = || {
        unproved::of_entity(
            entity,
            format!(
                "it could not be shown that values that mean the same give one `{}`",
                split.name
            ),
        )
    };
    vec![
        refutation(context, entity, &split.name, &suspects)
            .unwrap_or_else(doubt)
            .at_attribute(entity, &split.name),
    ]
}

fn refutation(
    context: &Context<'_>,
    entity: &Arc<Entity>,
    attribute: &Name,
    suspects: &[Name],
) -> Option<Finding> {
    let (example, pool) = (context.example(entity)?, Pool::new([&**entity], []));
    let mut starts = std::iter::once(example.clone()).chain(pool.variants(&example, suspects));
    let pair = starts.find_map(|first| {
        let is_twin = |it: &crate::design::Record| {
            it.meanings(suspects) == first.meanings(suspects)
                && it.item().get(attribute) != first.item().get(attribute)
        };
        let second = pool.variants(&first, suspects).find(is_twin)?;
        Some([first, second]).filter(|pair| database_of([], pair).is_some())
    })?;
    let items = pair.each_ref().map(|record| record.item());
    let field =
        suspects.iter().find(|name| pair[0].fields.get(name) != pair[1].fields.get(name))?;
    let [first, second] = [pair[0].fields.get(field)?, pair[1].fields.get(field)?];
    let message = format!(
        "{first} and {second} are the same `{field}` but give different values of `{attribute}`, so one `{}` can be stored twice",
        entity.name
    );
    let puts = items.iter().map(|item| {
        Request::Put(Put {
            table: entity.table.name().clone(),
            item: item.clone(),
            ..Put::default()
        })
    });
    let shown = Counterexample::new(
        entity.table.id,
        pair.clone().map(|record| (record, Role::Written)),
        puts.collect(),
    );
    let contrast =
        Contrast::of_attribute(attribute, [("one", &items[0]), ("the other", &items[1])]);
    Some(
        RULE.on_entity(entity, message)
            .naming([field.clone()])
            .shown_by(shown.outcome("one item", "two items").contrasting(contrast)),
    )
}
