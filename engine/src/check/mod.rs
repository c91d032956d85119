//! Proves each access pattern, or shows the items that break it.
//!
//! A proof holds for all records that the types allow. An error about data is reported only after its
//! counterexample has failed on the engine. Everything between the two is `unproved`.

mod context;
mod counterexample;
mod doubt;
mod doubt_write;
mod examine;
mod finding;
mod fix;
mod rewrite;
mod rules;
mod search;
mod verdict;

use std::sync::Arc;

pub use counterexample::{Contrast, Counterexample, Role};
pub use finding::{Finding, Rule};
pub use fix::{Fix, Fixed, fix_all, fixes, fixes_with};
pub use rules::{RULES, keep_as_expected, rule};
pub use verdict::{Checked, Verdict};

use self::context::Context;
use self::examine::Examined;
use self::finding::Check;
use crate::design::{Diagnostic, Entity, Id, Pattern, Sample, Severity};

/// The verdict on every pattern, and every finding.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// In the design's order.
    pub patterns: Vec<Checked>,
    pub findings: Vec<Finding>,
    /// Mistakes in what is said to the checker, such as an unknown rule in `allow`.
    pub diagnostics: Vec<Diagnostic>,
}

pub fn check(sample: &Sample) -> Report {
    Checker::new(sample).finish()
}

/// Checks a design in small steps, so that a page can take input between them.
pub struct Checker<'a> {
    context: Context<'a>,
    entities: std::slice::Iter<'a, Arc<Entity>>,
    patterns: std::slice::Iter<'a, Arc<Pattern>>,
    faults: verdict::Faults,
    report: Report,
}

impl<'a> Checker<'a> {
    pub fn new(sample: &'a Sample) -> Self {
        let schema = sample.schema();
        let report =
            Report { diagnostics: finding::unknown_allowances(schema), ..Report::default() };
        let (entities, patterns) = (schema.entities.iter(), schema.patterns.iter());
        Self {
            context: Context::new(sample),
            entities,
            patterns,
            faults: verdict::Faults::default(),
            report,
        }
    }

    /// Checks one entity or pattern. False when none is left.
    pub fn step(&mut self) -> bool {
        if let Some(entity) = self.entities.next() {
            let findings = self.run(|check, context| match check {
                Check::Entity(check) if entity.complete => check(context, entity),
                _ => Vec::new(),
            });
            self.faults.note(&findings);
            self.report.findings.extend(findings);
        } else if let Some(pattern) = self.patterns.next() {
            self.pattern(pattern);
        } else {
            return false;
        }
        true
    }

    pub fn finish(mut self) -> Report {
        while self.step() {}
        let findings = self.run(|check, context| match check {
            Check::Design(check) => check(context, &self.report.patterns),
            _ => Vec::new(),
        });
        self.report.findings.extend(findings);
        self.report.findings.sort_by_key(|finding| finding.rule.severity);
        self.report
    }

    fn pattern(&mut self, pattern: &Arc<Pattern>) {
        let examined = Examined::of(&self.context, pattern);
        let mut findings = self.run(|check, context| match (check, &examined) {
            (Check::Pattern(check), Some(examined)) => check(context, examined),
            _ => Vec::new(),
        });
        let (checked, warning) = Checked::of(pattern, examined, &findings, &self.faults);
        findings.extend(warning.map(|warning| self.context.with_allowance(warning)));
        self.report.patterns.push(checked);
        self.report.findings.extend(findings);
    }

    fn run(&self, apply: impl Fn(Check, &Context<'a>) -> Vec<Finding>) -> Vec<Finding> {
        let findings = RULES.iter().flat_map(|rule| apply(rule.check, &self.context));
        findings.map(|finding| self.context.with_allowance(finding)).collect()
    }
}

impl Report {
    pub fn pattern(&self, id: Id) -> Option<&Checked> {
        self.patterns.iter().find(|checked| checked.pattern.id == id)
    }

    /// The findings of one severity that no `allow` accepts.
    pub fn open(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(move |finding| !finding.allowed && finding.rule.severity == severity)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.patterns.iter().filter(|checked| checked.verdict == verdict).count()
    }
}
