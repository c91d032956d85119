//! `inconsistent-read`

use crate::check::examine::Examined;
use crate::check::finding::Check;
use crate::check::search::{Pool, database_of, fitted};
use crate::check::{Context, Counterexample, Finding, Role, Rule, rewrite};
use crate::design::{Edit, Place, Severity};
use crate::plan::{Cause, Method, Obstacle, Plan, invented_arguments};

pub static RULE: Rule = Rule {
    name: "inconsistent-read",
    severity: Severity::Error,
    summary: "A strongly consistent read is asked of a GSI.",
    explanation: "A GSI is filled in the background, a moment after each write, so DynamoDB refuses `ConsistentRead` \
        on one. Only the table and its LSIs have strong reads.",
    remedy: "Accept an eventually consistent read, or key the table or an LSI so that it serves the pattern.",
    check: Check::Pattern(check),
    propose: |context, finding| {
        let replanned = context
            .pattern(finding.subject)
            .and_then(|pattern| rewrite::replanned(context, pattern));
        replanned
            .into_iter()
            .chain([rewrite::proposal(
                "Accept an eventually consistent read",
                [Edit::unset(finding.subject, "consistent")],
            )])
            .collect()
    },
};

fn check(context: &Context<'_>, examined: &Examined) -> Vec<Finding> {
    let pattern = examined.pattern();
    let plan = match examined.plan.obstacle() {
        Some(Obstacle::NoKey(misses)) => misses
            .first()
            .filter(|miss| miss.cause == Cause::Inconsistent)
            .and_then(|miss| miss.read.clone())
            .map(|read| Plan { pattern: pattern.clone(), method: Method::Read(*read) }),
        _ => (pattern.consistent
            && pattern.requests.iter().any(|request| request.access().is_global()))
        .then(|| examined.plan.clone()),
    };
    let finding = plan.and_then(|plan| {
        let access = pattern
            .requests
            .iter()
            .map(|request| request.access())
            .find(|it| it.is_global())
            .or_else(|| context.schema.access(plan.access()?))?;
        let message = format!(
            "`{}` is a global index, and DynamoDB refuses a strongly consistent read of one",
            access.name()
        );
        Some(Finding {
            counterexample: refusal(context, &plan),
            ..RULE.on_pattern(pattern, message).at(Place::of(pattern.id).property("consistent"))
        })
    });
    Vec::from_iter(finding)
}

fn refusal(context: &Context<'_>, plan: &Plan) -> Option<Counterexample> {
    let trial = fitted(context, &plan.pattern, &Pool::new([], []))?;
    let arguments = if plan.pattern.intents.is_empty() {
        invented_arguments(&plan.pattern)
    } else {
        trial.arguments
    };
    let records = &trial.records[..trial.records.len().min(1)];
    let run = plan.run(&database_of(&context.schema.tables, records)?, &arguments).ok()?;
    let got = run.refusal.map(|refusal| format!("{}: {}", refusal.kind.name(), refusal.message))?;
    Some(
        Counterexample::new(
            plan.access()?,
            records.iter().map(|record| (record.clone(), Role::Missed)),
            run.requests,
        )
        .given(&arguments)
        .outcome("an answer", got),
    )
}
