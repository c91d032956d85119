//! A design's text while a person edits it.

use crate::design::file::{self, ReadError, SourceMap};
use crate::design::{Design, Diagnostic, Edit, Id, Ids, Inner, Kind, Place};
use crate::dynamo::syntax::Span;

/// The text, and the design that it last described.
#[derive(Default)]
pub struct Draft {
    text: String,
    base: Design,
    map: SourceMap,
    /// Why the text describes no design now.
    error: Option<Diagnostic>,
    is_folded: bool,
}

impl Draft {
    /// A folded draft leaves out records and items, so that its cost does not depend on them.
    pub fn new(design: &Design, is_folded: bool) -> Self {
        let base = if is_folded { without_rows(design) } else { design.clone() };
        let (text, map) = file::write_mapped(&base);
        Self { text, base, map, error: None, is_folded }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn error(&self) -> Option<&Diagnostic> {
        self.error.as_ref()
    }

    /// Takes the new text and gives what it changes in `design`: nothing while it has an error.
    pub fn edit(&mut self, text: String, design: &Design, ids: &mut Ids) -> Vec<Edit> {
        let revision =
            file::reread(&text, &self.base, ids).map_err(unreadable).and_then(|revision| {
                let mut harmful = revision
                    .edits
                    .iter()
                    .filter(|_| self.is_folded)
                    .filter_map(|it| harm(design, it));
                harmful.next().map_or(Ok(()), Err).map(|()| revision)
            });
        (self.text, self.error) = (text, revision.as_ref().err().cloned());
        let Ok(revision) = revision else { return Vec::new() };
        (self.base, self.map) = (revision.design, revision.map);
        revision.edits
    }

    /// The text's error if it has one, or else `diagnostics`, each with a span of the text.
    pub fn located(&self, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let located = |diagnostic: &Diagnostic| {
            let place = diagnostic.place.clone().span(self.locate(&diagnostic.place)?);
            Some(Diagnostic { place, ..diagnostic.clone() })
        };
        self.error.iter().cloned().chain(diagnostics.iter().filter_map(located)).collect()
    }

    pub fn locate(&self, place: &Place) -> Option<Span> {
        (self.error.is_none() && self.base.part(place.part).is_some())
            .then(|| self.map.locate(place))
    }

    pub fn part_at(&self, offset: usize) -> Option<Id> {
        self.error.is_none().then(|| self.map.place_at(offset).part)
    }
}

/// How many records and items a design has.
pub fn row_count(design: &Design) -> usize {
    design.parts().len() - structure(design, Id::ROOT, Kind::Design).len() - 1
}

fn unreadable(ReadError { message, hint, span, .. }: ReadError) -> Diagnostic {
    Diagnostic { hint, ..Diagnostic::error(Place::of(Id::ROOT).span(span), message) }
}

/// Why an edit should not be made by someone who cannot see the rows.
fn harm(design: &Design, edit: &Edit) -> Option<Diagnostic> {
    let (Edit::Remove { id } | Edit::Relabel { id, .. }) = edit else { return None };
    let part = design.part(*id)?;
    let (holder, rows) = match (part.kind, edit) {
        (Kind::Field, _) => (part.parent, Kind::Record),
        (Kind::Entity, Edit::Remove { .. }) => (*id, Kind::Record),
        (Kind::Table, Edit::Remove { .. }) => (*id, Kind::Item),
        _ => return None,
    };
    design.children(holder, rows).next()?;
    let message = format!(
        "{} that are folded away depend on the {} `{}`",
        rows.section(),
        part.kind,
        part.name
    );
    Some(
        Diagnostic::error(Place::of(Id::ROOT), message)
            .hint("Rename or delete it in Design, where they follow."),
    )
}

fn without_rows(design: &Design) -> Design {
    let root = design.root();
    let properties =
        root.properties().map(|(key, value)| Edit::set(Id::ROOT, key.clone(), value.clone()));
    let keys = root.properties().map(|(key, _)| key.clone()).chain(["format".into()]);
    let anchors = keys.map(|key| vec![Inner::Key(key)]).chain([Vec::new()]);
    let comments = anchors.filter_map(|anchor| {
        let trivia = Box::new(root.layout().get(&anchor)?.clone());
        Some(Edit::Format { id: Id::ROOT, anchor, trivia })
    });
    let parts = structure(design, Id::ROOT, Kind::Design).into_iter();
    let parts = parts.filter_map(|id| Some(Edit::Add { id, part: design.part(id)?.clone() }));
    let edits: Vec<_> = properties.chain(comments).chain(parts).collect();
    Design::default().apply(&edits).unwrap_or_else(|_| design.clone())
}

/// The parts within one, other than rows, parents first.
fn structure(design: &Design, id: Id, kind: Kind) -> Vec<Id> {
    let kinds = kind.children().iter().filter(|kind| !kind.is_row());
    let children = kinds.flat_map(|kind| design.children(id, *kind));
    children
        .flat_map(|(id, part)| std::iter::once(id).chain(structure(design, id, part.kind)))
        .collect()
}
