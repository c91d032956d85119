//! Builds the tree from the parser's events, by TOML's rules on defining a key once.

use std::collections::BTreeSet;
use std::iter::Peekable;

use toml_parser::parser::{Event, EventKind, parse_document, parse_key, parse_value};

use super::token;
use super::tree::{Body, Entry, Node, Statement, Table};
use crate::design::document::Form;
use crate::dynamo::Name;
use crate::dynamo::syntax::{Span, SyntaxError};

/// A whole file, as a table that spans up to the end of its last statement's line.
pub fn document(text: &str) -> Result<Node, SyntaxError> {
    let mut builder = Builder::new(text, token::events(text, parse_document)?);
    let mut root = Table::default();
    builder.lines(&mut root, 0)?;
    let mut rank = 0;
    while let Some(open) = builder.events.next() {
        builder.section(&mut root, open, rank)?;
        rank += 1;
    }
    Ok(Node::new(0..builder.line_end.unwrap_or(0), Body::Table(Form::Section, root)))
}

/// One inline value.
pub fn value(text: &str) -> Result<Node, SyntaxError> {
    Builder::new(text, token::events(text, parse_value)?).value(0)
}

/// Whether `text` is a way to spell the dotted key `path`.
pub fn spells_key(text: &str, path: &[Name]) -> bool {
    let text = text.trim_matches([' ', '\t']);
    let is_one_line = !text.contains(['\n', '\r']) && !text.starts_with('\u{feff}');
    let keys = token::events(text, parse_key).and_then(|events| Builder::new(text, events).path());
    is_one_line
        && keys.is_ok_and(|keys| {
            keys.iter().map(|(key, _)| key).eq(path)
                && keys.last().is_some_and(|(_, span)| span.end == text.len())
        })
}

type Key = (Name, Span);

struct Builder<'a> {
    text: &'a str,
    events: Peekable<std::vec::IntoIter<Event>>,
    /// Records repeat their keys, so each is allocated once.
    keys: BTreeSet<Name>,
    /// Where the last statement's line ended.
    line_end: Option<usize>,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str, events: Vec<Event>) -> Self {
        Self { text, events: events.into_iter().peekable(), keys: BTreeSet::new(), line_end: None }
    }

    fn section(&mut self, root: &mut Table, open: Event, rank: usize) -> Result<(), SyntaxError> {
        let path = self.path()?;
        let (opening, closing) = (token::span(open), token::span(self.next()?));
        let span = opening.start..closing.end;
        let statement = self.statement(span.clone(), opening.end..closing.start, rank);
        let (parent, key) = descend(root, &path, Form::Implicit, 0, &span)?;
        let is_list = open.kind() == EventKind::ArrayTableOpen;
        let empty = || Node::new(span.clone(), Body::Table(Form::Implicit, Table::default()));
        let mut node = child(parent, key, || match is_list {
            true => Node::new(span.clone(), Body::List(Form::Section, Vec::new())),
            false => empty(),
        });
        if is_list {
            let Body::List(Form::Section, elements) = &mut node.body else {
                return Err(defined_twice(key));
            };
            let index = elements.len();
            elements.push(empty());
            node = &mut elements[index];
        }
        let Body::Table(form @ Form::Implicit, table) = &mut node.body else {
            return Err(defined_twice(key));
        };
        (*form, node.span, node.statement) = (Form::Section, span, Some(statement));
        self.lines(table, path.len())
    }

    fn lines(&mut self, table: &mut Table, depth: usize) -> Result<(), SyntaxError> {
        let mut rank = 0;
        while let (path, Some(key)) = self.spanned_path()? {
            let mut node = self.value(depth + path.len())?;
            node.statement = Some(self.statement(key.start..node.span.end, key, rank));
            define(table, &path, node, depth)?;
            rank += 1;
        }
        Ok(())
    }

    fn statement(&mut self, whole: Span, key: Span, rank: usize) -> Box<Statement> {
        let end = self.text[whole.end..].find('\n').map_or(self.text.len(), |at| whole.end + at);
        let start = self.line_end.replace(end).map_or(0, |previous| previous + 1);
        Box::new(Statement { above: start..whole.start, key, after: whole.end..end, rank })
    }

    fn value(&mut self, depth: usize) -> Result<Node, SyntaxError> {
        let first = self.next()?;
        let span = token::span(first);
        let body = match first.kind() {
            _ if depth > token::DEPTH => return Err(token::too_deep(span)),
            EventKind::ArrayOpen => {
                let mut elements = Vec::new();
                while self.events.peek().is_some_and(|next| next.kind() != EventKind::ArrayClose) {
                    elements.push(self.value(depth + 1)?);
                }
                Body::List(Form::Inline, elements)
            }
            EventKind::InlineTableOpen => {
                let mut table = Table::default();
                while let (path, Some(_)) = self.spanned_path()? {
                    let node = self.value(depth + path.len())?;
                    define(&mut table, &path, node, depth)?;
                }
                table.entries.shrink_to_fit();
                Body::Table(Form::Inline, table)
            }
            _ => return Ok(Node::new(span, Body::Scalar(token::scalar(self.text, first)?))),
        };
        Ok(Node::new(span.start..self.next()?.span().end(), body))
    }

    /// The dotted key that comes next, and its span unless there is none.
    fn spanned_path(&mut self) -> Result<(Vec<Key>, Option<Span>), SyntaxError> {
        let path = self.path()?;
        let span = path.first().zip(path.last()).map(|(first, last)| first.1.start..last.1.end);
        Ok((path, span))
    }

    fn path(&mut self) -> Result<Vec<Key>, SyntaxError> {
        let mut path = Vec::new();
        while let Some(event) = self.events.next_if(|next| next.kind() == EventKind::SimpleKey) {
            let decoded = token::key(self.text, event)?;
            let key = self.keys.get(&*decoded).cloned().unwrap_or_else(|| {
                let key = Name::from(decoded);
                self.keys.insert(key.clone());
                key
            });
            path.push((key, token::span(event)));
        }
        Ok(path)
    }

    fn next(&mut self) -> Result<Event, SyntaxError> {
        let end = self.text.len();
        let missing = || SyntaxError { message: "expected a value".to_owned(), span: end..end };
        self.events.next().ok_or_else(missing)
    }
}

fn define(table: &mut Table, path: &[Key], node: Node, depth: usize) -> Result<(), SyntaxError> {
    let (parent, key) = descend(table, path, Form::Dotted, depth, &node.span)?;
    if parent.position(&key.0).is_some() {
        return Err(defined_twice(key));
    }
    parent.push(Entry { key: key.0.clone(), key_span: key.1.clone(), node });
    Ok(())
}

/// Follows all but the last key of `path`, making the tables that are missing in the given form.
fn descend<'t, 'p>(
    mut table: &'t mut Table,
    path: &'p [Key],
    made: Form,
    depth: usize,
    span: &Span,
) -> Result<(&'t mut Table, &'p Key), SyntaxError> {
    let Some((last, leading)) = path.split_last() else {
        return Err(SyntaxError { message: "expected a key".to_owned(), span: span.clone() });
    };
    if depth + path.len() > token::DEPTH {
        return Err(token::too_deep(span.clone()));
    }
    let is_header = made == Form::Implicit;
    for key in leading {
        let node =
            child(table, key, || Node::new(key.1.clone(), Body::Table(made, Table::default())));
        let body = match &mut node.body {
            Body::List(Form::Section, elements) => {
                elements.last_mut().filter(|_| is_header).map(|last| &mut last.body)
            }
            body => Some(body),
        };
        let Some(Body::Table(form, inner)) = body else { return Err(defined_twice(key)) };
        if *form == Form::Inline || (*form != Form::Dotted && !is_header) {
            return Err(defined_twice(key));
        }
        table = inner;
    }
    Ok((table, last))
}

fn child<'t>(table: &'t mut Table, key: &Key, make: impl FnOnce() -> Node) -> &'t mut Node {
    let index = table.position(&key.0).unwrap_or_else(|| {
        table.push(Entry { key: key.0.clone(), key_span: key.1.clone(), node: make() })
    });
    &mut table.entries[index].node
}

fn defined_twice((key, span): &Key) -> SyntaxError {
    SyntaxError { message: format!("`{key}` is defined twice"), span: span.clone() }
}
