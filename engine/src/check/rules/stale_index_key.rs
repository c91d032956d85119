//! `stale-index-key`

use super::deciding;
use crate::check::examine::Examined;
use crate::check::finding::Check;
use crate::check::search::Fault;
use crate::check::{Context, Finding, Rule, rewrite};
use crate::design::Severity;

pub static RULE: Rule = Rule {
    name: "stale-index-key",
    severity: Severity::Error,
    summary: "A written update changes a field and leaves an index key that depends on it behind.",
    explanation: "DynamoDB does not know that `GSI1SK` was made from `{stage}#{created}`. An update that sets only \
        `stage` leaves the key at `draft#…`, so the post says `live` while the index still lists it with the drafts.",
    remedy: "Set or remove every dependent key in the same update. The planner does, and reads first if it must.",
    check: Check::Pattern(check),
    propose: |context, finding| {
        Vec::from_iter(
            context.pattern(finding.subject).and_then(|it| rewrite::replanned(context, it)),
        )
    },
};

fn check(_: &Context<'_>, examined: &Examined) -> Vec<Finding> {
    let finding = examined.failure(Fault::Stale).and_then(|failure| {
        let (record, (mut shown, attribute)) =
            (failure.culprits.first()?, deciding::of_write(&examined.plan, failure));
        let attribute = attribute?;
        let index = record.entity.table.accesses().find(|access| access.has_key(&attribute))?;
        shown.access = index.id;
        let (wanted, table) = (record.item(), failure.run.database.table(index.table.name())?);
        let effect = match index.key().covers(&wanted) || index.key().covers(table.get(&wanted)?) {
            true => format!("so `{}` lists it wrongly", index.name()),
            false => {
                format!("so a later update that relies on it can leave `{}` wrong", index.name())
            }
        };
        let message = format!(
            "after the update {record} has {}, but its fields call for {}, {effect}",
            shown.got, shown.wanted
        );
        Some(RULE.on_pattern(examined.pattern(), message).shown_by(shown))
    });
    Vec::from_iter(finding)
}
