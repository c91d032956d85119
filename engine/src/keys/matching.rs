//! When the item of an unknown record meets a DynamoDB condition, or matches another item.

use itertools::iproduct;

use super::compare::compare;
use super::{Bounds, Formula, Lexicon, Piece, Relations, Shape, Symbolic, Term};
use crate::design::field::FieldType;
use crate::design::{Access, Origin, Template};
use crate::dynamo::Value;
use crate::dynamo::syntax::{Comparator, Expr, ExprKind};

impl Symbolic<'_> {
    /// When the item is in `access` and meets `condition` there, whose strings may have holes.
    pub fn selected_by(&self, access: Access<'_>, condition: Option<&Expr>) -> Bounds {
        if !self.entity.enters(access) {
            return Bounds::FALSE;
        }
        let indexed = access.key().attributes().map(|key| self.has(&key.name).into());
        Bounds::all(
            condition.into_iter().map(|condition| self.satisfies(access, condition)).chain(indexed),
        )
    }

    pub fn satisfies(&self, access: Access<'_>, condition: &Expr) -> Bounds {
        match &condition.kind {
            ExprKind::And(all) => Bounds::all(all.iter().map(|part| self.satisfies(access, part))),
            ExprKind::Or(any) => Bounds::any(any.iter().map(|part| self.satisfies(access, part))),
            ExprKind::Not(inner) => !self.satisfies(access, inner),
            _ => self.simple_test(access, condition).unwrap_or_else(|| {
                let is_field = |name: &str| {
                    access.reaches(name)
                        && matches!(self.entity.origin(name), Some(Origin::Field(_)))
                };
                if condition.paths().all(|path| is_field(&path.root.name)) {
                    self.opaque(condition).into()
                } else {
                    Bounds::UNKNOWN
                }
            }),
        }
    }

    /// When both items have the attribute, and this one's stands to the other's as `comparator` says.
    pub fn stands_to(&self, comparator: Comparator, other: &Self, attribute: &str) -> Bounds {
        let pairs = iproduct!(self.attribute(attribute), other.attribute(attribute));
        Bounds::any(pairs.map(|((own_case, own), (other_case, other))| {
            own.compare(self.lexicon, comparator, &other).given(own_case & other_case)
        }))
    }

    /// When both items have the same value for the attribute, or both lack it.
    pub fn shares(&self, other: &Self, attribute: &str) -> Bounds {
        Bounds::any([
            self.stands_to(Comparator::Eq, other, attribute),
            (!self.has(attribute) & !other.has(attribute)).into(),
        ])
    }

    /// The value that a request sends for a literal or a parameter.
    pub fn sent(&self, operand: &Expr) -> Option<Shape> {
        match &operand.kind {
            ExprKind::Literal(Value::S(text)) => {
                self.rendering(&Template::parse(text).ok()?).map(Shape::Text)
            }
            ExprKind::Literal(value) => Some(Shape::Constant(value.clone())),
            ExprKind::Parameter(name) => self.argument(name),
            _ => None,
        }
    }

    fn simple_test(&self, access: Access<'_>, test: &Expr) -> Option<Bounds> {
        let cases = |subject: &Expr| {
            subject
                .as_attribute()
                .map(|name| if access.reaches(name) { self.attribute(name) } else { vec![] })
        };
        let in_each = |subject: &Expr, test: &dyn Fn(&Shape) -> Bounds| {
            Some(Bounds::any(
                cases(subject)?.into_iter().map(|(case, shape)| test(&shape).given(case)),
            ))
        };
        let exists = |subject: &Expr| in_each(subject, &|_| Formula::TRUE.into());
        let comparison = |subject: &Expr, comparator, operand: &Expr| {
            let sent = self.sent(operand)?;
            // DynamoDB's `<>` also holds where the attribute is absent.
            match comparator {
                Comparator::Ne => {
                    in_each(subject, &|own| own.compare(self.lexicon, Comparator::Eq, &sent))
                        .map(|equal| !equal)
                }
                _ => in_each(subject, &|own| own.compare(self.lexicon, comparator, &sent)),
            }
        };
        match &test.kind {
            ExprKind::Missing(subject) => exists(subject).map(|exists| !exists),
            ExprKind::Compare(comparator, left, right) => comparison(left, *comparator, right)
                .or_else(|| comparison(right, comparator.flipped(), left)),
            ExprKind::In(subject, list) => list
                .iter()
                .map(|operand| comparison(subject, Comparator::Eq, operand))
                .collect::<Option<Vec<_>>>()
                .map(Bounds::any),
            ExprKind::Between(subject, low, high) => {
                let (low, high) = (self.sent(low)?, self.sent(high)?);
                in_each(subject, &|own| own.between(self.lexicon, &low, &high))
            }
            ExprKind::Call(function, arguments) => {
                match (&*function.name.to_ascii_lowercase(), &arguments[..]) {
                    ("attribute_exists", [subject]) => exists(subject),
                    ("attribute_not_exists", [subject]) => exists(subject).map(|exists| !exists),
                    ("begins_with", [subject, prefix]) => {
                        let prefix = self.sent(prefix)?;
                        in_each(subject, &|own| own.begins_with(self.lexicon, &prefix))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

impl Shape {
    /// When DynamoDB finds `self comparator other` true. Values of different kinds never compare.
    pub fn compare(&self, lexicon: &Lexicon, comparator: Comparator, other: &Self) -> Bounds {
        let exact = |left: &Term, right: &Term| Formula::compare(left, comparator, right).into();
        match (self, other) {
            (Self::Text(key), Self::Text(bound)) => {
                compare(lexicon, key, bound, Relations::of(comparator))
            }
            (Self::Text(_), Self::Typed(_, FieldType::Any)) => Bounds::UNKNOWN,
            (Self::Typed(term, FieldType::Any), Self::Text(row))
                if comparator == Comparator::Eq =>
            {
                row.iter()
                    .map(Piece::as_char)
                    .collect::<Option<String>>()
                    .map_or(Bounds::UNKNOWN, |text| exact(term, &Term::value(text)))
            }
            (Self::Typed(_, FieldType::Any), Self::Text(_)) => Bounds::UNKNOWN,
            (Self::Text(_), _) | (_, Self::Text(_)) => Bounds::FALSE,
            (Self::Constant(_), Self::Typed(..)) => {
                other.compare(lexicon, comparator.flipped(), self)
            }
            (Self::Constant(left), Self::Constant(right))
                if left.type_name() != right.type_name() =>
            {
                Bounds::FALSE
            }
            (Self::Constant(left), Self::Constant(right)) => {
                Formula::of(comparator.holds(left.cmp(right))).into()
            }
            (Self::Typed(_, own), _)
                if comparator != Comparator::Eq
                    && !own.is_number()
                    && *own != FieldType::Binary =>
            {
                Bounds::UNKNOWN
            }
            (Self::Typed(term, own), Self::Constant(value)) => match own.coerce(value) {
                Ok(same) if same == *value && own.is_time() == own.instant(value).is_some() => {
                    exact(term, &Term::Constant(own.meaning(value)))
                }
                _ => Bounds::UNKNOWN,
            },
            (Self::Typed(left, own), Self::Typed(right, theirs)) => match (own, theirs) {
                (FieldType::Number(_), FieldType::Number(_)) => exact(left, right),
                _ if own == theirs => exact(left, right),
                _ => Bounds::UNKNOWN,
            },
        }
    }

    fn begins_with(&self, lexicon: &Lexicon, prefix: &Self) -> Bounds {
        match (self, prefix) {
            (Self::Text(key), Self::Text(prefix)) => {
                compare(lexicon, key, prefix, Relations::BEGINS_WITH)
            }
            (Self::Typed(bytes, FieldType::Binary), Self::Typed(prefix, FieldType::Binary)) => {
                Formula::BeginsWith(bytes.clone(), prefix.clone(), true).into()
            }
            _ => Bounds::UNKNOWN,
        }
    }

    fn between(&self, lexicon: &Lexicon, low: &Self, high: &Self) -> Bounds {
        let ends = [(Comparator::Ge, low), (Comparator::Le, high)];
        let within = Bounds::all(
            ends.into_iter().map(|(comparator, end)| self.compare(lexicon, comparator, end)),
        );
        let (Self::Text(low), Self::Text(high), false) = (low, high, within.is_exact()) else {
            return within;
        };
        // Whatever lies between two bounds begins as they both do.
        let common = low.iter().zip(high).take_while(|(low, high)| low.is_same(high)).count();
        let necessary = self.begins_with(lexicon, &Self::Text(low[..common].to_vec())).necessary;
        within.sharpened(Bounds { necessary, sufficient: Formula::FALSE })
    }

    pub fn may_be_empty(&self) -> bool {
        let may_vanish = |piece: &Piece| matches!(piece, Piece::Slot(slot) if slot.language.accepts_empty_text());
        matches!(self, Self::Text(row) if row.iter().all(may_vanish))
    }
}
