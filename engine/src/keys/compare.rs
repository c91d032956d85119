//! Turns a comparison of two key texts into a formula about the values in them.
//!
//! The texts are read from the left. Where two slots of one encoding face each other, there are three
//! cases. If their values are equal, reading goes on. If not, the slots decide the order, unless one
//! text is the beginning of the other: then it is decided by what can extend a value against what
//! follows the slot. Where nothing faces anything, only the languages are compared.

use std::rc::Rc;

use super::relations::Effort;
use super::slot::{Content, Encoding, language_of};
use super::{Bounds, Formula, Language, Lexicon, Piece, Relations, Scope, Slot, Term};
use crate::design::field::TimePart;
use crate::design::{Segment, Template};
use crate::dynamo::syntax::Comparator;

/// When `key` stands to `bound` in one of the `wanted` ways.
pub(super) fn compare(
    lexicon: &Lexicon,
    key: &[Piece],
    bound: &[Piece],
    wanted: Relations,
) -> Bounds {
    let effort = &Effort::new();
    let read = |reading| Comparison { lexicon, effort, wanted, reading }.rows(key, bound);
    let by_slots = read(Reading::Forwards);
    if by_slots.is_exact() { by_slots } else { by_slots.sharpened(read(Reading::Greedy)) }
}

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Forwards,
    /// The last slot of text that could do so takes all the rest of the bound, as in `'{folder}/'`.
    Greedy,
    /// From the right, for equality: `{text}#{id}` splits in one way only from that end.
    Backwards,
}

#[derive(Clone, Copy)]
struct Comparison<'a> {
    lexicon: &'a Lexicon,
    effort: &'a Effort,
    wanted: Relations,
    reading: Reading,
}

/// A slot, and the pieces after it.
type Head = (Rc<Slot>, Vec<Piece>);

impl Comparison<'_> {
    fn rows(self, key: &[Piece], bound: &[Piece]) -> Bounds {
        if !self.effort.spend(key.len() + bound.len()) {
            return Bounds::UNKNOWN;
        }
        let common = key.iter().zip(bound).take_while(|(left, right)| left.is_same(right)).count();
        let (key, bound) = (&key[common..], &bound[common..]);
        let Some((key_head, bound_head)) = self.face(key, bound) else {
            return self.or_backwards(self.leaf(relations(key, bound, self.effort)), key, bound);
        };
        let (cases, decided) = self.cases(&key_head, &bound_head);
        if decided { cases } else { self.or_backwards(cases, key, bound) }
    }

    /// Also says whether unequal slots always settle the matter.
    fn cases(self, (key, key_rest): &Head, (bound, bound_rest): &Head) -> (Bounds, bool) {
        let (Some(left), Some(right)) = (&key.content, &bound.content) else {
            return (Bounds::UNKNOWN, false);
        };
        let key_is_shorter = self
            .extended(key, bound, bound_rest)
            .map_or(Relations::NONE, |longer| relations(key_rest, &longer, self.effort));
        let key_is_longer = self
            .extended(bound, key, key_rest)
            .map_or(Relations::NONE, |longer| relations(&longer, bound_rest, self.effort));
        let (lower, higher) =
            (Relations::BELOW | key_is_shorter, Relations::BEYOND | key_is_longer);

        let test = |comparator| Formula::compare(&left.term, comparator, &right.term);
        let mut unequal = match left.encoding {
            _ if self.leaf(lower) == self.leaf(higher)
                || !(left.ordered && right.ordered)
                || self.reading == Reading::Backwards =>
            {
                vec![(test(Comparator::Ne), lower | higher)]
            }
            Encoding::Digits { descending: true, .. } => {
                vec![(test(Comparator::Gt), lower), (test(Comparator::Lt), higher)]
            }
            _ => vec![(test(Comparator::Lt), lower), (test(Comparator::Gt), higher)],
        };
        if left.encoding == Encoding::Text
            && self.reading != Reading::Backwards
            && !self.leaf(higher).is_exact()
        {
            let begins = |truth| {
                test(Comparator::Gt)
                    & Formula::BeginsWith(left.term.clone(), right.term.clone(), truth)
            };
            unequal = vec![
                (test(Comparator::Lt), lower),
                (begins(true), key_is_longer),
                (begins(false), Relations::BEYOND),
            ];
        }
        let decided = unequal.iter().all(|(_, possible)| self.leaf(*possible).is_exact());
        let unequal = unequal.into_iter().map(|(guard, possible)| self.leaf(possible).given(guard));
        let equal = self
            .lexicon
            .overlap(&key.language, &bound.language)
            .can_be_equal
            .then(|| self.rows(key_rest, bound_rest).given(test(Comparator::Eq)));
        (Bounds::any(unequal.chain(equal)), decided)
    }

    /// What is left of `longer` and its `rest` after a whole value of `shorter`, if that can happen.
    fn extended(self, shorter: &Slot, longer: &Slot, rest: &[Piece]) -> Option<Vec<Piece>> {
        let language = self.lexicon.overlap(&shorter.language, &longer.language).extensions;
        (!language.is_empty()).then(|| [&[Slot { language, content: None }.into()], rest].concat())
    }

    /// Reads the start of both rows as slots of one encoding, if there is a way.
    fn face(self, key: &[Piece], bound: &[Piece]) -> Option<(Head, Head)> {
        let head = |row: &[Piece]| match row.split_first()? {
            (Piece::Slot(slot), rest) => Some((slot.clone(), rest.to_vec())),
            _ => None,
        };
        match (head(key), head(bound)) {
            (Some(key), _) if self.takes_the_rest(&key, bound) => {
                Some((key, (Rc::new(as_one_text(bound)?), Vec::new())))
            }
            (Some(key), Some(bound)) => match (key.0.encoding()?, bound.0.encoding()?) {
                (left, right) if left == right => Some((key, bound)),
                (Encoding::Period(left), Encoding::Period(right)) if left < right => {
                    Some((key, self.split(&bound, left)?))
                }
                (_, Encoding::Period(part)) => Some((self.split(&key, part)?, bound)),
                (Encoding::Period(part), _) => Some((key, self.split(&bound, part)?)),
                _ => None,
            },
            (Some(key), None) => self.against_literal(key, bound),
            (None, Some(bound)) => {
                self.against_literal(bound, key).map(|(bound, key)| (key, bound))
            }
            (None, None) => None,
        }
    }

    fn takes_the_rest(self, (slot, rest): &Head, bound: &[Piece]) -> bool {
        let first_char = bound.iter().find_map(Piece::as_char);
        let is_delimiter =
            |c| !slot.language.uses(c, c) || rest.first().and_then(Piece::as_char) == Some(c);
        self.reading == Reading::Greedy
            && slot.encoding() == Some(Encoding::Text)
            && first_char.is_some_and(|c| !is_delimiter(c))
    }

    /// Finds a constant of the slot, or of a period that it begins with, at the start of `row`.
    fn against_literal(self, head: Head, row: &[Piece]) -> Option<(Head, Head)> {
        let chars: Vec<char> = row.iter().map_while(Piece::as_char).collect();
        let coarser = TimePart::ALL.into_iter().rev().filter_map(|part| self.split(&head, part));
        std::iter::once(head.clone()).chain(coarser).find_map(|head| {
            let length = head.0.language.accepted_lengths(chars.iter().copied()).pop()?;
            let constant = match self.reading {
                Reading::Backwards => {
                    let forwards = Slot {
                        language: Rc::new(head.0.language.reversed()),
                        content: head.0.content.clone(),
                    };
                    mirrored(&forwards.holding(&chars[..length].iter().rev().collect::<String>())?)
                }
                _ => head.0.holding(&chars[..length].iter().collect::<String>())?,
            };
            Some((head, (Rc::new(constant), row[length..].to_vec())))
        })
    }

    fn split(self, (slot, rest): &Head, part: TimePart) -> Option<Head> {
        let [period, tail] =
            slot.split_at(part, self.lexicon).filter(|_| self.reading != Reading::Backwards)?;
        Some((Rc::new(period), [&[tail.into()], &rest[..]].concat()))
    }

    fn or_backwards(self, known: Bounds, key: &[Piece], bound: &[Piece]) -> Bounds {
        let is_equality =
            [Comparator::Eq, Comparator::Ne].map(Relations::of).contains(&self.wanted);
        if known.is_exact() || !is_equality || self.reading != Reading::Forwards {
            return known;
        }
        let reverse = |row: &[Piece]| -> Vec<Piece> {
            let piece = |piece: &Piece| {
                if let Piece::Slot(slot) = piece { mirrored(slot).into() } else { piece.clone() }
            };
            row.iter().rev().map(piece).collect()
        };
        known.sharpened(
            Self { reading: Reading::Backwards, ..self }.rows(&reverse(key), &reverse(bound)),
        )
    }

    fn leaf(self, possible: Relations) -> Bounds {
        let wanted = possible & self.wanted;
        let can_hold = wanted != Relations::NONE;
        Bounds {
            necessary: Formula::of(can_hold),
            sufficient: Formula::of(can_hold && wanted == possible),
        }
    }
}

fn relations(key: &[Piece], bound: &[Piece], effort: &Effort) -> Relations {
    let first = |row: &[Piece]| row.first().map(Piece::as_char);
    match (first(key), first(bound)) {
        (None, None) => Relations::EQUAL,
        (None, Some(Some(_))) => Relations::BELOW,
        (Some(Some(_)), None) => Relations::EXTENDS,
        (Some(Some(left)), Some(Some(right))) if left < right => Relations::BELOW,
        (Some(Some(left)), Some(Some(right))) if left > right => Relations::BEYOND,
        _ if effort.spend(key.len() + bound.len()) => {
            Relations::between(&language_of(key), &language_of(bound), effort)
        }
        _ => Relations::ALL,
    }
}

fn mirrored(slot: &Slot) -> Slot {
    Slot { language: Rc::new(slot.language.reversed()), content: slot.content.clone() }
}

/// A row of literals and parameters as one slot, with the term that an intent gives the same text.
fn as_one_text(row: &[Piece]) -> Option<Slot> {
    let segment = |piece: &Piece| match piece {
        Piece::Char(c) => Some(Segment::Literal(c.to_string())),
        Piece::Slot(slot) => match slot.content.as_ref()? {
            Content { term: Term::Variable(variable, _), source, .. }
                if variable.scope == Scope::Parameter =>
            {
                Some(Segment::Hole(source.as_ref()?.0.clone()))
            }
            _ => None,
        },
    };
    let template: Template = row.iter().map(segment).collect::<Option<_>>()?;
    let term = template.constant().map_or_else(|| Term::Text(template.clone()), Term::value);
    let content = Content { term, encoding: Encoding::Text, ordered: true, source: None };
    Some(Slot { language: Rc::<Language>::new(language_of(row)), content: Some(content) })
}
