//! Walks over statements and expressions that only designs need.

use crate::dynamo::syntax::{Action, Expr, ExprKind, Ident, Statement};

/// The top-level names that `expr` reads.
pub fn roots(expr: &Expr) -> Vec<&Ident> {
    expr.paths().map(|path| &path.root).collect()
}

/// Every expression of a statement that may hold a parameter.
pub fn expressions(statement: &Statement) -> impl Iterator<Item = &Expr> {
    let assigned = statement.actions.iter().filter_map(Action::operand);
    statement.value.iter().chain(assigned).chain(&statement.condition)
}

/// The subject and operands of a single test; nothing for any other expression.
pub fn test_parts(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Compare(_, left, right) => vec![left, right],
        ExprKind::Between(subject, low, high) => vec![subject, low, high],
        ExprKind::In(subject, list) => std::iter::once(&**subject).chain(list).collect(),
        ExprKind::Call(name, arguments) if &*name.name == "begins_with" => {
            arguments.iter().collect()
        }
        _ => vec![],
    }
}

pub fn children_mut(expr: &mut Expr) -> Vec<&mut Expr> {
    match &mut expr.kind {
        ExprKind::Path(_) | ExprKind::Literal(_) | ExprKind::Parameter(_) => vec![],
        ExprKind::Missing(inner) | ExprKind::Not(inner) => vec![inner],
        ExprKind::Compare(_, left, right)
        | ExprKind::Add(left, right)
        | ExprKind::Subtract(left, right) => vec![left, right],
        ExprKind::Between(subject, low, high) => vec![subject, low, high],
        ExprKind::In(subject, list) => std::iter::once(&mut **subject).chain(list).collect(),
        ExprKind::Call(_, list)
        | ExprKind::And(list)
        | ExprKind::Or(list)
        | ExprKind::List(list)
        | ExprKind::Set(list) => list.iter_mut().collect(),
        ExprKind::Map(entries) => entries.iter_mut().map(|(_, value)| value).collect(),
    }
}
