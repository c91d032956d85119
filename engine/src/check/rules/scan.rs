//! `scan`

use crate::check::examine::Examined;
use crate::check::finding::Check;
use crate::check::{Context, Finding, Rule, rewrite};
use crate::design::Severity;
use crate::plan::Operation;

pub static RULE: Rule = Rule {
    name: "scan",
    severity: Severity::Warning,
    summary: "A written request is a Scan.",
    explanation: "A `SELECT` that does not fix the partition key reads every item of the table or index, and pays for \
        them all, whatever its filter keeps. That suits an export or a small sparse index, and little else.",
    remedy: "Fix the partition key with `=` or `IN`. If the Scan is meant, accept it with `allow = [\"scan\"]`.",
    check: Check::Pattern(check),
    propose: |context, finding| {
        Vec::from_iter(
            context.pattern(finding.subject).and_then(|it| rewrite::replanned(context, it)),
        )
    },
};

fn check(_: &Context<'_>, examined: &Examined) -> Vec<Finding> {
    let pattern = examined.pattern();
    let scanned = pattern
        .requests
        .first()
        .filter(|_| examined.plan.operation() == Operation::Scan)
        .map(|request| request.access());
    Vec::from_iter(scanned.map(|access| {
        let partition = super::quoted(access.key().partition.iter().map(|key| &key.name));
        RULE.on_pattern(
            pattern,
            format!("the request does not fix {partition}, so it scans all of `{}`", access.name()),
        )
    }))
}
