//! Plans: what is sent for an intent, and what comes back.

mod cases;
mod examples;
mod known;

use std::fmt::Write;
use std::sync::Arc;

use itertools::Itertools;
use keywright_engine::design::{Arguments, Generator, Ids, Pattern, Sample};
use keywright_engine::dynamo::Item;
use keywright_engine::plan::{Planner, Run, explain, followers, suggested_arguments};

use crate::file::design;

/// The design's sample, which must have no diagnostics. An entity without records gets three.
#[track_caller]
pub fn sample(text: &str) -> Sample {
    let sample = Sample::new(&design(text));
    let messages = sample.diagnostics().map(|diagnostic| diagnostic.message).collect_vec();
    assert!(messages.is_empty(), "{messages:#?}\n{text}");
    let entities = sample.schema().entities.iter();
    let empty = entities.filter(|it| sample.records(it.id).next().is_none()).cloned().collect_vec();
    let edits = Generator::new(&sample, 1).edits(&empty, 3, &mut Ids::new(1));
    sample.update(&sample.design().apply(&edits).unwrap())
}

/// For each pattern: its intent in words, the plan for that intent, and what its example does.
#[track_caller]
pub fn check(text: &str) -> String {
    let sample = sample(text);
    let planner = Planner::new(sample.schema());
    sample.schema().patterns.iter().map(|pattern| describe(&sample, &planner, pattern)).join("\n")
}

fn describe(sample: &Sample, planner: &Planner<'_>, pattern: &Arc<Pattern>) -> String {
    let plan = planner.plan_intents(pattern).or_else(|| planner.plan(pattern)).unwrap();
    let mut lines = vec![format!("{}: {}", pattern.name, explain(pattern))];
    lines.extend(plan.statements().iter().map(|it| format!("{}: {it}", plan.operation())));
    lines.extend(plan.notes().into_iter().chain(plan.obstacle().map(ToString::to_string)));
    let arguments = suggested_arguments(sample, pattern);
    let run = plan.run(sample.database(), &arguments);
    lines.push(format!("({}) {}", spelt(&arguments), outcome(sample, &run)));
    for (follower, run) in run.iter().flat_map(|run| followers(planner, &plan, run, &arguments)) {
        lines.push(format!("then {} {}", follower.name, outcome(sample, &run)));
    }
    lines.join("\n  ") + "\n"
}

fn spelt(arguments: &Arguments) -> String {
    arguments.iter().map(|(name, _, value)| format!("{name} = {value}")).join(", ")
}

fn outcome(sample: &Sample, run: &Result<Run, String>) -> String {
    let run = match run {
        Ok(run) => run,
        Err(cause) => return format!("cannot run: {cause}"),
    };
    let calls = run.requests.iter().map(|request| request.operation()).dedup_with_count();
    let mut text = calls.map(|(count, operation)| format!("{count} {operation}")).join(", ");
    let name = |item: &Item| {
        let rows = sample.schema().tables.iter().flat_map(|table| sample.rows_at(table, item));
        rows.filter_map(|row| row.record.as_ref()).join(" and ")
    };
    for (verb, items) in [("returns", &run.response.items), ("discards", &run.response.discarded)] {
        if !items.is_empty() {
            write!(text, "; {verb} {}", items.iter().map(name).join(", ")).unwrap();
        }
    }
    for change in &run.response.changes {
        let [before, after] =
            [&change.before, &change.after].map(|it| it.clone().unwrap_or_default());
        let removed = before.iter().filter(|(name, _)| after.get(name).is_none());
        let set = after.iter().filter(|(name, value)| before.get(name) != Some(value));
        let removed = removed.map(|(name, _)| format!("-{name}"));
        let set = set.map(|(name, value)| format!("{name} = {value}"));
        write!(text, "; writes {}", set.chain(removed).join(", ")).unwrap();
    }
    if let Some(refusal) = &run.refusal {
        write!(text, "; refused: {}", refusal.message).unwrap();
    }
    text
}
