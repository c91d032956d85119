//! `missing-items`

use super::deciding::{self, Decider};
use crate::check::examine::Examined;
use crate::check::finding::Check;
use crate::check::search::{Failure, Fault};
use crate::check::{Context, Finding, Role, Rule, rewrite};
use crate::design::Severity;
use crate::dynamo::Item;
use crate::dynamo::syntax::{Comparator, ExprKind};
use crate::plan::Plan;

pub static RULE: Rule = Rule {
    name: "missing-items",
    severity: Severity::Error,
    summary: "A request leaves out items that its intent wants, or a write does not store them.",
    explanation: "Keys compare as whole strings, byte by byte. With the sort key `{issuedOn}#{invoiceId}`, the key \
        `2026-03-31#i1` sorts above the bound `2026-03-31`, so `BETWEEN '{from}' AND '{to}'` drops the last day. An \
        item is also missed when it lacks a key of the index that is read. DynamoDB reports no error: the answer is \
        just short.",
    remedy: "End the range with the character after the delimiter, as in `'{to}$'`, or take the planner's request.",
    check: Check::Pattern(check),
    propose: rewrite::for_read,
};

fn check(_: &Context<'_>, examined: &Examined) -> Vec<Finding> {
    Vec::from_iter(
        examined.failure(Fault::Missing).and_then(|failure| finding(&examined.plan, failure)),
    )
}

pub(super) fn finding(plan: &Plan, failure: &Failure) -> Option<Finding> {
    let record = failure.culprits.first()?;
    let refusal = failure
        .run
        .refusal
        .as_ref()
        .map(|error| format!("DynamoDB refuses the request: {}", error.message));
    if !plan.pattern.is_read() {
        let (shown, attribute) = deciding::of_write(plan, failure);
        let cause = refusal
            .or(attribute.map(|name| format!("its `{name}` differs")))
            .unwrap_or_else(|| "no item has its key".into());
        return Some(
            RULE.on_pattern(
                &plan.pattern,
                format!("{record} is not stored as the intent says: {cause}"),
            )
            .shown_by(shown),
        );
    }
    let (item, shown) = (record.item(), deciding::of_read(plan, failure, Role::Missed));
    let access = record.entity.table.accesses().find(|access| access.id == shown.access);
    let unindexed = access.and_then(|access| {
        let absent = access.key().attributes().find(|key| item.get(&key.name).is_none())?;
        Some(format!("it has no `{}`, so it is not in `{}`", absent.name, access.name()))
    });
    let failed =
        deciding::tests_on(failure, &item).into_iter().find(|decider| !decider.holds(&item));
    let contrast =
        failed.as_ref().filter(|_| refusal.is_none()).and_then(|decider| decider.contrast(&item));
    let otherwise = if access.is_some() {
        "the request's own `LIMIT` cuts it off"
    } else {
        "the request reads another table"
    };
    let cause = refusal
        .or(unindexed)
        .or(failed.map(|decider| why_it_fails(&decider, &item)))
        .unwrap_or_else(|| otherwise.into());
    Some(
        RULE.on_pattern(&plan.pattern, format!("{record} is wanted but not returned: {cause}"))
            .shown_by(shown.contrasting(contrast)),
    )
}

fn why_it_fails(decider: &Decider, item: &Item) -> String {
    let name = &decider.attribute;
    let (Some(own), Some((label, operand))) = (item.get(name), decider.operand(item)) else {
        return format!("it fails the test `{}`", decider.test);
    };
    let relation = match &decider.test.kind {
        ExprKind::Call(..) => "does not begin with",
        ExprKind::Compare(Comparator::Eq, ..) => "is not",
        _ if own.type_name() != operand.type_name() => "is of another type than",
        _ => {
            ["sorts below", "equals", "sorts above"][(own.cmp(operand) as isize + 1).unsigned_abs()]
        }
    };
    format!("its `{name}` {own} {relation} the {label}, {operand}")
}
