//! A check as the workflow commands that annotate a pull request.

use keywright_engine::design::Severity;

use super::Checked;
use crate::cli::Failure;
use crate::cli::report::{Report, printable};

pub fn annotations(checked: &Result<Checked, Failure>) -> String {
    let (diagnostics, findings) = match checked {
        Ok(checked) => (&checked.diagnostics, Some(checked.open())),
        Err(failure) => (&failure.0, None),
    };
    let findings = findings
        .into_iter()
        .flatten()
        .map(|located| annotation(&located.report, located.finding.rule.name));
    diagnostics.iter().map(|report| annotation(report, "keywright")).chain(findings).collect()
}

fn annotation(report: &Report, title: &str) -> String {
    let level = if report.severity == Severity::Error { "error" } else { "warning" };
    let place = report.position().map(|(file, line, column)| {
        format!(
            "file={},line={line},col={column},",
            escaped(file).replace(':', "%3A").replace(',', "%2C")
        )
    });
    let text = [Some(&report.message), report.hint.as_ref()]
        .into_iter()
        .flatten()
        .map(|line| escaped(line))
        .collect::<Vec<_>>();
    format!("::{level} {}title={title}::{}\n", place.unwrap_or_default(), text.join("%0A"))
}

/// With no line break left in it, a design's text cannot start a command of its own.
fn escaped(text: &str) -> String {
    printable(text).replace('%', "%25")
}
