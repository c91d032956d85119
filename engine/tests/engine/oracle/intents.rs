//! Patterns as the tests know them, and their text.

use std::fmt;

use itertools::Itertools;

use super::conditions::{Condition, Operand};
use super::holes::{Hole, Values};
use super::model::{Model, Record};
use super::values::{Datum, Kind, quoted};

#[derive(Clone, Debug, Default)]
pub struct Pattern {
    pub name: String,
    pub intents: Vec<Intent>,
    pub parameters: Vec<Parameter>,
    pub requests: Vec<String>,
    pub consistent: bool,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    /// The form that callers send, if it is not that of the subject.
    pub declared: Option<Kind>,
    pub subject: Hole,
    pub optional: bool,
    pub values: Vec<Datum>,
}

#[derive(Clone, Debug, Default)]
pub struct Intent {
    pub verb: Verb,
    pub entities: Vec<usize>,
    /// The table or index that it was made for.
    pub access: usize,
    pub projection: Option<Vec<String>>,
    pub conditions: Vec<Condition>,
    /// Each subject, and whether it descends.
    pub order: Vec<(Hole, bool)>,
    pub limit: Option<usize>,
    pub changes: Vec<(String, Change)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Verb {
    #[default]
    Select,
    Insert,
    Upsert,
    Update,
    Delete,
}

#[derive(Clone, Debug)]
pub enum Change {
    Set(Operand),
    Increment,
    Remove,
}

impl Pattern {
    pub fn is_read(&self) -> bool {
        self.intents.iter().all(|intent| intent.verb == Verb::Select)
    }

    /// Its section of the design file.
    pub fn text(&self, model: &Model) -> String {
        let intents = self.intents.iter().map(|it| quoted(&it.text(model))).join(", ");
        let mut text = format!("[pattern.{}]\nintent = [{intents}]\n", self.name);
        if !self.requests.is_empty() {
            text +=
                &format!("request = [{}]\n", self.requests.iter().map(|it| quoted(it)).join(", "));
        }
        for Parameter { name, declared, .. } in &self.parameters {
            text.extend(declared.iter().map(|kind| format!("parameters.{name} = {{ {kind} }}\n")));
        }
        text + if self.consistent { "consistent = true\n" } else { "" }
    }
}

impl Intent {
    /// A condition applies to the entities that have its fields.
    pub fn selects(&self, model: &Model, record: &Record, arguments: &Values) -> bool {
        let entity = &model.entities[record.entity];
        let mut conditions = self.conditions.iter().filter(|it| it.applies_to(entity));
        self.entities.contains(&record.entity)
            && conditions.all(|condition| condition.holds(entity, &record.values, arguments))
    }

    /// Whether `first` must come before `second`. A record that lacks a field can come anywhere.
    pub fn demands(&self, model: &Model, first: &Record, second: &Record) -> bool {
        for (subject, descending) in &self.order {
            match [first, second].map(|it| model.entities[it.entity].sense(subject, &it.values)) {
                [Some(left), Some(right)] if left == right => {}
                [Some(left), Some(right)] => return (left > right) == *descending,
                _ => break,
            }
        }
        false
    }

    fn text(&self, model: &Model) -> String {
        let entities = self.entities.iter().map(|at| model.entities[*at].name).join(", ");
        let head = match self.verb {
            Verb::Select => {
                let fields = self.projection.as_ref().map_or("*".into(), |it| it.join(", "));
                format!("SELECT {fields} FROM {entities}")
            }
            Verb::Insert => format!("INSERT INTO {entities}"),
            Verb::Upsert => format!("UPSERT INTO {entities}"),
            Verb::Update => format!("UPDATE {entities}"),
            Verb::Delete => format!("DELETE FROM {entities}"),
        };
        let order =
            self.order.iter().map(|(by, down)| format!("{by}{}", if *down { " DESC" } else { "" }));
        [
            head,
            self.actions(),
            clause(" WHERE ", &self.conditions, " AND "),
            clause(" ORDER BY ", order, ", "),
            clause(" LIMIT ", self.limit, ""),
        ]
        .concat()
    }

    /// The `SET` and `REMOVE` clauses.
    pub fn actions(&self) -> String {
        let action = |(field, change): &(String, Change)| match change {
            Change::Set(operand) => format!(" SET {field} = {operand}"),
            Change::Increment => format!(" SET {field} = {field} + 1"),
            Change::Remove => format!(" REMOVE {field}"),
        };
        self.changes.iter().map(action).collect()
    }
}

/// The keyword and the parts, or nothing if there are none.
pub fn clause(
    keyword: &str,
    parts: impl IntoIterator<Item = impl fmt::Display>,
    separator: &str,
) -> String {
    let parts = parts.into_iter().join(separator);
    if parts.is_empty() { parts } else { format!("{keyword}{parts}") }
}
