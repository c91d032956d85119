//! `key-update`

use itertools::Itertools;

use crate::check::doubt::Doubt;
use crate::check::examine::Examined;
use crate::check::finding::Check;
use crate::check::fix::Proposal;
use crate::check::search::{Pool, database_of, fitted};
use crate::check::{Context, Counterexample, Finding, Role, Rule, rewrite};
use crate::design::{Segment, Severity, Template};
use crate::dynamo::syntax::{Action, Expr, Path, Verb};
use crate::dynamo::{Name, Request, Update};

pub static RULE: Rule = Rule {
    name: "key-update",
    severity: Severity::Error,
    summary: "An update sets a field that is part of the primary key.",
    explanation: "An item's primary key never changes. DynamoDB refuses to set a key attribute, and an update \
        addressed to the new key fails or, without a condition, creates a second item.",
    remedy: "Take the field out of the key and keep it as an attribute. Or delete and insert in one transaction.",
    check: Check::Pattern(check),
    propose,
};

fn check(context: &Context<'_>, examined: &Examined) -> Vec<Finding> {
    let pattern = examined.pattern();
    let updates = pattern.intents.iter().filter(|intent| intent.verb == Verb::Update);
    let in_intent = updates
        .flat_map(|intent| intent.targets.iter().map(move |target| (intent, &target.entity)))
        .find_map(|(intent, entity)| {
            let mut keys = entity.table.definition.key.attributes();
            keys.find_map(|key| {
                Some((
                    key.name.clone(),
                    entity
                        .fields_behind(&key.name)
                        .into_iter()
                        .find(|field| intent.assigns(field))?,
                ))
            })
        });
    let in_request = examined.doubts.iter().find_map(|doubt| {
        if let Doubt::KeyUpdate(attribute) = doubt { Some(attribute.clone()) } else { None }
    });
    let (attribute, message, field) = match (in_intent, in_request) {
        (Some((attribute, field)), _) => (
            attribute.clone(),
            format!("the update sets `{field}`, which is part of the primary key `{attribute}`"),
            Some(field),
        ),
        (None, Some(attribute)) => (
            attribute.clone(),
            format!("the request sets `{attribute}`, which is part of the primary key"),
            None,
        ),
        (None, None) => return Vec::new(),
    };
    let finding = RULE
        .on_pattern(pattern, format!("{message}, and DynamoDB cannot change an item's key"))
        .naming(field);
    vec![Finding { counterexample: refusal(context, examined, &attribute), ..finding }]
}

/// Tries to set the key attribute of a stored item.
fn refusal(context: &Context<'_>, examined: &Examined, attribute: &Name) -> Option<Counterexample> {
    let pool = Pool::new(examined.pattern().entities().map(|entity| &**entity), []);
    let record = fitted(context, examined.pattern(), &pool)?
        .records
        .into_iter()
        .find(|it| it.entity.table.primary().has_key(attribute))?;
    let table = record.entity.table.clone();
    let changed = pool
        .variants(&record, &record.entity.fields_behind(attribute))
        .next()
        .unwrap_or(record.clone())
        .item();
    let actions = vec![Action::Set(
        Path::new(attribute.clone()),
        Expr::literal(changed.get(attribute)?.clone()),
    )];
    let update = Request::Update(Update {
        table: table.name().clone(),
        key: table.definition.key_of(&record.item())?,
        actions,
        ..Update::default()
    });
    let error = database_of([], std::slice::from_ref(&record))?.execute(&update).err()?;
    let wanted = format!("{attribute} = {}", changed.get(attribute)?);
    Some(
        Counterexample::new(table.id, [(record, Role::Wrong)], vec![update])
            .outcome(wanted, format!("{}: {}", error.kind.name(), error.message)),
    )
}

fn propose(context: &Context<'_>, finding: &Finding) -> Vec<Proposal> {
    let entities = finding.entities.iter().filter_map(|id| context.entity(*id));
    let proposals = entities.cartesian_product(&finding.names).map(|(entity, field)| {
        let is_field =
            |segment: &Segment| matches!(segment, Segment::Hole(hole) if hole.name == *field);
        let edits = rewrite::templates(context, entity, |key, template| {
            let at = template
                .segments()
                .iter()
                .position(is_field)
                .filter(|_| entity.table.primary().has_key(&key.attribute))?;
            // The delimiter after the field goes with it.
            let (before, after) =
                (&template.segments()[..at], template.segments().get(at + 2..).unwrap_or_default());
            let left: Template = before.iter().chain(after).cloned().collect();
            Some(if left.segments().is_empty() {
                Template::literal(&rewrite::tag(entity))
            } else {
                left
            })
        });
        rewrite::proposal(format!("Take `{field}` out of the primary key"), edits)
    });
    proposals
        .chain(
            context
                .pattern(finding.subject)
                .and_then(|pattern| rewrite::replanned(context, pattern)),
        )
        .collect()
}
