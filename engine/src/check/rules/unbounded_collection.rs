//! `unbounded-collection`

use crate::check::finding::Check;
use crate::check::{Checked, Context, Finding, Rule, rewrite};
use crate::design::Severity;
use crate::load::figures;
use crate::load::steady::{Unbounded, unbounded_collections};

pub static RULE: Rule = Rule {
    name: "unbounded-collection",
    severity: Severity::Warning,
    summary: "An item collection is too large to read whole, or for a table with a local index.",
    explanation: "A Query with no `LIMIT` and no range reads all of a collection, a page of 1 MB at a time, and gets \
        slower and dearer as it grows. In a table with a local index, DynamoDB refuses writes to a collection of \
        10 GB. Sizes come from `count`, `distinct`, `skew` and the rates of inserts; without them nothing is reported.",
    remedy: "Give the read a `LIMIT` or a range. Bound the collection with a period in its key, as in \
        `{device}#{month(at)}`, or with a TTL, or make the index global.",
    check: Check::Design(check),
    propose: rewrite::none,
};

fn check(context: &Context<'_>, patterns: &[Checked]) -> Vec<Finding> {
    let plans = patterns.iter().filter_map(|checked| checked.plan.as_ref());
    let findings = unbounded_collections(context.schema, plans).into_iter().map(|found| match found {
        Unbounded::Read { pattern, bytes } => {
            let (name, size) = (&pattern.name, figures::bytes(bytes));
            RULE.on_pattern(&pattern, format!("`{name}` has no limit, and reads about {size} under one key"))
        }
        Unbounded::Local { entity, key, bytes, already } => {
            let (size, when) = (figures::bytes(bytes), if already { "" } else { " within a year" });
            let message = format!(
                "the `{}` items under `{key}` come to about {size}{when}, and a local index allows 10 GB",
                entity.name
            );
            RULE.on_entity(&entity, message)
        }
    });
    findings.collect()
}
