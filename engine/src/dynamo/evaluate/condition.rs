//! Conditions and filters.

use std::{borrow::Cow, cmp::Ordering};

use super::operand::{
    bracketed, constant, document_path, function, misplaced, quoted, require_type, resolve,
    storable,
};
use crate::dynamo::{
    Error, Item, KeyType, Value, limits,
    syntax::{Comparator, Expr, ExprKind, Path},
};

/// Whether a condition, in DynamoDB's spelling or PartiQL's, is true of an item.
pub fn holds(condition: &Expr, item: &Item) -> Result<bool, Error> {
    Ok(Condition::compile(condition)?.holds(item))
}

/// Refuses a condition that DynamoDB would refuse whatever values its parameters had.
pub fn check_condition(condition: &Expr) -> Result<(), Error> {
    Condition::shape(condition).map(drop)
}

/// A condition that DynamoDB accepts. Testing it cannot fail.
pub enum Condition<'a> {
    Compare(Comparator, Operand<'a>, Operand<'a>),
    Between(Operand<'a>, Operand<'a>, Operand<'a>),
    In(Operand<'a>, Vec<Operand<'a>>),
    Exists(&'a Path),
    HasType(&'a Path, Operand<'a>),
    BeginsWith(Operand<'a>, Operand<'a>),
    Contains(Operand<'a>, Operand<'a>),
    Not(Box<Self>),
    And(Vec<Self>),
    Or(Vec<Self>),
}

#[derive(PartialEq)]
pub enum Operand<'a> {
    Path(&'a Path),
    Constant(Value),
    Size(Box<Self>),
    /// A value that depends on a parameter.
    Unbound,
}

const ORDERED_TYPES: &[&str] = &["S", "N", "B"];

impl<'a> Condition<'a> {
    pub fn compile(expression: &'a Expr) -> Result<Self, Error> {
        // A parameter that was never given a value is no constant, and says so.
        expression.walk().find(|part| is_parameter(part)).map(constant).transpose()?;
        Self::shape(expression)
    }

    fn shape(expression: &'a Expr) -> Result<Self, Error> {
        let all = |parts: &'a [Expr]| match parts {
            [] => Err(Error::validation("The expression can not be empty;")),
            _ => parts.iter().map(Self::shape).collect(),
        };
        match &expression.kind {
            ExprKind::And(parts) => all(parts).map(Self::And),
            ExprKind::Or(parts) => all(parts).map(Self::Or),
            ExprKind::Not(inner) => Self::shape(inner).map(Self::negated),
            ExprKind::Missing(subject) => {
                Ok(Self::Exists(document_path(subject, "IS MISSING")?).negated())
            }
            ExprKind::Compare(comparator, left, right) => Self::compare(*comparator, left, right),
            ExprKind::Between(subject, low, high) => Self::between(subject, low, high),
            ExprKind::In(subject, choices) => Self::among(subject, choices),
            ExprKind::Call(name, operands) => Self::call(function(&name.name, operands)?, operands),
            _ => Err(Error::validation(format!(
                "Syntax error; expected a condition, such as a comparison, but found {expression}"
            ))),
        }
    }

    fn negated(self) -> Self {
        Self::Not(self.into())
    }

    fn compare(comparator: Comparator, left: &'a Expr, right: &'a Expr) -> Result<Self, Error> {
        let types = match comparator {
            Comparator::Eq | Comparator::Ne => &Value::TYPE_NAMES,
            _ => ORDERED_TYPES,
        };
        let (left, right) = Operand::pair(left, right, types, comparator)?;
        Ok(Self::Compare(comparator, left, right))
    }

    fn between(subject: &'a Expr, low: &'a Expr, high: &'a Expr) -> Result<Self, Error> {
        let [subject, low, high] =
            [subject, low, high].map(|part| Operand::typed(part, ORDERED_TYPES, "BETWEEN"));
        let (subject, low, high) = (subject?, low?, high?);
        if let (Operand::Constant(low), Operand::Constant(high)) = (&low, &high) {
            let unmet = match order(low, high) {
                None => Some("same data type for lower and upper bounds"),
                Some(Ordering::Greater) => {
                    Some("upper bound to be greater than or equal to lower bound")
                }
                Some(_) => None,
            };
            if let Some(unmet) = unmet {
                return Err(Error::validation(format!(
                    "The BETWEEN operator requires {unmet}; lower bound operand: {}, upper bound operand: {}",
                    quoted(low),
                    quoted(high)
                )));
            }
        }
        Ok(Self::Between(subject, low, high))
    }

    fn among(subject: &'a Expr, choices: &'a [Expr]) -> Result<Self, Error> {
        if !(1..=limits::IN_OPERANDS).contains(&choices.len()) {
            let (extent, count) = (if choices.is_empty() { "few" } else { "many" }, choices.len());
            return Err(Error::validation(format!(
                "The IN operator is provided with too {extent} operands; number of operands: {count}"
            )));
        }
        let choices = choices.iter().map(Operand::compile).collect::<Result<_, _>>()?;
        Ok(Self::In(Operand::compile(subject)?, choices))
    }

    fn call(name: &str, operands: &'a [Expr]) -> Result<Self, Error> {
        match (name, operands) {
            ("attribute_exists", [path]) => Ok(Self::Exists(document_path(path, name)?)),
            ("attribute_not_exists", [path]) => {
                Ok(Self::Exists(document_path(path, name)?).negated())
            }
            ("attribute_type", [path, type_name]) => {
                let type_name = Operand::typed(type_name, &["S"], name)?;
                match type_name.constant().and_then(Value::as_str) {
                    Some(unknown) if !Value::TYPE_NAMES.contains(&unknown) => {
                        Err(Error::validation(format!(
                            "Invalid attribute type name found; type: {unknown}, valid types: {{N,BS,L,B,NULL,M,S,SS,NS,BOOL}}"
                        )))
                    }
                    _ => Ok(Self::HasType(document_path(path, name)?, type_name)),
                }
            }
            ("begins_with", [whole, start]) => Operand::pair(whole, start, &["S", "B"], name)
                .map(|(whole, start)| Self::BeginsWith(whole, start)),
            ("contains", [whole, part]) => Operand::pair(whole, part, &Value::TYPE_NAMES, name)
                .map(|(whole, part)| Self::Contains(whole, part)),
            _ => Err(misplaced(name)),
        }
    }

    pub fn holds(&self, item: &Item) -> bool {
        let both = |left: &Operand, right: &Operand, test: &dyn Fn(&Value, &Value) -> bool| {
            left.value(item).zip(right.value(item)).is_some_and(|(left, right)| test(&left, &right))
        };
        let compare = |comparator, left, right| match comparator {
            Comparator::Eq => both(left, right, &Value::eq),
            Comparator::Ne => !both(left, right, &Value::eq),
            _ => both(left, right, &|left, right| {
                order(left, right).is_some_and(|ordering| comparator.holds(ordering))
            }),
        };
        match self {
            Self::Compare(comparator, left, right) => compare(*comparator, left, right),
            Self::Between(subject, low, high) => {
                compare(Comparator::Ge, subject, low) && compare(Comparator::Le, subject, high)
            }
            Self::In(subject, choices) => subject.value(item).is_some_and(|subject| {
                choices.iter().any(|choice| choice.value(item).as_ref() == Some(&subject))
            }),
            Self::Exists(path) => resolve(path, item).is_some(),
            Self::HasType(path, name) => both(&Operand::Path(path), name, &|value, name| {
                name.as_str() == Some(value.type_name())
            }),
            Self::BeginsWith(whole, start) => both(whole, start, &begins_with),
            Self::Contains(whole, part) => both(whole, part, &contains),
            Self::Not(inner) => !inner.holds(item),
            Self::And(parts) => parts.iter().all(|part| part.holds(item)),
            Self::Or(parts) => parts.iter().any(|part| part.holds(item)),
        }
    }
}

impl<'a> Operand<'a> {
    fn compile(expression: &'a Expr) -> Result<Self, Error> {
        match &expression.kind {
            ExprKind::Path(path) => Ok(Self::Path(path)),
            ExprKind::Call(name, operands) => {
                match (function(&name.name, operands)?, &operands[..]) {
                    ("size", [subject]) => {
                        let sized = ["S", "B", "L", "M", "SS", "NS", "BS"];
                        Ok(Self::Size(Self::typed(subject, &sized, "size")?.into()))
                    }
                    (name, _) => Err(misplaced(name)),
                }
            }
            ExprKind::Literal(value) => value.check().map(|()| Self::Constant(value.clone())),
            _ if expression.paths().next().is_none() && expression.walk().any(is_parameter) => {
                Ok(Self::Unbound)
            }
            _ => storable(expression).map(Self::Constant),
        }
    }

    fn typed(
        expression: &'a Expr,
        types: &[&str],
        operator: impl std::fmt::Display,
    ) -> Result<Self, Error> {
        let operand = Self::compile(expression)?;
        require_type(operand.constant(), types, operator)?;
        Ok(operand)
    }

    fn pair(
        left: &'a Expr,
        right: &'a Expr,
        types: &[&str],
        operator: impl std::fmt::Display,
    ) -> Result<(Self, Self), Error> {
        match (Self::typed(left, types, &operator)?, Self::typed(right, types, &operator)?) {
            (Self::Path(left), Self::Path(right)) if left == right => {
                Err(Error::validation(format!(
                    "The first operand must be distinct from the remaining operands for this operator or function; operator: {operator}, first operand: {}",
                    bracketed(left)
                )))
            }
            pair => Ok(pair),
        }
    }

    fn constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    fn value<'v>(&'v self, item: &'v Item) -> Option<Cow<'v, Value>> {
        match self {
            Self::Path(path) => resolve(path, item).map(Cow::Borrowed),
            Self::Constant(value) => Some(Cow::Borrowed(value)),
            Self::Unbound => None,
            Self::Size(subject) => {
                let length = length(&*subject.value(item)?)?;
                Some(Cow::Owned(Value::from(length as i64)))
            }
        }
    }
}

fn is_parameter(expression: &Expr) -> bool {
    matches!(expression.kind, ExprKind::Parameter(_))
}

/// Only two strings, two numbers or two binaries have an order.
fn order(left: &Value, right: &Value) -> Option<Ordering> {
    (KeyType::of(left)? == KeyType::of(right)?).then(|| left.cmp(right))
}

fn length(value: &Value) -> Option<usize> {
    match value {
        Value::S(text) => Some(text.encode_utf16().count()),
        Value::B(bytes) => Some(bytes.len()),
        Value::L(list) => Some(list.len()),
        Value::M(map) => Some(map.len()),
        Value::Ss(set) => Some(set.len()),
        Value::Ns(set) => Some(set.len()),
        Value::Bs(set) => Some(set.len()),
        Value::N(_) | Value::Bool(_) | Value::Null => None,
    }
}

fn begins_with(whole: &Value, start: &Value) -> bool {
    match (whole, start) {
        (Value::S(whole), Value::S(start)) => whole.starts_with(&**start),
        (Value::B(whole), Value::B(start)) => whole.starts_with(start),
        _ => false,
    }
}

fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::S(whole), Value::S(part)) => whole.contains(&**part),
        (Value::B(whole), Value::B(part)) => memchr::memmem::find(whole, part).is_some(),
        (Value::Ss(set), Value::S(member)) => set.contains(member),
        (Value::Ns(set), Value::N(member)) => set.contains(member),
        (Value::Bs(set), Value::B(member)) => set.contains(member),
        (Value::L(list), element) => list.contains(element),
        _ => false,
    }
}
