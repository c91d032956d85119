//! `stale-copy`

use itertools::Itertools;

use crate::check::examine::Examined;
use crate::check::finding::Check;
use crate::check::{Context, Finding, Rule, rewrite};
use crate::design::{Entity, Field, Pattern, Severity};
use crate::dynamo::syntax::Verb;

/// The longest chain of `after` that is followed.
const MAX_CHAIN: usize = 100;

pub static RULE: Rule = Rule {
    name: "stale-copy",
    severity: Severity::Warning,
    summary: "An update changes a field that other entities copy, and nothing changes the copies.",
    explanation: "With no joins, a design copies values: an order carries `Customer.name` so that one read shows it. \
        When the customer is renamed, each copy keeps the old name until something rewrites it.",
    remedy: "Write the copies in the same transaction, or in a pattern that runs `after` this one. If a copy should \
        keep its old value, like the price on an order, accept the finding.",
    check: Check::Pattern(check),
    propose: rewrite::none,
};

fn check(context: &Context<'_>, examined: &Examined) -> Vec<Finding> {
    let pattern = examined.pattern();
    let follows = |other: &Pattern| {
        std::iter::successors(Some(other), |it| context.pattern(it.after?).map(|it| &**it))
            .take(MAX_CHAIN)
            .any(|it| it.id == pattern.id)
    };
    let is_rewritten = |entity: &Entity, copy: &Field| {
        let intents = context
            .patterns_on(entity.id)
            .iter()
            .filter(|other| follows(other))
            .flat_map(|other| &other.intents);
        intents
            .filter(|intent| intent.targets.iter().any(|target| target.entity.id == entity.id))
            .any(|intent| intent.assigns(&copy.name))
    };
    let updates = pattern.intents.iter().filter(|intent| intent.verb == Verb::Update);
    let changed =
        updates.flat_map(|intent| intent.targets.iter().cartesian_product(&intent.assignments));
    let findings = changed.filter_map(|(target, assignment)| {
        let copies = context
            .copies_of(&target.entity.name, &assignment.field)
            .iter()
            .filter(|(entity, copy)| !is_rewritten(entity, copy));
        let stale =
            copies.map(|(entity, copy)| format!("`{}.{}`", entity.name, copy.name)).join(", ");
        let message = format!(
            "the update changes `{}.{}`, and nothing changes its copy in {stale}",
            target.entity.name, assignment.field
        );
        (!stale.is_empty()).then(|| RULE.on_pattern(pattern, message))
    });
    findings.collect()
}
