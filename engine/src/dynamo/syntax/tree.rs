//! The syntax tree.

use std::{
    cmp::Ordering,
    hash::{Hash, Hasher},
    ops::Range,
};

use super::Comparator;
use crate::dynamo::{Name, Value};

/// A range of bytes in the parsed text.
pub type Span = Range<usize>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Statement {
    pub verb: Verb,
    /// Never empty once parsed; only a `SELECT` has more than one.
    pub sources: Vec<Source>,
    /// `None` for `*`.
    pub projection: Option<Vec<Path>>,
    /// What follows `VALUE` in an `INSERT` or `UPSERT`.
    pub value: Option<Expr>,
    pub actions: Vec<Action>,
    pub condition: Option<Expr>,
    pub order: Vec<OrderBy>,
    pub limit: Option<u32>,
    pub returning: ReturnValues,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    Select,
    Insert,
    Upsert,
    Update,
    Delete,
}

/// A table, one of its indexes, or an entity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub name: Ident,
    pub index: Option<Ident>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OrderBy {
    pub by: Expr,
    pub descending: bool,
}

/// What a write gives back.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ReturnValues {
    #[default]
    None,
    AllOld,
    AllNew,
    UpdatedOld,
    UpdatedNew,
}

/// One change that an update makes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Set(Path, Expr),
    Remove(Path),
    Add(Path, Expr),
    Delete(Path, Expr),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    Path(Path),
    Literal(Value),
    /// `:name`, without the colon. Each `?` is named after its position, from `1`.
    Parameter(Name),
    Call(Ident, Vec<Expr>),
    Compare(Comparator, Box<Expr>, Box<Expr>),
    /// The subject, the lower bound and the upper bound.
    Between(Box<Expr>, Box<Expr>, Box<Expr>),
    In(Box<Expr>, Vec<Expr>),
    /// `IS MISSING`. `IS NOT MISSING`, `NOT IN` and `NOT BETWEEN` are wrapped in `Not`.
    Missing(Box<Expr>),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Add(Box<Expr>, Box<Expr>),
    Subtract(Box<Expr>, Box<Expr>),
    List(Vec<Expr>),
    Map(Vec<(Ident, Expr)>),
    Set(Vec<Expr>),
}

/// An attribute, or a place inside one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path {
    pub root: Ident,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Key(Ident),
    Index(usize),
}

/// A name, bare or quoted. The span includes the quotes.
#[derive(Clone, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

impl Statement {
    /// A statement with no clauses.
    pub fn new(verb: Verb, sources: Vec<Source>) -> Self {
        Self {
            verb,
            sources,
            projection: None,
            value: None,
            actions: Vec::new(),
            condition: None,
            order: Vec::new(),
            limit: None,
            returning: ReturnValues::None,
        }
    }
}

impl Action {
    /// What the action changes.
    pub fn path(&self) -> &Path {
        let (Self::Set(path, _) | Self::Remove(path) | Self::Add(path, _) | Self::Delete(path, _)) =
            self;
        path
    }

    /// The same action without PartiQL's set functions: `SET tags = set_add(tags, …)` is an `ADD`, and
    /// `set_delete` a `DELETE`.
    pub fn to_plain(&self) -> Self {
        if let Self::Set(path, Expr { kind: ExprKind::Call(function, operands), .. }) = self
            && let [set, members] = &operands[..]
            && set.as_path() == Some(path)
        {
            if function.name.eq_ignore_ascii_case("set_add") {
                return Self::Add(path.clone(), members.clone());
            }
            if function.name.eq_ignore_ascii_case("set_delete") {
                return Self::Delete(path.clone(), members.clone());
            }
        }
        self.clone()
    }

    pub fn operand(&self) -> Option<&Expr> {
        match self {
            Self::Set(_, operand) | Self::Add(_, operand) | Self::Delete(_, operand) => {
                Some(operand)
            }
            Self::Remove(_) => None,
        }
    }
}

impl Expr {
    pub fn new(kind: ExprKind) -> Self {
        Self { kind, span: 0..0 }
    }

    pub fn attribute(name: impl Into<Name>) -> Self {
        Self::new(ExprKind::Path(Path::new(name)))
    }

    pub fn literal(value: impl Into<Value>) -> Self {
        Self::new(ExprKind::Literal(value.into()))
    }

    pub fn call(function: &str, arguments: impl Into<Vec<Expr>>) -> Self {
        Self::new(ExprKind::Call(Ident::new(function), arguments.into()))
    }

    pub fn compare(comparator: Comparator, left: Expr, right: Expr) -> Self {
        Self::new(ExprKind::Compare(comparator, left.into(), right.into()))
    }

    /// The conditions joined by `AND`, or `None` if there are none.
    pub fn all(conditions: impl IntoIterator<Item = Expr>) -> Option<Self> {
        let mut conditions = Vec::from_iter(conditions);
        if conditions.len() > 1 {
            Some(Self::new(ExprKind::And(conditions)))
        } else {
            conditions.pop()
        }
    }

    /// The conditions that `AND` joins here, however they are bracketed.
    pub fn conjuncts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::And(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// The name, if this is a whole top-level attribute.
    pub fn as_attribute(&self) -> Option<&Name> {
        self.as_path().filter(|path| path.steps.is_empty()).map(|path| &path.root.name)
    }

    pub fn as_path(&self) -> Option<&Path> {
        if let ExprKind::Path(path) = &self.kind { Some(path) } else { None }
    }

    pub fn as_literal(&self) -> Option<&Value> {
        if let ExprKind::Literal(value) = &self.kind { Some(value) } else { None }
    }

    /// This expression and everything in it, in reading order.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            match &next.kind {
                ExprKind::Path(_) | ExprKind::Literal(_) | ExprKind::Parameter(_) => {}
                ExprKind::Missing(inner) | ExprKind::Not(inner) => pending.push(inner),
                ExprKind::Compare(_, left, right)
                | ExprKind::Add(left, right)
                | ExprKind::Subtract(left, right) => pending.extend([&**right, left]),
                ExprKind::Between(subject, low, high) => pending.extend([&**high, low, subject]),
                ExprKind::In(subject, list) => {
                    pending.extend(list.iter().rev().chain([&**subject]));
                }
                ExprKind::Call(_, list)
                | ExprKind::And(list)
                | ExprKind::Or(list)
                | ExprKind::List(list)
                | ExprKind::Set(list) => pending.extend(list.iter().rev()),
                ExprKind::Map(entries) => {
                    pending.extend(entries.iter().rev().map(|entry| &entry.1));
                }
            }
            Some(next)
        })
    }

    /// Every path that the expression reads.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.walk().filter_map(Self::as_path)
    }
}

/// A conjunction of nothing, which no request accepts: a place for a condition to be filled in.
impl Default for Expr {
    fn default() -> Self {
        Self::new(ExprKind::And(Vec::new()))
    }
}

impl Path {
    /// A whole top-level attribute.
    pub fn new(name: impl Into<Name>) -> Self {
        Self { root: Ident::new(name), steps: Vec::new() }
    }
}

impl Ident {
    pub fn new(name: impl Into<Name>) -> Self {
        Self { name: name.into(), span: 0..0 }
    }
}

/// Implements equality and hashing on one field, so that the span plays no part.
macro_rules! identified_by {
    ($node:ty, $field:ident) => {
        impl PartialEq for $node {
            fn eq(&self, other: &Self) -> bool {
                self.$field == other.$field
            }
        }

        impl Eq for $node {}

        impl Hash for $node {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.$field.hash(state);
            }
        }
    };
}

identified_by!(Expr, kind);
identified_by!(Ident, name);

impl Ord for Ident {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(&other.name)
    }
}

impl PartialOrd for Ident {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
