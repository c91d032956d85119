//! Turning a filled-in form into an access pattern with a written request.

use super::{Fault, Form, Operator};
use crate::design::{Access, Data, Function, Hole, Id, Kind, Part, Schema, Segment, Template};
use crate::dynamo::syntax::{
    self, Expr, ExprKind, Ident, OrderBy, Source, Statement, TokenKind, Verb,
};
use crate::dynamo::{KeyAttribute, Name, Value};
use crate::workbench::records::key_field_type;

impl Form {
    /// The pattern that makes this request. What varies in its key values becomes parameters, and
    /// the values typed become its example.
    pub fn to_pattern(&self, schema: &Schema, access: Access<'_>) -> Result<Part, Fault> {
        let mut example = Example::default();
        let key_condition = self.key_condition(access, |attribute, bound, value| {
            example.operand(templates(schema, access, attribute), attribute, bound, &value)
        })?;
        let index = access.index.map(|index| Ident::new(index.name.clone()));
        let source = Source { name: Ident::new(access.table.name().clone()), index };
        let filter = Self { filter: with_literal_braces(&self.filter), ..self.clone() }.filter()?;
        let statement = Statement {
            condition: Expr::all(
                key_condition.iter().chain(&filter).flat_map(Expr::conjuncts).cloned(),
            ),
            order: self.order(access).into_iter().collect(),
            limit: self.limit()?,
            ..Statement::new(Verb::Select, vec![source])
        };
        let name = format!("{}-{}", if self.scan { "scan" } else { "query" }, access.name());
        let mut part =
            Part::new(Kind::Pattern, Id::ROOT, name).with("request", statement.to_string());
        if self.consistent {
            part = part.with("consistent", true);
        }
        Ok(if example.0.is_empty() { part } else { part.with("example", Data::table(example.0)) })
    }

    fn order(&self, access: Access<'_>) -> Option<OrderBy> {
        let open = access.key().sort.iter().find(|attribute| {
            let input = self.key(access, attribute);
            input.value.is_empty() || input.operator != Operator::default()
        });
        let by =
            open.or(access.key().attributes().last()).filter(|_| self.descending && !self.scan)?;
        Some(OrderBy { by: Expr::attribute(by.name.clone()), descending: true })
    }
}

/// Every template that gives `attribute` its value.
pub(super) fn templates<'a>(
    schema: &'a Schema,
    access: Access<'a>,
    attribute: &'a KeyAttribute,
) -> impl Iterator<Item = &'a Template> {
    let entities = schema.entities.iter().filter(move |entity| entity.enters(access));
    let variants =
        entities.filter_map(|entity| entity.key(&attribute.name)).flat_map(|key| &key.variants);
    variants.map(|variant| &variant.template)
}

#[derive(Default)]
struct Example(Vec<(Name, Data)>);

impl Example {
    /// `'ORDER#{orderId}'` for `ORDER#o1`: what the best-fitting template fixes stays, the rest is a parameter.
    fn operand<'a>(
        &mut self,
        templates: impl Iterator<Item = &'a Template>,
        attribute: &KeyAttribute,
        bound: Option<&str>,
        value: &Value,
    ) -> Expr {
        let Value::S(text) = value else {
            let data = key_field_type(attribute.key_type).write(value);
            return Expr::new(ExprKind::Parameter(
                self.add(bound.unwrap_or(&attribute.name), data),
            ));
        };
        let splits = templates.filter_map(|template| Split::of(template, text));
        let split = splits.min_by_key(|split| split.varying.len());
        let Split { prefix, varying, suffix, field } =
            split.unwrap_or(Split { prefix: "", varying: text, suffix: "", field: None });
        let mut template = Template::literal(prefix);
        if !varying.is_empty() {
            let name = bound.or(field).unwrap_or(&attribute.name);
            template.push_hole(Hole::plain(self.add(name, varying.into())));
        }
        template.push_literal(suffix);
        Expr::literal(template.to_string())
    }

    /// The name of a parameter with this value: `wanted`, as far as it is free and needs no quotes.
    fn add(&mut self, wanted: &str, value: Data) -> Name {
        let mut name: String =
            wanted.chars().filter(|it| it.is_ascii_alphanumeric() || *it == '_').collect();
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            name.insert_str(0, "key");
        }
        while let Some((taken, own)) = self.0.iter().find(|(taken, _)| **taken == *name) {
            if *own == value {
                return taken.clone();
            }
            name.push('2');
        }
        self.0.push((name.as_str().into(), value));
        name.into()
    }
}

/// A key value, cut where a template's literal text ends and starts again.
struct Split<'a> {
    prefix: &'a str,
    varying: &'a str,
    suffix: &'a str,
    /// The field that `varying` is the value of, if it is just one.
    field: Option<&'a str>,
}

impl<'a> Split<'a> {
    fn of(template: &'a Template, text: &'a str) -> Option<Self> {
        let prefix = template.prefix();
        let rest = text.strip_prefix(prefix)?;
        let (varying, suffix, hole) = match &template.segments()[usize::from(!prefix.is_empty())..]
        {
            [] if !rest.is_empty() => return None,
            [Segment::Hole(hole)] => (rest, "", Some(hole)),
            [Segment::Hole(hole), Segment::Literal(suffix)] => match rest.strip_suffix(suffix) {
                Some(varying) => (varying, &suffix[..], Some(hole)),
                None => (rest, "", Some(hole)),
            },
            _ => (rest, "", None),
        };
        let field = hole.filter(|hole| hole.function == Function::Plain).map(|hole| &*hole.name);
        Some(Self { prefix, varying, suffix, field })
    }
}

/// In a pattern a string takes holes, so the braces of a filter's strings are doubled.
fn with_literal_braces(filter: &str) -> String {
    let mut escaped = String::new();
    let mut copied = 0;
    for token in syntax::tokens(filter).filter(|token| token.kind == TokenKind::Text) {
        escaped.push_str(&filter[copied..token.span.start]);
        copied = token.span.end;
        escaped.push_str(&Template::literal(&filter[token.span]).to_string());
    }
    escaped + &filter[copied..]
}
