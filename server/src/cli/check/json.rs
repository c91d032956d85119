//! A check as `--json` prints it.

use keywright_engine::check::{Counterexample, Fix};
use keywright_engine::design::Severity;
use serde_json::{Map, Value, json};

use super::{Checked, Located};
use crate::cli::Failure;

/// The one object for all files.
#[derive(Default)]
pub struct Document {
    /// With several files, a pattern goes by `FILE:NAME`.
    qualifies_names: bool,
    errors: usize,
    warnings: usize,
    patterns: Map<String, Value>,
    findings: Vec<Value>,
    accepted: Vec<Value>,
    fixed: Vec<Value>,
    diagnostics: Vec<Value>,
}

impl Document {
    pub fn new(qualifies_names: bool) -> Self {
        Self { qualifies_names, ..Self::default() }
    }

    pub fn add(&mut self, checked: Result<Checked, Failure>) {
        let checked = match checked {
            Ok(checked) => checked,
            Err(Failure(reports)) => {
                self.errors += reports.len();
                return self.diagnostics.extend(reports.iter().map(|report| json!(report)));
            }
        };
        let file = &checked.file.input.name;
        self.errors += checked.count(Severity::Error);
        self.warnings += checked.count(Severity::Warning);
        self.diagnostics.extend(checked.diagnostics.iter().map(|report| json!(report)));
        for pattern in &checked.report.patterns {
            let (name, plan) = (&pattern.pattern.name, pattern.plan.as_ref());
            let entry = json!({
                "verdict": pattern.verdict,
                "reason": pattern.reason,
                "assumptions": pattern.assumptions,
                "operation": plan.map(|plan| plan.operation().to_string()),
                "reads": plan.and_then(|plan| Some(checked.sample.schema().access(plan.access()?)?.name())),
                "request": plan.map(|plan| plan.text()),
            });
            self.patterns.insert(
                if self.qualifies_names { format!("{file}:{name}") } else { name.to_string() },
                entry,
            );
        }
        for located in &checked.findings {
            (if located.finding.allowed { &mut self.accepted } else { &mut self.findings })
                .push(finding(&checked, located));
        }
        let applied = checked.applied.iter().map(
            |(finding, it)| json!({ "file": file, "rule": finding.rule.name, "fix": fix(it) }),
        );
        self.fixed.extend(applied);
    }

    pub fn into_json(self) -> Value {
        let Self { errors, warnings, patterns, findings, accepted, fixed, diagnostics, .. } = self;
        json!({
            "errors": errors, "warnings": warnings, "patterns": patterns, "findings": findings,
            "accepted": accepted, "fixed": fixed, "diagnostics": diagnostics,
        })
    }
}

fn finding(checked: &Checked, Located { finding, report, fixes }: &Located) -> Value {
    let mut entry = Map::from_iter([("rule".into(), finding.rule.name.into())]);
    entry.extend(json!(report).as_object().cloned().into_iter().flatten());
    let subject = checked.file.design.part(finding.subject).filter(|part| !part.name.is_empty());
    entry.extend(subject.map(|part| (part.kind.noun().to_owned(), json!(part.name))));
    entry.insert(
        "counterexample".into(),
        json!(finding.counterexample.as_ref().map(counterexample)),
    );
    entry.insert("fixes".into(), fixes.iter().map(fix).collect());
    entry.into()
}

fn counterexample(shown: &Counterexample) -> Value {
    let records = shown.records.iter().map(|(record, role)| json!({ "entity": record.entity.name, "role": role, "fields": record.fields }));
    let requests = shown
        .requests
        .iter()
        .map(|request| json!({ "operation": request.operation(), "input": request.to_wire() }));
    json!({
        "items": shown.items,
        "records": Value::from_iter(records),
        "arguments": Map::from_iter(shown.arguments.iter().map(|(name, _, value)| (name.to_string(), json!(value)))),
        "requests": Value::from_iter(requests),
        "wanted": shown.wanted,
        "got": shown.got,
    })
}

fn fix(fix: &Fix) -> Value {
    json!({ "title": fix.title, "rekeys": fix.rekeys })
}
