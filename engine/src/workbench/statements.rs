//! A pattern's intents or requests, as a form shows and changes them.

use super::places::{each, one_or_list, text_of};
use crate::design::{Data, Design, Diagnostic, Edit, Id, Inner};
use crate::dynamo::Name;
use crate::dynamo::syntax::{parse_statement, tokens};
use crate::plan::Plan;

/// Always at least one, which is blank if the pattern lacks the property.
pub fn read(design: &Design, pattern: Id, property: &str) -> Vec<String> {
    match each(design.part(pattern).and_then(|part| part.get(property))) {
        [] => vec![String::new()],
        list => list.iter().map(|data| text_of(Some(data))).collect(),
    }
}

/// A blank intent is none. A blank request stays, since it is being written by hand.
pub fn write(pattern: Id, property: &str, statements: Vec<String>) -> Edit {
    let value = one_or_list(statements.into_iter().map(Data::from).collect());
    let value = value.filter(|value| property != "intent" || value.as_text() != Some(""));
    Edit::Set { id: pattern, key: property.into(), value }
}

/// Starts a request by hand from what the planner would ask.
pub fn write_by_hand(pattern: Id, plan: Option<&Plan>) -> Edit {
    let mut statements = plan.map_or(Vec::new(), planned);
    statements.resize(statements.len().max(1), String::new());
    write(pattern, "request", statements)
}

/// A plan's statements, laid out to be read.
pub fn planned(plan: &Plan) -> Vec<String> {
    plan.statements().iter().map(|statement| in_lines(&statement.to_string())).collect()
}

/// A printed statement with each clause, condition and attribute on a line of its own.
fn in_lines(statement: &str) -> String {
    let (mut lines, mut copied) = (String::new(), 0);
    let (mut depth, mut in_range, mut previous) = (0, false, "");
    for token in tokens(statement) {
        let word = &statement[token.span.clone()];
        let separator = match (previous, word) {
            (_, "AND") if std::mem::take(&mut in_range) => None,
            _ if depth > 0 => None,
            (_, "WHERE" | "SET" | "REMOVE" | "ORDER") => Some("\n"),
            (_, "AND") | ("{", _) => Some("\n  "),
            (",", _) if !statement.starts_with("SELECT") => Some("\n  "),
            _ => None,
        };
        if let Some(separator) = separator {
            lines.extend([statement[copied..token.span.start].trim_end(), separator]);
            copied = token.span.start;
        }
        depth += i32::from(matches!(word, "(" | "[")) - i32::from(matches!(word, ")" | "]"));
        (in_range, previous) = (in_range || word == "BETWEEN", word);
    }
    lines + &statement[copied..]
}

/// The entities that a pattern's intents name, whether or not the rest of them resolves.
pub(super) fn entities(design: &Design, pattern: Id) -> Vec<Name> {
    let intents = read(design, pattern, "intent").into_iter();
    let sources = intents.filter_map(|text| parse_statement(&text).ok()).flat_map(|it| it.sources);
    sources.map(|source| source.name.name).collect()
}

/// Which statement of its property a diagnostic is about.
pub fn blamed(diagnostic: &Diagnostic) -> usize {
    if let Some(Inner::Index(at)) = diagnostic.place.path.first() { *at } else { 0 }
}
