//! Statements about terms, and the bounds that stand in for one that cannot be said exactly.

use std::ops::{BitAnd, BitOr, Not};

use super::{Scope, Term};
use crate::dynamo::Name;
use crate::dynamo::syntax::Comparator;

/// Negations are pushed down to the leaves. An absent field still has some value of its type, which
/// nothing should rely on without [`Fact::Present`].
#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Compare(Term, Comparator, Term),
    BeginsWith(Term, Term, bool),
    Fact(Fact, bool),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

/// Something that is true or false for reasons that proofs do not look into.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Present(Scope, Name),
    /// A DynamoDB condition on stored fields, by its text.
    Holds(Scope, String),
}

/// What is known of a statement: it implies `necessary`, and follows from `sufficient`.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    pub necessary: Formula,
    pub sufficient: Formula,
}

impl Formula {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn of(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub fn compare(left: &Term, comparator: Comparator, right: &Term) -> Self {
        let order = match (left, right) {
            (Term::Constant(left), Term::Constant(right)) => left.compare(right),
            _ => (left == right).then_some(std::cmp::Ordering::Equal),
        };
        order.map_or_else(
            || Self::Compare(left.clone(), comparator, right.clone()),
            |order| Self::of(comparator.holds(order)),
        )
    }

    /// Stops taking parts at the first that is plainly false.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::All(inner) => flat.extend(inner),
                part if part.is_false() => return part,
                part => flat.push(part),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::All(flat) }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Any(inner) => flat.extend(inner),
                Self::All(inner) if inner.is_empty() => return Self::TRUE,
                part => flat.push(part),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Any(flat) }
    }

    pub fn is_false(&self) -> bool {
        matches!(self, Self::Any(parts) if parts.is_empty())
    }

    /// True only if `conclusion` holds whenever this does. False means no more than "not shown".
    pub fn implies(&self, conclusion: &Self) -> bool {
        !(self.clone() & !conclusion.clone()).may_hold()
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Compare(left, comparator, right) => {
                Self::Compare(left, comparator.negated(), right)
            }
            Self::BeginsWith(text, prefix, truth) => Self::BeginsWith(text, prefix, !truth),
            Self::Fact(fact, truth) => Self::Fact(fact, !truth),
            Self::All(parts) => Self::Any(parts.into_iter().map(Not::not).collect()),
            Self::Any(parts) => Self::All(parts.into_iter().map(Not::not).collect()),
        }
    }
}

impl BitAnd for Formula {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::all([self, other])
    }
}

impl BitOr for Formula {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::any([self, other])
    }
}

impl Bounds {
    pub const UNKNOWN: Self = Self { necessary: Formula::TRUE, sufficient: Formula::FALSE };
    pub const FALSE: Self = Self { necessary: Formula::FALSE, sufficient: Formula::FALSE };

    pub fn is_exact(&self) -> bool {
        self.necessary == self.sufficient
    }

    /// Stops taking parts at the first that is plainly false.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut sufficient = Vec::new();
        let necessary = Formula::all(parts.into_iter().map(|part| {
            sufficient.push(part.sufficient);
            part.necessary
        }));
        Self { necessary, sufficient: Formula::all(sufficient) }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let (necessary, sufficient): (Vec<_>, Vec<_>) =
            parts.into_iter().map(|part| (part.necessary, part.sufficient)).unzip();
        Self { necessary: Formula::any(necessary), sufficient: Formula::any(sufficient) }
    }

    /// The statement together with `guard`.
    pub fn given(self, guard: Formula) -> Self {
        Self::all([guard.into(), self])
    }

    /// What two accounts of one statement say together.
    pub fn sharpened(self, other: Self) -> Self {
        Self {
            necessary: self.necessary & other.necessary,
            sufficient: self.sufficient | other.sufficient,
        }
    }
}

impl From<Formula> for Bounds {
    fn from(exact: Formula) -> Self {
        Self { necessary: exact.clone(), sufficient: exact }
    }
}

impl Not for Bounds {
    type Output = Self;

    fn not(self) -> Self {
        Self { necessary: !self.sufficient, sufficient: !self.necessary }
    }
}
