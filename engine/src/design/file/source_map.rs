//! Between places in a design and bytes of the text that it was read from.

use std::collections::BTreeMap;

use super::source::Source;
use crate::design::Place;
use crate::design::document::notation::tree::{Body, Node, Table};
use crate::design::document::notation::{parse, span_in_string};
use crate::design::document::position::GAP;
use crate::design::document::{Data, Design, Form, Id, Inner, Kind};
use crate::dynamo::syntax::Span;

/// Locates places in a text. It keeps one span for each record, and parses a record when asked.
#[derive(Debug)]
pub struct SourceMap {
    source: Source,
    root: Node,
    /// The design exactly as read, in which a row's position gives its index.
    read: Design,
    /// The id as read of each part, when the caller knows the parts by other ids.
    aliases: Option<BTreeMap<Id, Id>>,
}

impl SourceMap {
    pub(super) fn new(source: Source, mut root: Node, read: Design) -> Self {
        hollow_rows(&mut root, Kind::Design);
        Self { source, root, read, aliases: None }
    }

    pub(super) fn with_aliases(self, aliases: BTreeMap<Id, Id>) -> Self {
        Self { aliases: Some(aliases), ..self }
    }

    /// The bytes that a place stands for, or the closest thing around it that the text has.
    pub fn locate(&self, place: &Place) -> Span {
        self.source.to_original(&self.find(place).unwrap_or_default())
    }

    fn find(&self, place: &Place) -> Option<Span> {
        let id = self.aliases.as_ref().map_or(Some(&place.part), |ids| ids.get(&place.part))?;
        let kind = self.read.part(*id)?.kind;
        let (mut key, mut node) = self.node_of(*id)?;
        let row = self.reparsed(kind, node);
        let shift = row.as_ref().map_or(0, |_| node.span.start);
        node = row.as_ref().unwrap_or(node);
        let property = place.property.clone().filter(|_| !is_own_value(kind, node));
        let mut is_exact = true;
        for step in property.map(Inner::Key).iter().chain(&place.path) {
            match node.child(step) {
                Some(child) => (key, node) = child,
                None => {
                    is_exact = false;
                    break;
                }
            }
        }
        let span = match (key, &node.body, &place.span) {
            _ if std::ptr::eq(node, &self.root) => return None,
            (Some(key), ..) if place.on_name && is_exact => key.clone(),
            (_, Body::Scalar(Data::Text(_)), Some(inner)) => {
                let start = node.span.start;
                let spelling = &self.source.text[shift + start..shift + node.span.end];
                let inner = span_in_string(spelling, inner);
                start + inner.start..start + inner.end
            }
            _ => node.span.clone(),
        };
        Some(shift + span.start..shift + span.end)
    }

    fn node_of(&self, id: Id) -> Option<(Option<&Span>, &Node)> {
        if id == Id::ROOT {
            return Some((None, &self.root));
        }
        let part = self.read.part(id)?;
        let (_, parent) = self.node_of(part.parent)?;
        let (_, group) = parent.child(&Inner::Key(part.kind.section().into()))?;
        group.child(&if part.kind.is_row() {
            Inner::Index(usize::try_from(part.position / GAP - 1).ok()?)
        } else {
            Inner::Key(part.name.clone())
        })
    }

    /// An inline row in full, with spans that count from its own start.
    fn reparsed(&self, kind: Kind, node: &Node) -> Option<Node> {
        let is_hollow = kind.is_row() && node.form() == Form::Inline;
        is_hollow.then(|| parse::value(&self.source.text[node.span.clone()]).ok())?
    }

    /// The innermost value whose text, key, line or comment holds the byte at `offset`.
    pub fn place_at(&self, offset: usize) -> Place {
        let offset = self.source.to_cleaned(offset);
        let mut path = path_to(&self.root, offset).unwrap_or_default();
        let (mut id, mut kind) = (Id::ROOT, Kind::Design);
        while let Some(child) = self.child(id, kind, &path) {
            (id, kind) = child;
            path.drain(..2);
        }
        let node = self.node_of(id).map_or(&self.root, |(_, node)| node);
        if let Some(row) = self.reparsed(kind, node) {
            path = path_to(&row, offset.saturating_sub(node.span.start)).unwrap_or_default();
        }
        if is_own_value(kind, node) {
            path.insert(0, Inner::Key(if kind == Kind::Key { "value" } else { "type" }.into()));
        }
        let alias = self.aliases.iter().flatten().find(|(_, read)| **read == id);
        let place = Place::of(alias.map_or(id, |(alias, _)| *alias));
        match path.as_slice() {
            [Inner::Key(key), rest @ ..] if !kind.reserves(key) => {
                Place { path: rest.to_vec(), ..place.property(key.clone()) }
            }
            _ => place,
        }
    }

    /// The child that the first two steps of `path` lead to.
    fn child(&self, parent: Id, parent_kind: Kind, path: &[Inner]) -> Option<(Id, Kind)> {
        let [Inner::Key(section), step, ..] = path else { return None };
        let kind = parent_kind.child_under(section)?;
        let id = match step {
            Inner::Key(name) => self.read.find(parent, kind, name)?,
            Inner::Index(index) => self.read.children(parent, kind).nth(*index)?.0,
        };
        Some((id, kind))
    }
}

impl Default for SourceMap {
    /// The map of no text, which puts every place at the start.
    fn default() -> Self {
        let root = Node::new(0..0, Body::Table(Form::Section, Table::default()));
        Self::new(Source::default(), root, Design::default())
    }
}

/// Whether the part's node is its one property, as with `x = "id"`.
fn is_own_value(kind: Kind, node: &Node) -> bool {
    kind == Kind::Key || (kind == Kind::Field && !matches!(node.body, Body::Table(..)))
}

fn path_to(node: &Node, offset: usize) -> Option<Vec<Inner>> {
    let touches = |span: &Span| span.start <= offset && offset <= span.end;
    let within = |step: Inner, rest: Vec<Inner>| [vec![step], rest].concat();
    let inside = match &node.body {
        Body::Scalar(_) => None,
        Body::List(_, elements) => elements.iter().enumerate().find_map(|(index, element)| {
            Some(within(Inner::Index(index), path_to(element, offset)?))
        }),
        Body::Table(_, table) => table.entries.iter().find_map(|entry| {
            let is_on_key = entry.node.form() == Form::Inline && touches(&entry.key_span);
            let rest = path_to(&entry.node, offset).or_else(|| is_on_key.then(Vec::new))?;
            Some(within(Inner::Key(entry.key.clone()), rest))
        }),
    };
    let own = node.statement.as_ref().map(|statement| statement.above.start..statement.after.end);
    inside.or_else(|| touches(own.as_ref().unwrap_or(&node.span)).then(Vec::new))
}

/// Drops the insides of inline records and items, which are most of a large file.
fn hollow_rows(node: &mut Node, kind: Kind) {
    let Body::Table(_, table) = &mut node.body else { return };
    for group in &mut table.entries {
        match (kind.child_under(&group.key), &mut group.node.body) {
            (Some(_), Body::List(Form::Inline, rows)) => {
                for row in rows {
                    row.body = Body::Table(Form::Inline, Table::default());
                }
            }
            (Some(child), Body::Table(_, named)) => {
                for entry in &mut named.entries {
                    hollow_rows(&mut entry.node, child);
                }
            }
            _ => {}
        }
    }
}
