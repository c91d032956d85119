//! `wrong-order`

use super::deciding;
use crate::check::examine::Examined;
use crate::check::finding::Check;
use crate::check::fix::Proposal;
use crate::check::search::{Failure, Fault};
use crate::check::{Context, Contrast, Finding, Role, Rule, rewrite};
use crate::design::{Segment, Severity, Template};
use crate::dynamo::KeyType;
use crate::plan::{Operation, Plan};

/// The unit separator, which sorts below every character that people type.
const LOW_DELIMITER: char = '\u{1f}';

pub static RULE: Rule = Rule {
    name: "wrong-order",
    severity: Severity::Error,
    summary: "A request returns items in another order than its intent asks for.",
    explanation: "A string key sorts by its UTF-8 bytes. So `10` comes before `9`, `-0001` before `-0002`, \
        `10:00:00.25Z` before `10:00:00Z`, and `Ann Lee#` before `Ann#`. With a `LIMIT` the wrong items come back: \
        the \"latest\" version stays 9 for ever.",
    remedy: "Pad numbers and keep them from being negative, write times in UTC with a fixed precision, and use a \
        delimiter that sorts below every character of the values.",
    check: Check::Pattern(check),
    propose,
};

fn check(_: &Context<'_>, examined: &Examined) -> Vec<Finding> {
    Vec::from_iter(
        examined.failure(Fault::Order).and_then(|failure| finding(&examined.plan, failure)),
    )
}

pub(super) fn finding(plan: &Plan, failure: &Failure) -> Option<Finding> {
    let [first, second] = &failure.culprits[..] else { return None };
    let by = &plan
        .pattern
        .intents
        .first()?
        .order
        .iter()
        .find(|order| first.meaning(&order.by) != second.meaning(&order.by))?
        .by;
    let (items, shown) =
        ([first.item(), second.item()], deciding::of_read(plan, failure, Role::OutOfOrder));
    let access = first.entity.table.accesses().find(|access| access.id == shown.access)?;
    let sort_key =
        access.key().sort.iter().find(|key| items[0].get(&key.name) != items[1].get(&key.name));
    let cause = match sort_key.filter(|_| plan.operation() != Operation::Scan) {
        Some(key) => {
            let direction = if items[0].get(&key.name) < items[1].get(&key.name) {
                "ascending"
            } else {
                "descending"
            };
            let bytes = if key.key_type == KeyType::N { "" } else { ", byte by byte" };
            format!("that is the {direction} order of `{}`{bytes}", key.name)
        }
        None => "no sort key decides between them".into(),
    };
    let [early, late] = [first, second]
        .map(|record| record.entity.value_of(by, &record.fields).map(|(_, value)| value));
    let message = format!(
        "the item whose `{by}` is {} is returned before the one with {}: {cause}",
        early?, late?
    );
    let contrast = sort_key.and_then(|key| {
        Contrast::of_attribute(&key.name, [("first", &items[0]), ("second", &items[1])])
    });
    Some(
        RULE.on_pattern(&plan.pattern, message)
            .naming([by.name.clone()])
            .shown_by(shown.contrasting(contrast)),
    )
}

pub(super) fn propose(context: &Context<'_>, finding: &Finding) -> Vec<Proposal> {
    let mut proposals = rewrite::for_read(context, finding);
    for (entity, field) in itertools::iproduct!(
        finding.entities.iter().filter_map(|id| context.entity(*id)),
        &finding.names
    ) {
        let delimit = |template: &Template| {
            let mut after_field = false;
            let segments = template.segments().iter().map(|segment| {
                let follows_field = std::mem::replace(
                    &mut after_field,
                    matches!(segment, Segment::Hole(hole) if hole.name == *field),
                );
                match segment {
                    Segment::Literal(text) if follows_field => Segment::Literal(
                        [LOW_DELIMITER].into_iter().chain(text.chars().skip(1)).collect(),
                    ),
                    other => other.clone(),
                }
            });
            segments.collect()
        };
        let edits = rewrite::templates(context, entity, |_, template| Some(delimit(template)));
        proposals.push(rewrite::proposal(
            format!("Follow `{field}` with U+001F, which sorts below all its characters"),
            edits,
        ));
    }
    proposals
}
