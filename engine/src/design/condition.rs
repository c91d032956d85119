//! Conditions on records, as intents and `when` state them, and their plain evaluator.

use std::fmt;

use itertools::Itertools;

use super::field::{FieldType, Meaning, lower};
use super::schema::Entity;
use super::{Arguments, Hole, Template};
use crate::dynamo::syntax::{self, Comparator, Expr};
use crate::dynamo::{self, Item, Name, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Test(Hole, Test),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// Any other test, such as `contains` or one on a nested path. It means what it does in DynamoDB.
    Other(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Compare(Comparator, Operand),
    Between(Operand, Operand),
    BeginsWith(Operand),
    In(Vec<Operand>),
    Missing,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operand {
    /// Spelt as the subject's type spells it.
    Constant(Value),
    Parameter(Name),
    Text(Template),
}

impl Condition {
    /// Whether the record meets it. This is the oracle that plans are tested against, so it knows
    /// nothing of keys.
    pub fn holds(&self, entity: &Entity, record: &Item, arguments: &Arguments) -> bool {
        let holds = |condition: &Self| condition.holds(entity, record, arguments);
        match self {
            Self::Not(inner) => !holds(inner),
            Self::All(all) => all.iter().all(holds),
            Self::Any(any) => any.iter().any(holds),
            Self::Other(expr) => {
                arguments.bind(expr).and_then(|bound| dynamo::holds(&bound, record).ok())
                    == Some(true)
            }
            Self::Test(subject, test) => match entity.value_of(subject, record) {
                Some((subject_type, value)) => test.holds(&subject_type, &value, arguments),
                None => *test == Test::Missing,
            },
        }
    }

    /// The fields that it reads, with repeats.
    pub fn fields(&self) -> Vec<Name> {
        match self {
            Self::Test(subject, _) => vec![subject.name.clone()],
            Self::Not(inner) => inner.fields(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::fields).collect(),
            Self::Other(expr) => {
                super::exprs::roots(expr).into_iter().map(|root| root.name.clone()).collect()
            }
        }
    }

    /// Every simple test in it.
    pub fn tests(&self) -> Vec<(&Hole, &Test)> {
        match self {
            Self::Test(subject, test) => vec![(subject, test)],
            Self::Not(inner) => inner.tests(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::tests).collect(),
            Self::Other(_) => vec![],
        }
    }

    /// The subject and operand, if this is `subject = operand`.
    pub fn as_equality(&self) -> Option<(&Hole, &Operand)> {
        match self {
            Self::Test(subject, Test::Compare(Comparator::Eq, operand)) => Some((subject, operand)),
            _ => None,
        }
    }
}

impl Test {
    fn holds(&self, subject_type: &FieldType, value: &Value, arguments: &Arguments) -> bool {
        let meaning = subject_type.meaning(value);
        let compare = |comparator: Comparator, operand: &Operand| {
            let other = operand.meaning(subject_type, arguments);
            other
                .and_then(|other| meaning.compare(&other))
                .is_some_and(|order| comparator.holds(order))
        };
        match self {
            Self::Compare(Comparator::Ne, operand) => !compare(Comparator::Eq, operand),
            Self::Compare(comparator, operand) => compare(*comparator, operand),
            Self::Between(low, high) => {
                compare(Comparator::Ge, low) && compare(Comparator::Le, high)
            }
            Self::In(operands) => operands.iter().any(|operand| compare(Comparator::Eq, operand)),
            Self::Missing => false,
            Self::BeginsWith(operand) => match (value, operand.value(arguments)) {
                (Value::S(text), Some(Value::S(prefix))) if subject_type.ignores_case() => {
                    lower(text).starts_with(&lower(&prefix))
                }
                (Value::S(text), Some(Value::S(prefix))) => text.starts_with(&*prefix),
                (Value::B(bytes), Some(Value::B(prefix))) => bytes.starts_with(&prefix),
                _ => false,
            },
        }
    }

    pub fn operands(&self) -> Vec<&Operand> {
        match self {
            Self::Compare(_, operand) | Self::BeginsWith(operand) => vec![operand],
            Self::Between(low, high) => vec![low, high],
            Self::In(operands) => operands.iter().collect(),
            Self::Missing => vec![],
        }
    }
}

impl Operand {
    /// The operand as a request spells it.
    pub fn to_expr(&self) -> Expr {
        match self {
            Self::Constant(Value::S(text)) => Expr::literal(Template::literal(text).to_string()),
            Self::Constant(value) => Expr::literal(value.clone()),
            Self::Parameter(name) => Expr::new(syntax::ExprKind::Parameter(name.clone())),
            Self::Text(template) => Expr::literal(template.to_string()),
        }
    }

    pub fn parameters(&self) -> Vec<&Name> {
        match self {
            Self::Constant(_) => vec![],
            Self::Parameter(name) => vec![name],
            Self::Text(template) => template.holes().map(|hole| &hole.name).collect(),
        }
    }

    pub fn value(&self, arguments: &Arguments) -> Option<Value> {
        match self {
            Self::Constant(value) => Some(value.clone()),
            Self::Parameter(name) => arguments.get(name).cloned(),
            Self::Text(template) => arguments.render(template).map(Value::from),
        }
    }

    /// What it stands for beside a subject of that type. A time keeps the form that it was sent in.
    pub fn meaning(&self, subject_type: &FieldType, arguments: &Arguments) -> Option<Meaning> {
        let own_type = match self {
            Self::Parameter(name) if subject_type.is_time() => {
                arguments.type_of(name).filter(|own| own.is_time())
            }
            _ => None,
        };
        Some(own_type.unwrap_or(subject_type).meaning(&self.value(arguments)?))
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grouped = |part: &Self| match part {
            Self::All(_) | Self::Any(_) => format!("({part})"),
            _ => part.to_string(),
        };
        match self {
            Self::Test(subject, Test::Compare(comparator, operand)) => {
                write!(out, "{subject} {comparator} {operand}")
            }
            Self::Test(subject, Test::Between(low, high)) => {
                write!(out, "{subject} BETWEEN {low} AND {high}")
            }
            Self::Test(subject, Test::BeginsWith(prefix)) => {
                write!(out, "begins_with({subject}, {prefix})")
            }
            Self::Test(subject, Test::In(operands)) => {
                write!(out, "{subject} IN ({})", operands.iter().join(", "))
            }
            Self::Test(subject, Test::Missing) => write!(out, "{subject} IS MISSING"),
            Self::Not(inner) => match &**inner {
                Self::Test(subject, Test::Missing) => write!(out, "{subject} IS NOT MISSING"),
                _ => write!(out, "NOT {}", grouped(inner)),
            },
            Self::All(all) => out.write_str(&all.iter().map(grouped).join(" AND ")),
            Self::Any(any) => out.write_str(&any.iter().map(grouped).join(" OR ")),
            Self::Other(expr) => expr.fmt(out),
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(Value::S(text)) => {
                out.write_str(&syntax::quote_text(&Template::literal(text).to_string()))
            }
            Self::Constant(value) => value.fmt(out),
            Self::Parameter(name) => write!(out, ":{name}"),
            Self::Text(template) => out.write_str(&syntax::quote_text(&template.to_string())),
        }
    }
}
