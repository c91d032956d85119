//! `unused-index`

use std::collections::HashSet;

use crate::check::finding::Check;
use crate::check::{Checked, Context, Finding, Rule, rewrite};
use crate::design::{Edit, Severity};

pub static RULE: Rule = Rule {
    name: "unused-index",
    severity: Severity::Warning,
    summary: "No access pattern reads an index.",
    explanation: "An index costs a write for every change to an entry, and storage for each, whether or not it is \
        read. A GSI that cannot keep up also throttles writes to its table.",
    remedy: "Add the pattern that it is for, or remove the index.",
    check: Check::Design(check),
    propose: |context, finding| {
        let Some(index) = context.schema.access(finding.subject) else { return Vec::new() };
        let is_only_here = |attribute: &str| {
            index.table.accesses().all(|other| other.has_key(attribute) == (other.id == index.id))
        };
        let keys = context
            .schema
            .entities_of(index.table.id)
            .flat_map(|entity| &entity.keys)
            .filter(|key| is_only_here(&key.attribute));
        vec![rewrite::proposal(
            format!("Remove `{}` and its keys", index.name()),
            keys.map(|key| key.id).chain([index.id]).map(Edit::remove),
        )]
    },
};

fn check(context: &Context<'_>, patterns: &[Checked]) -> Vec<Finding> {
    // An index may be waiting for a pattern that is not written yet, or that it only just fails to serve.
    if patterns.is_empty()
        || patterns
            .iter()
            .any(|checked| checked.plan.as_ref().is_none_or(|plan| plan.obstacle().is_some()))
    {
        return Vec::new();
    }
    let written = patterns
        .iter()
        .flat_map(|checked| &checked.pattern.requests)
        .map(|request| request.access().id);
    let used: HashSet<_> = patterns
        .iter()
        .filter_map(|checked| checked.plan.as_ref()?.access())
        .chain(written)
        .collect();
    let unused = context
        .schema
        .tables
        .iter()
        .flat_map(|table| table.accesses().skip(1))
        .filter(|index| !used.contains(&index.id));
    let findings = unused.map(|index| {
        let entities = context
            .schema
            .entities_of(index.table.id)
            .filter(|entity| entity.enters(index))
            .map(|entity| entity.id)
            .collect();
        Finding {
            entities,
            ..RULE.on(
                index.id,
                format!(
                    "no pattern reads `{}`, and every write to its entries is still paid for",
                    index.name()
                ),
            )
        }
    });
    findings.collect()
}
