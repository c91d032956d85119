//! A key's text with unknowns in it, and what each unknown's text reveals about its value.

use std::rc::Rc;

use super::lexicon::fixed_width;
use super::term::{Grain, Letters};
use super::{Language, Lexicon, Term, Variable, View};
use crate::design::field::{FieldType, Precision, TimeForm, TimePart, Zone};
use crate::design::{Function, Hole};

/// One step of a key's text.
#[derive(Clone, Debug)]
pub enum Piece {
    Char(char),
    Slot(Rc<Slot>),
}

/// A hole that is filled from an unknown.
#[derive(Clone, Debug)]
pub struct Slot {
    pub language: Rc<Language>,
    /// `None` for text of which only the language is known.
    pub(super) content: Option<Content>,
}

#[derive(Clone, Debug)]
pub(super) struct Content {
    pub term: Term,
    pub encoding: Encoding,
    /// Whether text order follows value order among slots that all have this set.
    pub ordered: bool,
    /// The hole as written, and the type that it reads.
    pub source: Option<(Hole, FieldType)>,
}

/// A one-to-one way of writing values. Two slots of one encoding have equal text exactly when their
/// terms are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    /// The term is the text.
    Text,
    /// ASCII text that has letters of one case, written in the other.
    Recased {
        to_upper: bool,
    },
    Bool,
    /// With zeros up to `width`. An epoch's term is an instant, so its unit matters.
    Digits {
        width: u32,
        descending: bool,
        epoch: Option<Precision>,
    },
    Period(TimePart),
    Timestamp(TimeForm),
}

impl Slot {
    pub(super) fn new(lexicon: &Lexicon, variable: &Rc<Variable>, function: Function) -> Self {
        let field_type = &variable.field_type;
        let Letters { lower, upper, beyond_ascii } = variable.letters;
        let own_view = variable.view_of(function);
        let (view, encoding, ordered) = match (function, field_type.through(function)) {
            (Function::Lower, _) if upper && !lower && !beyond_ascii => {
                (View::Whole, Encoding::Recased { to_upper: false }, false)
            }
            (Function::Upper, _)
                if lower && !beyond_ascii && (!upper || field_type.ignores_case()) =>
            {
                (variable.view_of(Function::Lower), Encoding::Recased { to_upper: true }, false)
            }
            (Function::Pad(_) | Function::Desc(_), _) => digits(own_view, field_type, function),
            (_, result) if result.is_number() => digits(own_view, &result, Function::Plain),
            (_, FieldType::Bool) => (own_view, Encoding::Bool, true),
            (_, FieldType::Period(part)) => (own_view, Encoding::Period(part), true),
            (_, FieldType::Timestamp(form)) if form.zone == Zone::Offset => {
                (View::Spelling, Encoding::Text, true)
            }
            (_, FieldType::Timestamp(form)) => {
                (own_view, Encoding::Timestamp(form), form.keeps_order())
            }
            _ => (own_view, Encoding::Text, true),
        };
        let source = Some((Hole { name: variable.name.clone(), function }, field_type.clone()));
        let content =
            Content { term: Term::Variable(variable.clone(), view), encoding, ordered, source };
        Self { language: lexicon.hole(field_type, function), content: Some(content) }
    }

    /// The slot that holds just `text`, written as this slot writes it. `None` if it never does.
    pub(super) fn holding(&self, text: &str) -> Option<Self> {
        let content = self.content.as_ref()?;
        let term = match (content.encoding, &content.term) {
            (Encoding::Text, Term::Variable(_, View::Spelling)) => return None,
            (Encoding::Text, _) => Term::value(text),
            (Encoding::Recased { to_upper: true }, _) if self.language.accepts(text) => {
                Term::value(text.to_ascii_lowercase())
            }
            (Encoding::Recased { .. }, _) if self.language.accepts(text) => {
                Term::value(text.to_ascii_uppercase())
            }
            _ => {
                let (hole, field_type) = content.source.as_ref()?;
                let (field_type, function) = match hole.function {
                    Function::Pad(_) | Function::Desc(_) => (field_type.clone(), hole.function),
                    function => (field_type.through(function), Function::Plain),
                };
                Term::Constant(field_type.meaning(&field_type.unrender(function, text)?))
            }
        };
        Some(Self {
            language: Rc::new(Language::literal(text)),
            content: Some(Content { term, source: None, ..*content }),
        })
    }

    /// A time as the coarser period that it begins with, and the text after that.
    pub(super) fn split_at(&self, part: TimePart, lexicon: &Lexicon) -> Option<[Self; 2]> {
        let content = self.content.as_ref()?;
        let whole = match content.encoding {
            Encoding::Period(own) if own > part => FieldType::Period(own),
            Encoding::Timestamp(form) => FieldType::Timestamp(form),
            _ => return None,
        };
        let (hole, field_type) = content.source.clone()?;
        let period = Content {
            term: content.term.viewed(View::Floor(Grain::Part(part)))?,
            encoding: Encoding::Period(part),
            ordered: true,
            source: Some((Hole { function: Function::Part(part), ..hole }, field_type)),
        };
        Some([
            Self { language: lexicon.time(&FieldType::Period(part), None), content: Some(period) },
            Self { language: lexicon.time(&whole, Some(part)), content: None },
        ])
    }

    pub(super) fn encoding(&self) -> Option<Encoding> {
        self.content.as_ref().map(|content| content.encoding)
    }
}

fn digits(view: View, field_type: &FieldType, function: Function) -> (View, Encoding, bool) {
    let fixed = field_type.numbers().and_then(|number| fixed_width(&number, function));
    let (least, descending) = match function {
        Function::Pad(width) => (width, false),
        Function::Desc(width) => (width, true),
        _ => (1, false),
    };
    let epoch = if let FieldType::Epoch(unit) = field_type { Some(*unit) } else { None };
    (view, Encoding::Digits { width: fixed.unwrap_or(least), descending, epoch }, fixed.is_some())
}

impl Piece {
    pub(super) fn as_char(&self) -> Option<char> {
        if let Self::Char(c) = self { Some(*c) } else { None }
    }

    /// Whether two pieces always have the same text.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Char(left), Self::Char(right)) => left == right,
            (Self::Slot(left), Self::Slot(right)) => {
                (left.content.as_ref().zip(right.content.as_ref())).is_some_and(|(left, right)| {
                    left.encoding == right.encoding && left.term == right.term
                })
            }
            _ => false,
        }
    }
}

impl From<Slot> for Piece {
    fn from(slot: Slot) -> Self {
        Self::Slot(Rc::new(slot))
    }
}

/// Every text of `row`, with its slots taken as independent. Piece `n` is part `n`.
pub(super) fn language_of(row: &[Piece]) -> Language {
    let part = |piece: &Piece| match piece {
        Piece::Char(c) => Rc::new(Language::literal(c.encode_utf8(&mut [0; 4]))),
        Piece::Slot(slot) => slot.language.clone(),
    };
    Language::concatenation(row.iter().map(part).collect::<Vec<_>>().iter().map(|part| &**part))
}
