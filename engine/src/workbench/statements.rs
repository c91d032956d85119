//! A pattern's intents or requests, as a form shows and changes them.

use super::places::{each, one_or_list, text_of};
use crate::design::{Data, Design, Diagnostic, Edit, Id, Inner};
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
    let planned = plan.into_iter().flat_map(Plan::statements).map(|it| it.to_string());
    let mut statements: Vec<_> = planned.collect();
    statements.resize(statements.len().max(1), String::new());
    write(pattern, "request", statements)
}

/// Which statement of its property a diagnostic is about.
pub fn blamed(diagnostic: &Diagnostic) -> usize {
    if let Some(Inner::Index(at)) = diagnostic.place.path.first() { *at } else { 0 }
}
