//! Parsed TOML, with the bytes that each key and value came from.

use std::collections::BTreeMap;

use crate::design::document::{Data, Form, Inner};
use crate::dynamo::Name;
use crate::dynamo::syntax::Span;

#[derive(Debug)]
pub struct Node {
    /// A value's text, a section's header, or the key of a table that has neither.
    pub span: Span,
    pub body: Body,
    /// Absent inside an inline value, and for a table that is only implied.
    pub statement: Option<Box<Statement>>,
}

#[derive(Debug)]
pub enum Body {
    Scalar(Data),
    /// Inline, or one section for each element.
    List(Form, Vec<Node>),
    Table(Form, Table),
}

/// A header or a `key = value` line.
#[derive(Debug)]
pub struct Statement {
    /// From the end of the statement before.
    pub above: Span,
    /// The whole dotted key, or all between a header's brackets.
    pub key: Span,
    /// The rest of the line.
    pub after: Span,
    /// How many headers, or lines of this section, come before it.
    pub rank: usize,
}

#[derive(Debug, Default)]
pub struct Table {
    pub entries: Vec<Entry>,
    /// The index of each entry past the first [`Table::SCANNED`].
    later: BTreeMap<Name, usize>,
}

#[derive(Debug)]
pub struct Entry {
    pub key: Name,
    pub key_span: Span,
    pub node: Node,
}

impl Table {
    /// Scanning beats a map for the handful of keys that most tables have.
    const SCANNED: usize = 16;

    pub fn position(&self, key: &str) -> Option<usize> {
        let early = self.entries.iter().take(Self::SCANNED).position(|entry| *entry.key == *key);
        early.or_else(|| self.later.get(key).copied())
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.get(self.position(key)?)
    }

    /// Adds an entry whose key is new, and returns its index.
    pub fn push(&mut self, entry: Entry) -> usize {
        let index = self.entries.len();
        if index >= Self::SCANNED {
            self.later.insert(entry.key.clone(), index);
        }
        self.entries.push(entry);
        index
    }
}

impl Node {
    pub fn new(span: Span, body: Body) -> Self {
        Self { span, body, statement: None }
    }

    pub fn form(&self) -> Form {
        match self.body {
            Body::Scalar(_) => Form::Inline,
            Body::List(form, _) | Body::Table(form, _) => form,
        }
    }

    pub fn entries(&self) -> &[Entry] {
        if let Body::Table(_, table) = &self.body { &table.entries } else { &[] }
    }

    /// The node one step in, with the span of its key if it has one.
    pub fn child(&self, step: &Inner) -> Option<(Option<&Span>, &Self)> {
        match (&self.body, step) {
            (Body::List(_, elements), Inner::Index(index)) => Some((None, elements.get(*index)?)),
            (Body::Table(_, table), Inner::Key(key)) => {
                table.get(key).map(|entry| (Some(&entry.key_span), &entry.node))
            }
            _ => None,
        }
    }

    pub fn to_data(&self) -> Data {
        match &self.body {
            Body::Scalar(data) => data.clone(),
            Body::List(_, elements) => Data::list(elements.iter().map(Self::to_data)),
            Body::Table(_, table) => Data::table(
                table.entries.iter().map(|entry| (entry.key.clone(), entry.node.to_data())),
            ),
        }
    }
}
