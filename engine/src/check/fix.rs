//! Fixes: edits that a rule proposes, and that checking again confirms.

use std::collections::HashSet;

use super::{Context, Finding, Report, Verdict, check, rewrite};
use crate::design::{Design, Edit, Entity, Id, Sample, Schema, Severity};

/// Proposals are many and alike, so only the first few that hold are offered.
const MAX_FIXES: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// An imperative, such as "Pad `version` to 6 digits".
    pub title: String,
    pub edits: Vec<Edit>,
    /// Whether items that are already stored would need other keys or values.
    pub rekeys: bool,
}

/// A fix that has not been confirmed.
pub(super) struct Proposal {
    pub title: String,
    pub edits: Vec<Edit>,
}

/// What [`fix_all`] did, and what it held back.
#[derive(Clone, Debug)]
pub struct Fixed {
    pub sample: Sample,
    pub report: Report,
    pub applied: Vec<(Finding, Fix)>,
    /// The fixes that were not applied because they change stored items.
    pub withheld: Vec<(Finding, Fix)>,
}

/// The fixes that remove `finding`, add no error and cost no proof. Those that keep stored items come first.
pub fn fixes(sample: &Sample, report: &Report, finding: &Finding) -> Vec<Fix> {
    let proposals = (finding.rule.propose)(&Context::new(sample), finding);
    let mut fixes: Vec<Fix> = proposals
        .into_iter()
        .filter_map(|it| confirm(sample, report, finding, it))
        .take(MAX_FIXES)
        .collect();
    fixes.sort_by_key(|fix| fix.rekeys);
    fixes
}

/// Fixes every error that has a fix. Warnings are left to their author's judgement.
pub fn fix_all(sample: &Sample, rekey: bool) -> Fixed {
    let mut fixed = Fixed {
        report: check(sample),
        sample: sample.clone(),
        applied: Vec::new(),
        withheld: Vec::new(),
    };
    loop {
        let before = fixed.applied.len();
        fixed.withheld.clear();
        for key in errors(&fixed.report) {
            let Some(finding) =
                fixed.report.open(Severity::Error).find(|it| identity(it) == key).cloned()
            else {
                continue;
            };
            // A recorded answer is a test: only its author may decide that the new one is right.
            let is_test = *finding.rule == super::rules::expectation::RULE;
            let Some(fix) = fixes(&fixed.sample, &fixed.report, &finding)
                .into_iter()
                .next()
                .filter(|_| !is_test)
            else {
                continue;
            };
            match fixed.sample.design().apply(&fix.edits) {
                Ok(design) if rekey || !fix.rekeys => {
                    fixed.sample = fixed.sample.update(&design);
                    fixed.report = check(&fixed.sample);
                    fixed.applied.push((finding, fix));
                }
                _ => fixed.withheld.push((finding, fix)),
            }
        }
        if fixed.applied.len() == before {
            return fixed;
        }
    }
}

fn confirm(
    sample: &Sample,
    report: &Report,
    finding: &Finding,
    Proposal { title, mut edits }: Proposal,
) -> Option<Fix> {
    let try_out = |edits: &[Edit]| {
        let design: Design = sample.design().apply(edits).ok().filter(|_| !edits.is_empty())?;
        let after = sample.update(&design);
        Some((check(&after), after))
    };
    let (mut outcome, mut after) = try_out(&edits)?;
    let was_proved =
        |id: Id| report.pattern(id).is_some_and(|checked| checked.verdict == Verdict::Proved);
    let should_hold = |id: Id| {
        was_proved(id) || id == finding.subject && finding.rule.severity == Severity::Error
    };
    let rekeys = changes_items(sample.schema(), after.schema())
        || matches!(edits.first(), Some(Edit::Set { id, .. }) if sample.row(*id).is_some());

    // Written requests spell out the keys, so they follow a change of keys.
    let broken = outcome
        .patterns
        .iter()
        .filter(|it| rekeys && it.verdict != Verdict::Proved && !it.pattern.requests.is_empty());
    let on_changed_keys = |it: &&super::Checked| {
        should_hold(it.pattern.id)
            || it.pattern.entities().any(|entity| finding.entities.contains(&entity.id))
    };
    let context = Context::new(&after);
    let follow_ups: Vec<_> = broken
        .filter(on_changed_keys)
        .filter_map(|it| rewrite::replanned(&context, &it.pattern))
        .flat_map(|it| it.edits)
        .collect();
    if !follow_ups.is_empty() {
        edits.extend(follow_ups);
        (outcome, after) = try_out(&edits)?;
    }

    let known: HashSet<_> = errors(report).into_iter().collect();
    let alike = |report: &Report| {
        report.findings.iter().filter(|it| identity(it) == identity(finding)).count()
    };
    let mistakes =
        |sample: &Sample| sample.diagnostics().filter(|it| it.severity == Severity::Error).count();
    let is_sound = |it: &super::Checked| {
        matches!(it.verdict, Verdict::Proved | Verdict::Unchecked) || !should_hold(it.pattern.id)
    };
    let holds = alike(&outcome) < alike(report)
        && errors(&outcome).iter().all(|key| known.contains(key))
        && outcome.patterns.iter().all(is_sound)
        && mistakes(&after) <= mistakes(sample);
    holds.then_some(Fix { title, edits, rekeys })
}

fn identity(finding: &Finding) -> (&'static str, Id) {
    (finding.rule.name, finding.subject)
}

fn errors(report: &Report) -> Vec<(&'static str, Id)> {
    report.open(Severity::Error).map(identity).collect()
}

/// Whether some record would derive another item.
fn changes_items(before: &Schema, after: &Schema) -> bool {
    let stored = |entity: &Entity| {
        let keys: Vec<_> = entity
            .keys
            .iter()
            .flat_map(|key| {
                key.variants
                    .iter()
                    .map(|it| (key.attribute.clone(), it.template.clone(), it.when.clone()))
            })
            .collect();
        let times: Vec<_> = entity
            .fields
            .iter()
            .map(|field| field.field_type.clone())
            .filter(|it| it.is_time())
            .collect();
        (keys, times, entity.table.definition.key.clone(), entity.table.type_attribute.clone())
    };
    before
        .entities
        .iter()
        .any(|old| after.entity(&old.name).is_none_or(|new| stored(old) != stored(new)))
}
