//! `expired-items`

use crate::check::examine::Examined;
use crate::check::finding::Check;
use crate::check::{Context, Finding, Rule, rewrite};
use crate::design::Severity;
use crate::dynamo::syntax::quote_name;

pub static RULE: Rule = Rule {
    name: "expired-items",
    severity: Severity::Warning,
    summary: "A read of an entity that expires does not look at the TTL attribute.",
    explanation: "TTL deletes in the background, typically within two days. Until then an expired item is returned \
        like any other: an expired session still logs in.",
    remedy: "Add `AND expiresAt > :now` to the intent. If TTL only clears out old data, accept the finding.",
    check: Check::Pattern(check),
    propose: rewrite::none,
};

fn check(_: &Context<'_>, examined: &Examined) -> Vec<Finding> {
    let pattern = examined.pattern();
    let mut targets =
        pattern.intents.iter().filter(|_| pattern.is_read()).flat_map(|intent| &intent.targets);
    let finding = targets.find_map(|target| {
        let fields = target.entity.fields_behind(target.entity.table.ttl.as_ref()?);
        let is_tested = target.conditions.iter().flat_map(|condition| condition.fields()).any(|field| fields.contains(&field));
        let field = fields.first().filter(|_| !is_tested)?;
        let message = format!("an expired `{}` stays readable until TTL deletes it, and this read does not test `{field}`", target.entity.name);
        Some(RULE.on_pattern(pattern, message).hint(format!("Add `{} > :now` to the intent.", quote_name(field))))
    });
    Vec::from_iter(finding)
}
