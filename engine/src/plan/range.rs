//! Proposes the condition on a sort key at its first open hole.

use itertools::Itertools;

use super::keying::Keyer;
use crate::design::field::{FieldType, TextFormat};
use crate::design::{Function, Hole, Operand, Segment, Template, Test};
use crate::dynamo::syntax::{Comparator, Expr, ExprKind};
use crate::dynamo::{KeyAttribute, KeyType, Value};

/// An attribute, and text to compare it with.
#[derive(Clone)]
pub(super) struct KeyText<'a> {
    pub attribute: &'a KeyAttribute,
    pub text: Template,
}

/// Conditions for a key that is `known` up to `hole`, from the narrowest. `None` is no condition.
pub(super) fn tests(
    keyer: Keyer<'_>,
    known: &KeyText<'_>,
    hole: &Hole,
    rest: &[Segment],
) -> Vec<Option<Expr>> {
    let follows = match rest.first() {
        None => None,
        Some(Segment::Literal(text)) => text.chars().next(),
        Some(Segment::Hole(_)) => Some('}'),
    };
    let ends = limits(keyer.tests_of(&hole.name))
        .filter_map(|limit| end(keyer, hole, follows, limit))
        .collect_vec();
    let [low, high] =
        [[Comparator::Ge, Comparator::Gt], [Comparator::Le, Comparator::Lt]].map(|side| {
            ends.iter()
                .find(|(comparator, _)| side.contains(comparator))
                .map(|(comparator, text)| (*comparator, known.and(text)))
        });
    let beginnings = keyer
        .tests_of(&hole.name)
        .filter_map(|(subject, test)| beginning(keyer, hole, subject, test));
    let mut tests = beginnings.filter_map(|text| known.and(&text).begins()).collect_vec();

    if let (Some((comparator, bound)), None) | (None, Some((comparator, bound))) = (&low, &high) {
        tests.extend(bound.compared(*comparator));
    }
    if low.is_some() || high.is_some() {
        // `#` sorts below all that can extend a value, except in free text.
        let is_delimited = |hole| {
            keyer.subject_type(hole).is_some_and(
                |it| !matches!(it, FieldType::Text(text) if text.format == TextFormat::Free),
            )
        };
        let low = low.map_or_else(
            || known.clone(),
            |(comparator, bound)| match comparator {
                Comparator::Gt if bound.attribute.key_type == KeyType::S && is_delimited(hole) => {
                    bound.and(&Template::literal("#"))
                }
                _ => bound,
            },
        );
        tests.extend(
            high.map(|(_, bound)| bound)
                .or_else(|| known.successor())
                .and_then(|high| low.up_to(&high)),
        );
    }
    tests.into_iter().map(Some).chain([known.begins()]).collect()
}

/// The one-sided comparisons that tests amount to.
pub(super) fn limits<'a>(
    tests: impl Iterator<Item = (&'a Hole, &'a Test)>,
) -> impl Iterator<Item = (&'a Hole, Comparator, &'a Operand)> {
    tests.flat_map(|(subject, test)| match test {
        Test::Compare(Comparator::Eq | Comparator::Ne, _) => vec![],
        Test::Compare(comparator, operand) => vec![(subject, *comparator, operand)],
        Test::Between(low, high) => {
            vec![(subject, Comparator::Ge, low), (subject, Comparator::Le, high)]
        }
        _ => vec![],
    })
}

/// What the text of `hole` begins with, given a test: a prefix, or a period that holds the time.
pub(super) fn beginning(
    keyer: Keyer<'_>,
    hole: &Hole,
    subject: &Hole,
    test: &Test,
) -> Option<Template> {
    match (test, subject.function) {
        (Test::BeginsWith(Operand::Parameter(name)), Function::Plain)
            if hole.function == Function::Plain =>
        {
            Some(Template::hole(Hole::plain(name.clone())))
        }
        (Test::BeginsWith(prefix), _) => keyer.fill(hole, subject, prefix),
        (Test::Compare(Comparator::Eq, period), Function::Part(_)) => {
            keyer.fill(subject, subject, period)
        }
        _ => None,
    }
}

/// The comparison of the text from `hole` on that stands for a limit. `follows` is the character after
/// the hole. Where the text cannot tell the limit exactly, it takes in more.
pub(super) fn end(
    keyer: Keyer<'_>,
    hole: &Hole,
    follows: Option<char>,
    (subject, comparator, operand): (&Hole, Comparator, &Operand),
) -> Option<(Comparator, Template)> {
    let (mut text, follows) = match (keyer.fill(hole, subject, operand), subject.function) {
        (Some(text), _) => (text, follows),
        (None, Function::Part(part)) => {
            (keyer.fill(subject, subject, operand)?, Some(part.separator()))
        }
        (None, _) => return None,
    };
    let is_coarser = matches!(hole.function, Function::Part(_) | Function::Time(_))
        && hole.function != subject.function;
    let converts =
        text.holes().any(|hole| matches!(hole.function, Function::Part(_) | Function::Time(_)));
    let comparator = match comparator {
        Comparator::Gt if is_coarser || converts => Comparator::Ge,
        Comparator::Lt if is_coarser || converts => Comparator::Le,
        exact => exact,
    };
    let comparator =
        if matches!(hole.function, Function::Desc(_)) { comparator.flipped() } else { comparator };
    let Some(follows) = follows else { return Some((comparator, text)) };
    if matches!(comparator, Comparator::Gt | Comparator::Le) {
        text.push_literal(&next_char(follows)?.to_string());
    }
    Some((
        if matches!(comparator, Comparator::Gt | Comparator::Ge) {
            Comparator::Ge
        } else {
            Comparator::Le
        },
        text,
    ))
}

fn next_char(c: char) -> Option<char> {
    (c..=char::MAX).nth(1)
}

impl KeyText<'_> {
    pub fn and(&self, more: &Template) -> Self {
        Self {
            text: self.text.segments().iter().chain(more.segments()).cloned().collect(),
            ..*self
        }
    }

    pub fn equals(&self) -> Option<Expr> {
        self.compared(Comparator::Eq)
    }

    pub fn compared(&self, comparator: Comparator) -> Option<Expr> {
        Some(Expr::compare(comparator, self.subject(), self.operand()?))
    }

    pub fn begins(&self) -> Option<Expr> {
        (self.attribute.key_type != KeyType::N)
            .then_some(Expr::call("begins_with", [self.subject(), self.operand()?]))
    }

    pub fn up_to(&self, high: &Self) -> Option<Expr> {
        Some(Expr::new(ExprKind::Between(
            self.subject().into(),
            self.operand()?.into(),
            high.operand()?.into(),
        )))
    }

    /// Text above everything that begins with this text.
    pub fn successor(&self) -> Option<Self> {
        let mut segments = self.text.segments().to_vec();
        match segments.last_mut()? {
            Segment::Literal(text) => text.pop().and_then(next_char).map(|next| text.push(next))?,
            Segment::Hole(_) => segments.push(Segment::Literal("~".into())),
        }
        Some(Self { text: segments.into_iter().collect(), ..*self })
    }

    fn subject(&self) -> Expr {
        Expr::attribute(self.attribute.name.clone())
    }

    fn operand(&self) -> Option<Expr> {
        match (self.attribute.key_type, self.text.only_hole()) {
            _ if self.text.segments().is_empty() => None,
            (KeyType::S, _) => Some(Expr::literal(self.text.to_string())),
            (_, Some(Hole { name, function: Function::Plain })) => {
                Some(Expr::new(ExprKind::Parameter(name.clone())))
            }
            (KeyType::N, None) => {
                Some(Expr::literal(Value::N(self.text.constant()?.parse().ok()?)))
            }
            _ => None,
        }
    }
}
