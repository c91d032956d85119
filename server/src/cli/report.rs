//! Errors and warnings as the terminal and `--json` show them.

use std::{io::Write, ops::Range, sync::Arc};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use itertools::Itertools;
use keywright_engine::design::{
    Diagnostic, Severity,
    file::{ReadError, line_column},
    nearest,
};
use keywright_engine::dynamo::Name;
use serde::Serialize;

use super::{Outcome, input::Input};

/// Nobody reads further in a terminal. `--json` has them all.
const MOST_SHOWN: usize = 50;

#[derive(Clone, Serialize)]
pub struct Report {
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
    #[serde(skip)]
    rule: Option<&'static str>,
    /// What the terminal shows under the source line, each of one or more lines.
    #[serde(skip)]
    footers: Vec<(Level<'static>, Vec<String>)>,
    #[serde(flatten)]
    location: Option<Location>,
}

#[derive(Clone, Serialize)]
struct Location {
    file: String,
    line: usize,
    column: usize,
    #[serde(skip)]
    text: Arc<str>,
    #[serde(skip)]
    span: Range<usize>,
}

/// Why a command could not do its work: its input or its usage was bad.
pub struct Failure(pub Vec<Report>);

impl Report {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            message: message.into(),
            hint: None,
            rule: None,
            footers: Vec::new(),
            location: None,
        }
    }

    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    #[must_use]
    pub fn under_rule(self, rule: &'static str) -> Self {
        Self { rule: Some(rule), ..self }
    }

    #[must_use]
    pub fn note(mut self, lines: Vec<String>) -> Self {
        self.footers.push((Level::NOTE, lines));
        self
    }

    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.footers.push((Level::HELP, vec![text.into()]));
        self
    }

    /// The file, line and column.
    pub fn position(&self) -> Option<(&str, usize, usize)> {
        self.location.as_ref().map(|it| (&*it.file, it.line, it.column))
    }

    /// Diagnostics with their spans in `input`, put in the file's order.
    pub fn all<T>(
        input: &Input,
        mut located: Vec<(Range<usize>, Diagnostic, T)>,
    ) -> Vec<(Self, T)> {
        located.sort_by_key(|(span, ..)| span.start);
        // Counting on from the last one keeps a file with an error on every line from taking long.
        let (mut line_start, mut line) = (0, 1);
        let reports = located.into_iter().map(|(span, diagnostic, more)| {
            let rest = &input.text[line_start..];
            let before = &rest[..rest.floor_char_boundary(span.start - line_start)];
            let (lines, column) = line_column(before, before.len());
            line += lines - 1;
            line_start += before.rfind('\n').map_or(0, |at| at + 1);
            let location = Some(Location::new(input, span, line, column));
            (
                Self {
                    hint: diagnostic.hint,
                    location,
                    ..Self::new(diagnostic.severity, diagnostic.message)
                },
                more,
            )
        });
        reports.collect()
    }

    fn render(&self) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(printable(&self.message));
        let mut group =
            Group::with_title(self.rule.into_iter().fold(title, |title, rule| title.id(rule)));
        if let Some(location) = &self.location {
            group = group.element(location.snippet());
        }
        if let Some(hint) = &self.hint {
            group = group.element(Level::HELP.message(printable(hint)));
        }
        for (level, lines) in &self.footers {
            group = group.element(
                level.clone().message(lines.iter().map(|line| printable(line)).join("\n")),
            );
        }
        Renderer::styled().render(&[group])
    }
}

impl Location {
    fn new(input: &Input, span: Range<usize>, line: usize, column: usize) -> Self {
        Self { file: input.name.clone(), text: input.text.clone(), line, column, span }
    }

    /// The line on which the span starts.
    fn snippet(&self) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(self.span.start));
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let after = after.split(['\r', '\n']).next().unwrap_or_default();
        let marked = after.floor_char_boundary(self.span.len());
        let column = before.len() - start;
        // The renderer spells out ASCII controls only. The stand-in for the others is as long as they are.
        let line = self.text[start..before.len() + after.len()]
            .replace(|c| ('\u{80}'..='\u{9f}').contains(&c), "¤");
        Snippet::source(line)
            .path(&self.file)
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(column..column + marked))
    }
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self(vec![Report::new(Severity::Error, message)])
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        if let Some(report) = self.0.last_mut() {
            report.hint = Some(hint.into());
        }
        self
    }

    /// The design has no such `kind` of thing.
    pub fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a Name>) -> Self {
        let known = known.collect_vec();
        let hint = match nearest(name, &known) {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None if known.is_empty() => "It has none.".to_owned(),
            None => format!("It has {}.", known.iter().format(", ")),
        };
        Self::new(format!("the design has no {kind} `{name}`")).hint(hint)
    }

    pub fn unreadable(error: ReadError, input: &Input) -> Self {
        let ReadError { message, hint, span, line, column } = error;
        let location = Some(Location::new(input, span, line, column));
        Self(vec![Report { hint, location, ..Report::new(Severity::Error, message) }])
    }

    pub(super) fn report(self) -> Outcome {
        show(&self.0);
        Outcome::BadInput
    }
}

/// Prints to standard error, in colour if that is a terminal.
pub fn show(reports: &[Report]) {
    let mut shown: Vec<_> = reports.iter().take(MOST_SHOWN).map(Report::render).collect();
    if reports.len() > MOST_SHOWN {
        shown.push(format!("… and {} more", reports.len() - MOST_SHOWN));
    }
    for text in shown {
        // With standard error closed, there is nowhere left to complain.
        writeln!(anstream::stderr(), "{text}\n").ok();
    }
}

/// `text` with its control characters spelt out, so that it cannot command a terminal.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}
