//! `extra-items`

use super::deciding;
use crate::check::examine::Examined;
use crate::check::finding::Check;
use crate::check::search::{Failure, Fault};
use crate::check::{Context, Finding, Role, Rule, rewrite};
use crate::design::Severity;
use crate::dynamo::syntax::{Comparator, ExprKind};
use crate::plan::Plan;

pub static RULE: Rule = Rule {
    name: "extra-items",
    severity: Severity::Error,
    summary: "A request returns or changes items that its intent does not mean.",
    explanation: "A key condition sees text, not fields or entities. `begins_with(SK, 'user')` also matches \
        `username#a`. Two entities whose index keys can be equal come back together. A range over `{a}#{b}` is \
        decided by `a`, and lets any `b` through. The application then shows, or overwrites, what is not its own.",
    remedy: "Close a prefix with its delimiter, give each entity a prefix of its own, and filter on later key parts.",
    check: Check::Pattern(check),
    propose: rewrite::for_read,
};

fn check(_: &Context<'_>, examined: &Examined) -> Vec<Finding> {
    Vec::from_iter(
        examined.failure(Fault::Extra).and_then(|failure| finding(&examined.plan, failure)),
    )
}

pub(super) fn finding(plan: &Plan, failure: &Failure) -> Option<Finding> {
    let (record, pattern) = (failure.culprits.first()?, &plan.pattern);
    if !pattern.is_read() {
        let message = format!(
            "the request changes the table at {record}, which the intent does not do for these arguments"
        );
        return Some(
            RULE.on_pattern(pattern, message).shown_by(deciding::of_write(plan, failure).0),
        );
    }
    let target = pattern
        .intents
        .iter()
        .flat_map(|intent| &intent.targets)
        .find(|target| target.entity.id == record.entity.id);
    let unmet = target.and_then(|target| {
        target
            .conditions
            .iter()
            .find(|it| !it.holds(&record.entity, &record.fields, &failure.trial.arguments))
    });
    let although = match unmet {
        Some(condition) => format!("although it fails `{condition}`"),
        None => format!(
            "although only {} is wanted",
            super::quoted(pattern.entities().map(|entity| &entity.name))
        ),
    };
    let item = record.item();
    let concerns = |attribute: &str| {
        unmet.is_none_or(|it| {
            record.entity.fields_behind(attribute).iter().any(|field| it.fields().contains(field))
        })
    };
    let decider = deciding::tests_on(failure, &item)
        .into_iter()
        .rfind(|decider| concerns(&decider.attribute));
    let because = decider.as_ref().and_then(|decider| {
        let (name, (label, operand)) = (&decider.attribute, decider.operand(&item)?);
        Some(match decider.test.kind {
            ExprKind::Call(..) => {
                format!(": its `{name}` {} begins with the {label}, {operand}", item.get(name)?)
            }
            ExprKind::Compare(Comparator::Eq, ..) => format!(": its `{name}` is also {operand}"),
            _ => format!(": its `{name}` {} is within the range", item.get(name)?),
        })
    });
    let contrast = decider
        .and_then(|decider| decider.contrast(&item))
        .filter(|contrast| contrast.texts[0].1 != contrast.texts[1].1);
    let message = format!("{record} is returned {although}{}", because.unwrap_or_default());
    Some(
        RULE.on_pattern(pattern, message)
            .shown_by(deciding::of_read(plan, failure, Role::Extra).contrasting(contrast)),
    )
}
