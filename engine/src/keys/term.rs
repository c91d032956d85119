//! The unknowns that proofs speak of.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::design::field::{FieldType, Instant, Meaning, Precision, TimePart, Zone, lower, upper};
use crate::design::{Function, Hole, Segment, Template};
use crate::dynamo::{Name, Value};

/// Whose value a variable is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Record,
    /// A second record: a rival for a key, the next in an order, or the first after an update.
    Other,
    Parameter,
}

/// A field of some record, or a parameter. One proof has one variable of each scope and name.
#[derive(Debug)]
pub struct Variable {
    pub scope: Scope,
    pub name: Name,
    pub field_type: FieldType,
    pub(super) letters: Letters,
}

/// Which characters a variable's text can hold, as far as changing case cares.
#[derive(Clone, Copy, Debug)]
pub(super) struct Letters {
    pub lower: bool,
    pub upper: bool,
    pub beyond_ascii: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    Variable(Rc<Variable>, View),
    Constant(Meaning),
    /// Text that is put together from parameters.
    Text(Template),
}

/// A function of a variable. Times stand for instants, and text for its exact characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    Whole,
    Lower,
    Upper,
    /// The text of a timestamp with an offset, which its instant does not determine.
    Spelling,
    Floor(Grain),
    /// The hash takes a time's text, so two times share a shard only if they also share a form.
    Shard(u32, Option<(Grain, &'static str, Zone)>),
}

/// A step of time, from the coarsest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grain {
    Part(TimePart),
    Fraction(Precision),
}

impl Term {
    /// This term seen through `view`, in its simplest form. `None` where that means nothing.
    pub fn viewed(&self, view: View) -> Option<Self> {
        match (self, view) {
            (Self::Variable(variable, own), _) => {
                variable.compose(*own, view).map(|view| Self::Variable(variable.clone(), view))
            }
            (Self::Constant(Meaning::Instant(instant)), View::Floor(grain)) => {
                Some(Self::Constant(Meaning::Instant(grain.floor(*instant))))
            }
            (Self::Constant(Meaning::Value(Value::S(text))), View::Lower) => {
                Some(Self::value(lower(text)))
            }
            (Self::Constant(Meaning::Value(Value::S(text))), View::Upper) => {
                Some(Self::value(upper(text)))
            }
            (Self::Constant(Meaning::Value(value)), View::Shard(shards, None)) => {
                FieldType::Any.apply(Function::Shard(shards), value).map(Self::value)
            }
            (Self::Text(template), View::Lower) => lowered(template).map(Self::Text),
            _ => None,
        }
    }

    pub fn value(value: impl Into<Value>) -> Self {
        Self::Constant(Meaning::Value(value.into()))
    }

    /// The type of the values that it can have, where that is narrower than their kind.
    pub(super) fn range(&self) -> Option<FieldType> {
        match self {
            Self::Variable(variable, View::Whole) => Some(variable.field_type.clone()),
            Self::Variable(variable, View::Shard(shards, _)) => {
                Some(variable.field_type.through(Function::Shard(*shards)))
            }
            _ => None,
        }
    }
}

/// The template of the same text in lower case.
pub fn lowered(template: &Template) -> Option<Template> {
    let segment = |segment: &Segment| match segment {
        Segment::Literal(text) => Some(Segment::Literal(lower(text))),
        Segment::Hole(Hole { name, function: Function::Plain | Function::Lower }) => {
            Some(Segment::Hole(Hole { name: name.clone(), function: Function::Lower }))
        }
        Segment::Hole(_) => None,
    };
    template.segments().iter().map(segment).collect()
}

impl Variable {
    /// The view that a hole's function takes of the variable.
    pub(super) fn view_of(&self, function: Function) -> View {
        let view = match function {
            Function::Plain | Function::Pad(_) | Function::Desc(_) => View::Whole,
            Function::Lower => View::Lower,
            Function::Upper => View::Upper,
            Function::Part(part) => View::Floor(Grain::Part(part)),
            Function::Time(form) => View::Floor(Grain::Fraction(form.precision)),
            Function::Shard(shards) => View::Shard(shards, self.clock()),
        };
        self.compose(View::Whole, view).unwrap_or(view)
    }

    /// The one view that gives `outer` of `inner` of the variable.
    fn compose(&self, inner: View, outer: View) -> Option<View> {
        let Letters { lower, upper, beyond_ascii } = self.letters;
        let is_text = matches!(self.field_type, FieldType::Text(_) | FieldType::Enum(_));
        match (inner, outer) {
            (View::Spelling, View::Whole) => Some(View::Whole),
            (View::Whole, View::Lower) if is_text => {
                Some(if upper || beyond_ascii { outer } else { View::Whole })
            }
            (View::Whole, View::Upper) if is_text => {
                Some(if lower || beyond_ascii { outer } else { View::Whole })
            }
            (View::Lower | View::Upper, View::Lower | View::Upper) if !beyond_ascii => {
                self.compose(View::Whole, outer)
            }
            (View::Whole, View::Floor(grain)) => {
                Some(if grain < self.clock()?.0 { outer } else { View::Whole })
            }
            (View::Floor(own), View::Floor(grain)) => Some(View::Floor(own.min(grain))),
            (View::Whole, View::Shard(_, clock)) => (clock == self.clock()
                && clock.is_none_or(|(.., zone)| zone != Zone::Offset))
            .then_some(outer),
            _ => None,
        }
    }

    fn clock(&self) -> Option<(Grain, &'static str, Zone)> {
        let (grain, zone) = match self.field_type {
            FieldType::Period(part) => (Grain::Part(part), Zone::None),
            FieldType::Timestamp(form) => (Grain::Fraction(form.precision), form.zone),
            FieldType::Epoch(unit) => (Grain::Fraction(unit), Zone::None),
            _ => return None,
        };
        Some((grain, self.field_type.name(), zone))
    }
}

impl Grain {
    fn floor(self, instant: Instant) -> Instant {
        match self {
            Self::Part(part) => instant.start_of(part),
            Self::Fraction(precision) => instant.round_down(precision),
        }
    }
}

impl Ord for Variable {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.scope, &self.name).cmp(&(other.scope, &other.name))
    }
}

impl PartialOrd for Variable {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Variable {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Variable {}
