//! `read-before-write`

use itertools::Itertools;

use super::quoted;
use crate::check::examine::Examined;
use crate::check::finding::Check;
use crate::check::{Context, Finding, Rule, rewrite};
use crate::design::Severity;
use crate::plan::Method;

pub static RULE: Rule = Rule {
    name: "read-before-write",
    severity: Severity::Warning,
    summary: "A write has to read its item first.",
    explanation: "DynamoDB cannot join strings. To rewrite the key `{stage}#{created}` the caller must know `created`, \
        and if the intent does not give it, it has to be read. That adds a round trip and a strong read, and the write \
        must be retried when another gets in between.",
    remedy: "Pass the field in the `WHERE` clause, take it out of the key, or index the fields themselves with a \
        multi-attribute key. A field with `ignore_case` is always read, since the `WHERE` does not give its spelling.",
    check: Check::Pattern(check),
    propose: rewrite::none,
};

fn check(_: &Context<'_>, examined: &Examined) -> Vec<Finding> {
    let Method::Steps(steps) = &examined.plan.method else { return Vec::new() };
    let reading =
        steps.iter().filter(|step| !step.reads_first.is_empty() && !examined.pattern().is_read());
    let findings = reading.map(|step| {
        let keys = step.rekeys.iter().map(|rekey| &rekey.attribute).collect_vec();
        let purpose = if keys.is_empty() {
            "check its condition".into()
        } else {
            format!("rewrite {}", quoted(keys))
        };
        RULE.on_pattern(
            examined.pattern(),
            format!("the write must first read {} to {purpose}", quoted(&step.reads_first)),
        )
    });
    findings.collect()
}
