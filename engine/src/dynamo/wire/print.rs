//! Trees to DynamoDB's expression strings, with every name and value behind a placeholder.

use itertools::Itertools;

use crate::dynamo::{
    Name, Value, constant,
    syntax::{Action, Expr, ExprKind, Path, Step},
};

/// Prints the expressions of one request, and gathers the placeholders that they share.
#[derive(Default)]
pub struct Printer {
    pub names: Vec<(String, Name)>,
    pub values: Vec<(String, Value)>,
}

impl Printer {
    pub fn expression(&mut self, expression: &Expr) -> String {
        match &unwrapped(expression).kind {
            ExprKind::Path(path) => self.path(path),
            ExprKind::Parameter(name) => format!(":{name}"),
            ExprKind::Call(function, operands) => {
                format!("{}({})", function.name.to_ascii_lowercase(), self.list(operands))
            }
            ExprKind::Compare(comparator, left, right) => {
                format!("{} {comparator} {}", self.operand(left), self.operand(right))
            }
            ExprKind::Between(subject, low, high) => {
                let [subject, low, high] = [subject, low, high].map(|part| self.operand(part));
                format!("{subject} BETWEEN {low} AND {high}")
            }
            ExprKind::In(subject, choices) => {
                format!("{} IN ({})", self.operand(subject), self.list(choices))
            }
            ExprKind::Missing(subject) => {
                format!("attribute_not_exists({})", self.operand(subject))
            }
            ExprKind::Not(inner) => match &inner.kind {
                ExprKind::Missing(subject) => {
                    format!("attribute_exists({})", self.operand(subject))
                }
                ExprKind::Not(_) => format!("NOT ({})", self.expression(inner)),
                _ => format!("NOT {}", self.grouped(inner)),
            },
            ExprKind::And(parts) => parts.iter().map(|part| self.grouped(part)).join(" AND "),
            ExprKind::Or(parts) => parts.iter().map(|part| self.grouped(part)).join(" OR "),
            ExprKind::Add(left, right) => {
                format!("{} + {}", self.operand(left), self.operand(right))
            }
            ExprKind::Subtract(left, right) => {
                format!("{} - {}", self.operand(left), self.operand(right))
            }
            // A collection that is no constant has no wire form, and DynamoDB would refuse it as it stands.
            ExprKind::Literal(_) | ExprKind::List(_) | ExprKind::Map(_) | ExprKind::Set(_) => {
                self.value(expression).unwrap_or_else(|| expression.to_string())
            }
        }
    }

    /// An update expression, in which each of the four clauses may appear only once.
    pub fn update(&mut self, actions: &[Action]) -> String {
        let [mut sets, mut removals, mut additions, mut deletions] = [const { Vec::new() }; 4];
        for action in actions {
            let path = self.path(action.path());
            match action {
                Action::Set(_, value) => sets.push(format!("{path} = {}", self.expression(value))),
                Action::Remove(_) => removals.push(path),
                Action::Add(_, value) => additions.push(path + " " + &self.operand(value)),
                Action::Delete(_, value) => deletions.push(path + " " + &self.operand(value)),
            }
        }
        [("SET", sets), ("REMOVE", removals), ("ADD", additions), ("DELETE", deletions)]
            .iter()
            .filter(|(_, parts)| !parts.is_empty())
            .map(|(keyword, parts)| format!("{keyword} {}", parts.join(", ")))
            .join(" ")
    }

    pub fn projection(&mut self, paths: &[Path]) -> String {
        paths.iter().map(|path| self.path(path)).join(", ")
    }

    fn grouped(&mut self, condition: &Expr) -> String {
        match unwrapped(condition).kind {
            ExprKind::And(_) | ExprKind::Or(_) => format!("({})", self.expression(condition)),
            _ => self.expression(condition),
        }
    }

    /// Sums of constants are folded here, because an operand cannot hold arithmetic.
    fn operand(&mut self, operand: &Expr) -> String {
        self.value(operand).unwrap_or_else(|| self.expression(operand))
    }

    fn list(&mut self, operands: &[Expr]) -> String {
        operands.iter().map(|operand| self.operand(operand)).join(", ")
    }

    fn path(&mut self, path: &Path) -> String {
        path.steps.iter().fold(self.alias(&path.root.name), |text, step| match step {
            Step::Key(key) => format!("{text}.{}", self.alias(&key.name)),
            Step::Index(position) => format!("{text}[{position}]"),
        })
    }

    fn value(&mut self, expression: &Expr) -> Option<String> {
        let placeholder = format!(":v{}", self.values.len() + 1);
        self.values.push((placeholder.clone(), constant(expression).ok()?));
        Some(placeholder)
    }

    /// An alias that resembles its name, so that the expression stays readable.
    fn alias(&mut self, name: &Name) -> String {
        if let Some((alias, _)) = self.names.iter().find(|(_, known)| known == name) {
            return alias.clone();
        }
        let letters =
            name.chars().map(|next| if next.is_ascii_alphanumeric() { next } else { '_' });
        let mut alias = format!("#{}", String::from_iter(letters.take(32)));
        while alias == "#" || self.names.iter().any(|(taken, _)| *taken == alias) {
            alias += &self.names.len().to_string();
        }
        self.names.push((alias.clone(), name.clone()));
        alias
    }
}

/// An `AND` or `OR` of one condition is that condition, and bracketing both would be refused.
fn unwrapped(mut condition: &Expr) -> &Expr {
    while let ExprKind::And(parts) | ExprKind::Or(parts) = &condition.kind
        && let [only] = &parts[..]
    {
        condition = only;
    }
    condition
}
