//! A pattern's parameters, each typed by what it is compared with.

use super::Field;
use super::key::MAX_HOLES;
use super::properties::{Node, Read};
use crate::design::field::{FieldType, TimeForm};
use crate::design::{Function, Hole, Template};
use crate::dynamo::syntax::{Expr, ExprKind, Ident, SyntaxError};
use crate::dynamo::{Name, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: Name,
    pub field_type: FieldType,
    /// Only the parameter of an optional field in an insert is.
    pub optional: bool,
    /// The entity and the subject that it first meets.
    pub subject: Option<(Name, Hole)>,
}

/// Parameters in the order of their first use.
#[derive(Default)]
pub(super) struct Parameters {
    declared: Vec<Field>,
    used: Vec<Usage>,
}

struct Usage {
    parameter: Parameter,
    /// A type guessed from a hole gives way to one from a comparison.
    guessed: bool,
}

impl Parameters {
    pub fn declaring(declared: Vec<Field>) -> Self {
        Self { declared, used: Vec::new() }
    }

    pub fn get(&self, name: &str) -> Option<&Parameter> {
        self.used.iter().map(|usage| &usage.parameter).find(|parameter| &*parameter.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.used.iter().map(|usage| &usage.parameter.name)
    }

    pub fn declared(&self) -> &[Field] {
        &self.declared
    }

    pub fn into_list(self) -> Vec<Parameter> {
        self.used.into_iter().map(|usage| usage.parameter).collect()
    }

    /// Notes that a parameter meets a value of `wanted.field_type`, which its own type must suit.
    pub fn meet(&mut self, wanted: Parameter) -> Result<(), String> {
        let expected = wanted.field_type.clone();
        let own = &self.note(wanted, false).field_type;
        let suits = (own.is_time() && expected.is_time())
            || (own.is_number() && expected.is_number() && own.is_time() == expected.is_time())
            || (own.is_string() && expected.is_string() && own.is_time() == expected.is_time())
            || *own == expected
            || expected == FieldType::Any;
        if suits { Ok(()) } else { Err(format!("is of type {own}, but here it meets {expected}")) }
    }

    /// Notes a use that says little about the type.
    pub fn guess(&mut self, name: &Name, field_type: FieldType) -> &Parameter {
        self.note(
            Parameter { name: name.clone(), field_type, optional: false, subject: None },
            true,
        )
    }

    fn note(&mut self, mut parameter: Parameter, mut guessed: bool) -> &Parameter {
        if let Some(declared) =
            self.declared.iter().find(|declared| declared.name == parameter.name)
        {
            parameter.field_type = declared.field_type.clone();
            guessed = false;
        }
        let at = self
            .used
            .iter()
            .position(|usage| usage.parameter.name == parameter.name)
            .unwrap_or(self.used.len());
        match self.used.get_mut(at) {
            None => self.used.push(Usage { parameter, guessed }),
            Some(usage) if usage.guessed && !guessed => *usage = Usage { parameter, guessed },
            Some(usage) => usage.parameter.optional &= parameter.optional || guessed,
        }
        &self.used[at].parameter
    }

    /// Reads the string literal `expr` as a template. A plain hole's parameter defaults to `plain_type`.
    pub fn template(
        &mut self,
        node: &Node<'_>,
        expr: &Expr,
        text: &str,
        plain_type: &FieldType,
    ) -> Read<Template> {
        let (template, errors) = Template::parse_checked(text, |hole, name: &Ident| {
            let default = match hole.function {
                Function::Pad(_) | Function::Desc(_) => {
                    FieldType::named("int").unwrap_or_else(FieldType::any_number)
                }
                Function::Part(_) | Function::Time(_) => FieldType::Timestamp(TimeForm::default()),
                _ => plain_type.clone(),
            };
            let field_type = &self.guess(&hole.name, default).field_type;
            field_type.check_function(hole.function).map_err(|needs| SyntaxError {
                message: format!("`:{}` is of type {field_type}, and {needs}", hole.name),
                span: name.span.clone(),
            })
        });
        let crowded = (template.holes().count() > MAX_HOLES).then(|| SyntaxError {
            message: format!("a string may have at most {MAX_HOLES} holes"),
            span: 0..0,
        });
        match errors.into_iter().chain(crowded).next() {
            Some(error) => Err(node.syntax_error(SyntaxError { span: expr.span.clone(), ..error })),
            None => Ok(template),
        }
    }

    /// Notes every parameter and hole in `expr`, with `field_type` for bare parameters that are new.
    pub fn guess_all(&mut self, node: &Node<'_>, expr: &Expr, field_type: &FieldType) -> Read<()> {
        for inner in expr.walk() {
            match &inner.kind {
                ExprKind::Parameter(name) => drop(self.guess(name, field_type.clone())),
                ExprKind::Literal(Value::S(text)) => {
                    drop(self.template(node, inner, text, &FieldType::text())?)
                }
                _ => {}
            }
        }
        Ok(())
    }
}
