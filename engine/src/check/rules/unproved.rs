//! `unproved`

use super::quoted;
use crate::check::doubt::Doubt;
use crate::check::finding::Check;
use crate::check::{Finding, Rule, rewrite};
use crate::design::{Entity, Pattern, Severity};
use crate::plan::Gap;

const HOW_TO_PROVE: &str = "Keys are provable when each hole is followed by a delimiter that its field cannot contain: \
    narrow the field with `excludes` or `regex`, or give it a fixed width.";

pub static RULE: Rule = Rule {
    name: "unproved",
    severity: Severity::Warning,
    summary: "Neither a proof nor a counterexample was found.",
    explanation: "Proofs reason about every key that the types allow, and counterexamples must fail on the engine. \
        Some designs fall between the two: holes with no delimiter between them, a very large regex, a request of an \
        unusual form. A search that found nothing is never called a proof.",
    remedy: HOW_TO_PROVE,
    check: Check::Elsewhere,
    propose: |context, finding| {
        Vec::from_iter(
            context.pattern(finding.subject).and_then(|it| rewrite::replanned(context, it)),
        )
    },
};

pub(super) fn of_entity(entity: &Entity, message: String) -> Finding {
    RULE.on_entity(entity, message).hint(HOW_TO_PROVE)
}

pub(in crate::check) fn of_pattern(pattern: &Pattern, doubt: &Doubt) -> Finding {
    let claim = match doubt {
        Doubt::Gap(Gap::Missing(entity)) => {
            format!("the request finds every wanted `{}`", entity.name)
        }
        Doubt::Gap(Gap::Extra(entity)) => {
            format!("the request leaves every unwanted `{}` alone", entity.name)
        }
        Doubt::Gap(Gap::Order) => "the sort key keeps the wanted order".into(),
        Doubt::Attribute(name) | Doubt::KeyUpdate(name) => {
            format!("the write leaves `{name}` as the record derives it")
        }
        Doubt::Unprojected(names) => format!("the request gets {}", quoted(names)),
        Doubt::Inconsistent => "the read is consistent".into(),
        Doubt::Form(cause) => format!("the request does what the intent says, because {cause}"),
    };
    let hint =
        format!("Without `request`, the planner writes one that it can prove. {HOW_TO_PROVE}");
    RULE.on_pattern(
        pattern,
        format!("no counterexample was found, but it could not be shown that {claim}"),
    )
    .hint(hint)
}
