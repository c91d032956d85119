//! Update expressions. Every action reads the item as it was before any of them.

use std::collections::BTreeMap;

use super::{
    operand::{
        document_path, function, incorrect_data_type, misplaced, require_type, resolve, storable,
        sum,
    },
    paths::{Node, PathTree},
};
use crate::dynamo::{
    Error, Item, Set, Value, limits,
    syntax::{Action, Expr, ExprKind, Path},
};

/// An item after the actions of an update, in DynamoDB's spelling or PartiQL's.
pub fn updated(actions: &[Action], item: &Item) -> Result<Item, Error> {
    let actions = Vec::from_iter(actions.iter().map(Action::to_plain));
    Edits::of_actions(&actions)?.apply(item)
}

/// An update that DynamoDB accepts.
pub type Edits<'a> = PathTree<Edit<'a>>;

pub enum Edit<'a> {
    Set(Term<'a>),
    Remove,
    Add(Value),
    Delete(Value),
}

pub enum Term<'a> {
    Path(&'a Path),
    Constant(Value),
    IfNotExists(&'a Path, Box<Self>),
    ListAppend(Box<[Self; 2]>),
    Sum { terms: Box<[Self; 2]>, subtract: bool },
}

impl<'a> Edits<'a> {
    pub fn of_actions(actions: &'a [Action]) -> Result<Self, Error> {
        let operators = (actions.iter().filter_map(Action::operand).flat_map(Expr::walk))
            .filter(|part| {
                matches!(part.kind, ExprKind::Call(..) | ExprKind::Add(..) | ExprKind::Subtract(..))
            })
            .count();
        if operators > limits::UPDATE_OPERATORS {
            return Err(Error::validation(format!(
                "The expression contains too many operators; operator count: {operators}"
            )));
        }
        let edits = actions.iter().map(|action| Ok((action.path(), Edit::compile(action)?)));
        Self::new(edits.collect::<Result<Vec<_>, Error>>()?)
    }

    pub fn apply(&self, old: &Item) -> Result<Item, Error> {
        self.apply_to_map(old, old)
    }

    fn apply_to_map(&self, map: &Item, old: &Item) -> Result<Item, Error> {
        let mut attributes = Vec::with_capacity(map.len() + self.0.len());
        let untouched = map.iter().filter(|(name, _)| !self.0.contains_key(*name));
        attributes.extend(untouched.map(|(name, value)| (name.clone(), value.clone())));
        for (name, node) in &self.0 {
            attributes
                .extend(apply_node(node, map.get(name), old)?.map(|value| (name.clone(), value)));
        }
        Ok(map.revised(attributes))
    }
}

/// What takes the place of `current`, if anything.
fn apply_node(
    node: &Node<Edit>,
    current: Option<&Value>,
    old: &Item,
) -> Result<Option<Value>, Error> {
    match (node, current) {
        (Node::Leaf(edit), _) => edit.apply(current, old),
        (Node::Map(edits), Some(Value::M(map))) => {
            Ok(Some(Value::M(edits.apply_to_map(map, old)?)))
        }
        (Node::List(edits), Some(Value::L(list))) => apply_to_list(edits, list, old).map(Some),
        _ => Err(Error::validation(
            "The document path provided in the update expression is invalid for update",
        )),
    }
}

/// Positions past the end append, in their order.
fn apply_to_list(
    edits: &BTreeMap<usize, Node<Edit>>,
    list: &[Value],
    old: &Item,
) -> Result<Value, Error> {
    let positions = (0..list.len()).chain(edits.range(list.len()..).map(|(&position, _)| position));
    let elements = positions.filter_map(|position| match edits.get(&position) {
        Some(node) => apply_node(node, list.get(position), old).transpose(),
        None => list.get(position).cloned().map(Ok),
    });
    elements.collect::<Result<_, _>>().map(Value::L)
}

impl<'a> Edit<'a> {
    fn compile(action: &'a Action) -> Result<Self, Error> {
        let typed = |operand, types: &[&str], operator: &str| {
            let value = storable(operand)?;
            let found = match value.type_name() {
                accepted if types.contains(&accepted) => return Ok(value),
                "S" => "STRING",
                "N" => "NUMBER",
                "B" => "BINARY",
                "BOOL" => "BOOLEAN",
                "L" => "LIST",
                "M" => "MAP",
                other => other,
            };
            Err(Error::validation(format!(
                "Incorrect operand type for operator or function; operator: {operator}, operand type: {found}, typeSet: ALLOWED_FOR_ADD_OPERAND"
            )))
        };
        match action {
            Action::Set(_, value) => match &value.kind {
                ExprKind::Add(left, right) => Term::pair(left, right, "N", "+")
                    .map(|terms| Term::Sum { terms, subtract: false }),
                ExprKind::Subtract(left, right) => Term::pair(left, right, "N", "-")
                    .map(|terms| Term::Sum { terms, subtract: true }),
                _ => Term::compile(value),
            }
            .map(Self::Set),
            Action::Remove(_) => Ok(Self::Remove),
            Action::Add(_, amount) => typed(amount, &["N", "SS", "NS", "BS"], "ADD").map(Self::Add),
            Action::Delete(_, members) => {
                typed(members, &["SS", "NS", "BS"], "DELETE").map(Self::Delete)
            }
        }
    }

    fn apply(&self, current: Option<&Value>, old: &Item) -> Result<Option<Value>, Error> {
        match (self, current) {
            (Self::Set(term), _) => term.evaluate(old).map(Some),
            (Self::Remove, _) | (Self::Delete(_), None) => Ok(None),
            (Self::Add(amount), None) => Ok(Some(amount.clone())),
            (Self::Add(amount @ Value::N(_)), Some(current)) => {
                sum(current, amount, false).map(Some)
            }
            (Self::Add(members), Some(current)) => merge_sets(current, members, true),
            (Self::Delete(members), Some(current)) => merge_sets(current, members, false),
        }
    }
}

/// Adds members to a set or takes them out. A set that ends up empty is gone.
fn merge_sets(current: &Value, members: &Value, add: bool) -> Result<Option<Value>, Error> {
    fn merge<T: Ord + Clone>(current: &Set<T>, members: &Set<T>, add: bool) -> Option<Set<T>> {
        let others = current.iter().filter(|member| !members.contains(member));
        let merged: Set<T> = others.chain(if add { &members[..] } else { &[] }).cloned().collect();
        (!merged.is_empty()).then_some(merged)
    }
    match (current, members) {
        (Value::Ss(current), Value::Ss(members)) => Ok(merge(current, members, add).map(Value::Ss)),
        (Value::Ns(current), Value::Ns(members)) => Ok(merge(current, members, add).map(Value::Ns)),
        (Value::Bs(current), Value::Bs(members)) => Ok(merge(current, members, add).map(Value::Bs)),
        _ => Err(incorrect_data_type()),
    }
}

impl<'a> Term<'a> {
    fn compile(expression: &'a Expr) -> Result<Self, Error> {
        match &expression.kind {
            ExprKind::Path(path) => Ok(Self::Path(path)),
            ExprKind::Call(name, operands) => {
                match (function(&name.name, operands)?, &operands[..]) {
                    (name @ "if_not_exists", [path, fallback]) => Ok(Self::IfNotExists(
                        document_path(path, name)?,
                        Self::compile(fallback)?.into(),
                    )),
                    (name @ "list_append", [front, back]) => {
                        Self::pair(front, back, "L", name).map(Self::ListAppend)
                    }
                    (name, _) => Err(misplaced(name)),
                }
            }
            ExprKind::Add(..) | ExprKind::Subtract(..) if expression.paths().next().is_some() => {
                Err(Error::validation(format!(
                    "Syntax error; an action takes one + or -, outside any function, but found another in {expression}"
                )))
            }
            _ => storable(expression).map(Self::Constant),
        }
    }

    fn pair(
        left: &'a Expr,
        right: &'a Expr,
        wanted: &str,
        operator: &str,
    ) -> Result<Box<[Self; 2]>, Error> {
        let terms = [Self::compile(left)?, Self::compile(right)?];
        for term in &terms {
            if let Self::Constant(value) = term {
                require_type(Some(value), &[wanted], operator)?;
            }
        }
        Ok(terms.into())
    }

    fn evaluate(&self, old: &Item) -> Result<Value, Error> {
        match self {
            Self::Constant(value) => Ok(value.clone()),
            Self::Path(path) => resolve(path, old).cloned().ok_or_else(|| {
                Error::validation("The provided expression refers to an attribute that does not exist in the item").advising(format!(": {path}"))
            }),
            Self::IfNotExists(path, fallback) => {
                resolve(path, old).cloned().map_or_else(|| fallback.evaluate(old), Ok)
            }
            Self::ListAppend(lists) => match (lists[0].evaluate(old)?, lists[1].evaluate(old)?) {
                (Value::L(front), Value::L(back)) => Ok(Value::L([front, back].concat().into())),
                _ => Err(incorrect_data_type()),
            },
            Self::Sum { terms, subtract } => {
                sum(&terms[0].evaluate(old)?, &terms[1].evaluate(old)?, *subtract)
            }
        }
    }
}
