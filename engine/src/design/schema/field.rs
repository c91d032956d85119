//! Fields: their types, options and references.

use std::collections::HashMap;

use itertools::Itertools;

use super::properties::{Node, Properties, Read, Report};
use crate::design::field::{
    FieldType, NumberType, Precision, Regex, TextFormat, TextType, TimeForm, Zone,
};
use crate::design::{Data, Design, Diagnostic, Id, Kind, Part};
use crate::dynamo::Name;

/// Longer chains of references are taken to be circles.
const MAX_REFERENCE_DEPTH: usize = 32;
const MAX_ENUM_VALUES: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub id: Id,
    pub name: Name,
    pub field_type: FieldType,
    pub optional: bool,
    /// Whether the item has it as an attribute; otherwise it lives only in keys.
    pub stored: bool,
    pub reference: Option<Reference>,
    /// Whether its `max` is a default that follows from its use in a key.
    pub max_assumed: bool,
    pub bytes: Option<u64>,
    pub distinct: Option<u64>,
    pub skew: Option<f64>,
    /// Whether new records carry the current time.
    pub clock: bool,
}

/// The field whose values another takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub entity: Name,
    pub field: Name,
}

/// Resolves fields against the whole design, since a type may refer to any entity.
pub(super) struct FieldResolver<'a> {
    design: &'a Design,
    entities: HashMap<&'a str, Id>,
}

impl<'a> FieldResolver<'a> {
    pub fn new(design: &'a Design) -> Self {
        let entities =
            design.children(Id::ROOT, Kind::Entity).map(|(id, part)| (&*part.name, id)).collect();
        Self { design, entities }
    }

    /// A field whose type does not resolve is kept as text, so that its records still show.
    pub fn field(&self, id: Id, part: &Part, report: &mut Report) -> Field {
        let mut options = Properties::of(id, part);
        let type_name = report.ok(options.require("type", &format!("field `{}`", part.name)));
        self.resolve(id, &part.name, type_name, options, 0, report)
    }

    /// An entry of a pattern's `parameters`, which is written as a field is.
    pub fn parameter(&self, name: &Name, node: &Node<'_>, report: &mut Report) -> Option<Field> {
        let (type_name, options) = report.ok(node.short_or_long("type"))?;
        Some(self.resolve(node.place.part, name, Some(type_name), options, 0, report))
    }

    fn resolve(
        &self,
        id: Id,
        name: &Name,
        type_name: Option<Node<'_>>,
        mut options: Properties<'_>,
        depth: usize,
        report: &mut Report,
    ) -> Field {
        let base = type_name.as_ref().and_then(|node| report.ok(self.base(node, depth)));
        let known = base.is_some();
        let (base_type, target) = base.unwrap_or((FieldType::text(), None));
        let field_type = with_options(base_type, &mut options, report);
        if let Some(node) = type_name.filter(|_| field_type.values(0).is_some() && target.is_none())
        {
            report.push(node.error(format!("field `{name}` can hold no value")).hint(
                match field_type {
                    FieldType::Enum(_) => {
                        r#"List them, as in { type = "enum", values = ["OPEN", "SHIPPED"] }."#
                    }
                    _ => "Its `min` is above its `max`.",
                },
            ));
        }
        let timed = matches!(field_type.name(), "timestamp" | "epoch" | "ulid" | "ksuid")
            && target.is_none();
        let inherited = target.as_ref().map(|(_, field)| field);
        let field = Field {
            id,
            name: name.clone(),
            optional: report.optional(&mut options, "optional", Node::flag).unwrap_or(false),
            stored: report.optional(&mut options, "stored", Node::flag).unwrap_or(true),
            max_assumed: false,
            bytes: report.optional(&mut options, "bytes", Node::count),
            distinct: report
                .optional(&mut options, "distinct", Node::count)
                .or(inherited.and_then(|it| it.distinct)),
            skew: report
                .optional(&mut options, "skew", Node::amount)
                .or(inherited.and_then(|it| it.skew)),
            clock: report.optional(&mut options, "clock", Node::flag).unwrap_or(timed),
            reference: target.map(|(reference, _)| reference),
            field_type,
        };
        report.optional(&mut options, "description", Node::text);
        if known {
            options.finish(&format!("the {} field `{name}`", field.field_type), report);
        }
        field
    }

    /// The type that a name stands for, and the field that it refers to, if any.
    fn base(&self, node: &Node<'_>, depth: usize) -> Read<(FieldType, Option<(Reference, Field)>)> {
        let name = node.text()?;
        if let Some(field_type) = FieldType::named(&name.to_ascii_lowercase()) {
            return Ok((field_type, None));
        }
        let mut splits = name.match_indices('.').map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
        let found = splits.find_map(|(entity, field)| {
            let id = self.design.find(*self.entities.get(entity)?, Kind::Field, field)?;
            Some((
                Reference { entity: entity.into(), field: field.into() },
                id,
                self.design.part(id)?,
            ))
        });
        let (reference, id, part) = found.ok_or_else(|| self.unknown(node, &name))?;
        if depth == MAX_REFERENCE_DEPTH {
            return Err(node.error(CIRCLE));
        }
        // The target reports its own faults.
        let mut aside = Report::default();
        let mut options = Properties::of(id, part);
        let target =
            self.resolve(id, &part.name, options.get("type"), options, depth + 1, &mut aside);
        if aside.diagnostics.iter().any(|diagnostic| diagnostic.message == CIRCLE) {
            return Err(node.error(CIRCLE));
        }
        let mut field_type = target.field_type.clone();
        if let FieldType::Text(text) = &mut field_type {
            text.ignore_case = false;
        }
        Ok((field_type, Some((reference, target))))
    }

    fn unknown(&self, node: &Node<'_>, name: &str) -> Diagnostic {
        if !name.contains('.') {
            let mut unknown =
                node.error(format!("there is no type `{name}`")).suggesting(name, FieldType::NAMES);
            let all = || {
                format!(
                    "The types are {}, or a reference such as `Customer.id`.",
                    FieldType::NAMES.join(", ")
                )
            };
            unknown.hint.get_or_insert_with(all);
            return unknown;
        }
        let fields = self.design.children(Id::ROOT, Kind::Entity).flat_map(|(id, entity)| {
            self.design
                .children(id, Kind::Field)
                .map(move |(_, field)| format!("{}.{}", entity.name, field.name))
        });
        node.error(format!("`{name}` is not a field of any entity")).suggesting(name, fields)
    }
}

const CIRCLE: &str = "these references go round in a circle";

fn with_options(base: FieldType, options: &mut Properties<'_>, report: &mut Report) -> FieldType {
    let ignore_case = report.optional(options, "ignore_case", Node::flag).unwrap_or(false);
    match base {
        // A UUID or ULID is stored in one case whatever it was typed in.
        FieldType::Text(text) if matches!(text.format, TextFormat::Uuid | TextFormat::Ulid) => {
            FieldType::Text(text)
        }
        FieldType::Text(text) if text.format == TextFormat::Ksuid => {
            FieldType::Text(TextType { ignore_case, ..text })
        }
        FieldType::Text(text) => {
            let least = usize::from(text.format == TextFormat::Id);
            FieldType::Text(TextType {
                min: report.optional(options, "min", Node::count).unwrap_or(text.min).max(least),
                max: report.optional(options, "max", Node::count).or(text.max),
                regex: report.optional(options, "regex", regex).or(text.regex),
                excludes: report.optional(options, "excludes", Node::text).unwrap_or(text.excludes),
                format: text.format,
                ignore_case,
            })
        }
        FieldType::Number(number) => FieldType::Number(NumberType {
            min: report.optional(options, "min", Node::number).or(number.min),
            max: report.optional(options, "max", Node::number).or(number.max),
            scale: match number.scale {
                Some(0) => Some(0),
                scale => report.optional(options, "scale", Node::count).or(scale),
            },
        }),
        FieldType::Enum(inherited) => match options.get("values") {
            None => FieldType::Enum(inherited),
            // With a faulty list it counts as text, so that each use is not reported as well.
            Some(node) => report
                .ok(enum_values(&node))
                .map_or_else(FieldType::text, |it| FieldType::Enum(it.into())),
        },
        FieldType::Timestamp(form) => FieldType::Timestamp(TimeForm {
            precision: report
                .optional(options, "precision", |node| node.choice(&Precision::NAMES))
                .unwrap_or(form.precision),
            zone: report
                .optional(options, "zone", |node| node.choice(&Zone::NAMES))
                .unwrap_or(form.zone),
        }),
        FieldType::Epoch(unit) => FieldType::Epoch(
            report
                .optional(options, "unit", |node| node.choice(&Precision::NAMES[..2]))
                .unwrap_or(unit),
        ),
        other => other,
    }
}

fn regex(node: &Node<'_>) -> Read<Regex> {
    Regex::new(&node.text()?)
        .map_err(|cause| node.error(format!("this regex cannot be used: {cause}")))
}

fn enum_values(node: &Node<'_>) -> Read<Vec<Name>> {
    let value = |node: &Node<'_>| match node.data {
        Data::Number(number) => Ok(number.to_string().into()),
        _ => node.text(),
    };
    let values: Vec<Name> = node.each().iter().map(value).collect::<Read<_>>()?;
    if values.len() > MAX_ENUM_VALUES {
        return Err(
            node.expected(&format!("a list of at most {MAX_ENUM_VALUES}; use `text` for more"))
        );
    }
    match values.iter().duplicates().next() {
        Some(repeated) => Err(node.error(format!("`{repeated}` is listed twice"))),
        None => Ok(values),
    }
}
