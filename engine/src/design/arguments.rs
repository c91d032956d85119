//! The values of a pattern's parameters, and putting them into expressions.

use super::Template;
use super::field::FieldType;
use crate::dynamo::syntax::{Action, Expr, ExprKind, Statement};
use crate::dynamo::{Name, Value};

/// Values by parameter name, each with the type that says how it renders.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments(Vec<(Name, FieldType, Value)>);

impl Arguments {
    pub fn set(&mut self, name: Name, field_type: FieldType, value: Value) {
        self.unset(&name);
        self.0.push((name, field_type, value));
    }

    pub fn unset(&mut self, name: &str) {
        self.0.retain(|(known, ..)| &**known != name);
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.entry(name).map(|(.., value)| value)
    }

    pub fn type_of(&self, name: &str) -> Option<&FieldType> {
        self.entry(name).map(|(_, field_type, _)| field_type)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &FieldType, &Value)> {
        self.0.iter().map(|(name, field_type, value)| (name, field_type, value))
    }

    /// The template's text, unless a parameter is absent.
    pub fn render(&self, template: &Template) -> Option<String> {
        template.render(|hole, out| {
            let (_, field_type, value) = self.entry(&hole.name)?;
            field_type.render(hole.function, value, out)
        })
    }

    /// `expr` with every `:parameter` and every hole of a string filled in, unless one is absent.
    pub fn bind(&self, expr: &Expr) -> Option<Expr> {
        let mut bound = expr.clone();
        self.bind_in_place(&mut bound).map(|()| bound)
    }

    pub fn bind_action(&self, action: &Action) -> Option<Action> {
        let mut bound = action.clone();
        if let Action::Set(_, value) | Action::Add(_, value) | Action::Delete(_, value) = &mut bound
        {
            self.bind_in_place(value)?;
        }
        Some(bound)
    }

    /// An attribute of `INSERT … VALUE` whose parameter is absent is left off the item.
    pub fn bind_statement(&self, statement: &Statement) -> Option<Statement> {
        let mut bound = statement.clone();
        if let Some(Expr { kind: ExprKind::Map(attributes), .. }) = &mut bound.value {
            attributes.retain_mut(|(_, value)| self.bind_in_place(value).is_some());
        }
        bound.actions = statement
            .actions
            .iter()
            .map(|action| self.bind_action(action))
            .collect::<Option<_>>()?;
        bound.condition.iter_mut().try_for_each(|condition| self.bind_in_place(condition))?;
        Some(bound)
    }

    fn bind_in_place(&self, expr: &mut Expr) -> Option<()> {
        let value = match &expr.kind {
            ExprKind::Parameter(name) => self.get(name)?.clone(),
            ExprKind::Literal(Value::S(text)) if text.contains(['{', '}']) => {
                self.render(&Template::parse(text).ok()?)?.into()
            }
            _ => {
                return super::exprs::children_mut(expr)
                    .into_iter()
                    .try_for_each(|child| self.bind_in_place(child));
            }
        };
        expr.kind = ExprKind::Literal(value);
        Some(())
    }

    fn entry(&self, name: &str) -> Option<&(Name, FieldType, Value)> {
        self.0.iter().find(|(known, ..)| &**known == name)
    }
}
