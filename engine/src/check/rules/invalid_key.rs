//! `invalid-key`

use std::sync::Arc;

use itertools::Itertools;

use super::unproved;
use crate::check::finding::Check;
use crate::check::fix::Proposal;
use crate::check::search::{Pool, database_of, with_value};
use crate::check::{Context, Counterexample, Finding, Role, Rule, rewrite};
use crate::design::field::FieldType;
use crate::design::{
    Data, Edit, Entity, Function, Hole, Origin, Record, Segment, Severity, Template,
};
use crate::dynamo::syntax::{Comparator, quote_name};
use crate::dynamo::{Item, KeyAttribute, KeyType, Name, Put, Request, Value, limits};
use crate::keys::Shape;

/// A sign, 126 digits before the point or 167 after it.
const LONGEST_NUMBER: usize = 170;
const LONGEST_STORED_NUMBER: usize = 21;

pub static RULE: Rule = Rule {
    name: "invalid-key",
    severity: Severity::Error,
    summary: "Values that the types allow give a key that DynamoDB refuses: empty, too long or of the wrong type.",
    explanation: "A key of a table or index may not be empty, longer than 2,048 bytes (1,024 for a sort key), or of \
        another type than the one declared. A bad index key does not just keep the item out of that index: the whole \
        write fails. Some emulators accept it, so it first fails in production.",
    remedy: "Leave the key off when the value is empty, give it a prefix, or limit the fields with `min` and `max`.",
    check: Check::Entity(check),
    propose,
};

fn check(context: &Context<'_>, entity: &Arc<Entity>) -> Vec<Finding> {
    let keys = entity.table.key_attributes().unique_by(|key| &key.name);
    let findings = keys.filter_map(|key| {
        let fault = suspected_fault(context, entity, key)?;
        let doubt = || {
            unproved::of_entity(
                entity,
                format!("it could not be shown that `{}` is never {fault}", key.name),
            )
        };
        let finding = refutation(context, entity, key, &fault).unwrap_or_else(doubt);
        Some(
            finding
                .at_attribute(entity, &key.name)
                .naming([key.name.clone()])
                .undermining([entity.id]),
        )
    });
    findings.collect()
}

fn suspected_fault(context: &Context<'_>, entity: &Entity, key: &KeyAttribute) -> Option<String> {
    let (record, limit) = (context.prover().symbolic(entity, &[]), byte_limit(entity, &key.name));
    if let Origin::Field(field) = entity.origin(&key.name)? {
        let own = &field.field_type;
        let suits =
            [own.is_string(), own.is_number(), *own == FieldType::Binary][key.key_type as usize];
        if !suits {
            return Some(format!(
                "of type {own} where the key is {}",
                ["a string", "a number", "binary"][key.key_type as usize]
            ));
        }
    }
    let is_empty = |shape: &Shape| {
        shape.compare(record.lexicon, Comparator::Eq, &Shape::Text(Vec::new())).necessary
    };
    if record
        .attribute(&key.name)
        .iter()
        .any(|(case, shape)| shape.may_be_empty() && (case.clone() & is_empty(shape)).may_hold())
    {
        return Some("empty".into());
    }
    // The limit is on all the attributes of a multi-attribute key together.
    let bytes = |part: &KeyAttribute| match part.key_type {
        KeyType::S => templates(entity, &part.name)
            .iter()
            .map(|template| longest(context, entity, template))
            .max()
            .unwrap_or(0),
        _ => LONGEST_STORED_NUMBER,
    };
    let schemas =
        entity.table.accesses().filter(|access| entity.enters(*access)).map(|access| access.key());
    let mut halves = schemas.flat_map(|it| {
        [(&it.partition, limits::PARTITION_KEY_BYTES), (&it.sort, limits::SORT_KEY_BYTES)]
    });
    let too_long = halves.find(|(half, most)| {
        half.last() == Some(key) && half.iter().map(bytes).fold(0, usize::saturating_add) > *most
    });
    match too_long {
        _ if bytes(key) > limit => Some(format!("longer than {limit} bytes")),
        Some((_, most)) => {
            Some(format!("longer than {most} bytes together with the rest of its key"))
        }
        None => None,
    }
}

fn byte_limit(entity: &Entity, attribute: &Name) -> usize {
    let sorts = entity
        .table
        .accesses()
        .any(|access| access.key().sort.iter().any(|key| key.name == *attribute));
    if sorts { limits::SORT_KEY_BYTES } else { limits::PARTITION_KEY_BYTES }
}

fn templates(entity: &Entity, attribute: &Name) -> Vec<Template> {
    match entity.origin(attribute) {
        Some(Origin::Key(key)) => {
            key.variants.iter().map(|variant| variant.template.clone()).collect()
        }
        Some(Origin::Field(field)) => vec![Template::hole(Hole::plain(field.name.clone()))],
        _ => Vec::new(),
    }
}

/// At least the most bytes that the template can render.
fn longest(context: &Context<'_>, entity: &Entity, template: &Template) -> usize {
    let of_hole = |hole: &Hole| {
        let field_type = &entity.field(&hole.name)?.field_type;
        let language = context.prover().lexicon.hole(field_type, hole.function);
        let by_type = match (field_type, hole.function) {
            (FieldType::Text(text), Function::Lower | Function::Upper)
                if language.uses('\u{80}', char::MAX) =>
            {
                text.max.map(|max| {
                    max.saturating_mul(if hole.function == Function::Lower { 3 } else { 6 }) / 2
                })
            }
            (FieldType::Text(text), Function::Plain | Function::Lower | Function::Upper) => {
                text.max
            }
            (FieldType::Number(number), Function::Plain | Function::Pad(_) | Function::Desc(_)) => {
                let bounds = number.min.iter().zip(&number.max).flat_map(|(min, max)| [min, max]);
                let whole = bounds
                    .filter_map(|bound| field_type.text_of(hole.function, &Value::N(bound.clone())))
                    .map(|text| text.len())
                    .max();
                Some(whole.zip(number.scale).map_or(LONGEST_NUMBER, |(whole, scale)| {
                    whole.saturating_add(scale as usize + 1).min(LONGEST_NUMBER)
                }))
            }
            (FieldType::Text(_), _) | (FieldType::Enum(_), _) => None,
            _ => Some(40),
        };
        by_type.into_iter().chain(language.longest()).min()
    };
    let lengths = template.segments().iter().map(|segment| match segment {
        Segment::Literal(text) => text.len(),
        Segment::Hole(Hole { function: Function::Shard(shards), .. }) => shards.to_string().len(),
        Segment::Hole(hole) => of_hole(hole).unwrap_or(usize::MAX),
    });
    lengths.fold(0, usize::saturating_add)
}

fn refutation(
    context: &Context<'_>,
    entity: &Arc<Entity>,
    key: &KeyAttribute,
    fault: &str,
) -> Option<Finding> {
    let (example, pool, fields) = (
        context.example(entity)?,
        Pool::new([&**entity], []),
        fields_of_whole_keys(entity, &key.name),
    );
    let limit = byte_limit(entity, &key.name);
    let extreme = |record: &Record, value: &dyn Fn(&FieldType, &str) -> Option<Value>| {
        let changes = fields.iter().filter_map(|name| {
            Some((
                name,
                value(&entity.field(name)?.field_type, record.fields.get(name)?.as_str()?)?,
            ))
        });
        changes.fold(record.clone(), |record, (name, value)| with_value(&record, name, Some(value)))
    };
    let starts = std::iter::once(example.clone()).chain(pool.variants(&example, &fields));
    let mut candidates = starts.flat_map(|start| {
        [
            extreme(&start, &|field_type, _| field_type.admit(&"".into()).ok()),
            extreme(&start, &|field_type, text| stretched(field_type, text, limit)),
            start,
        ]
    });
    let is_bad = |item: &Item| {
        item.get(&key.name).is_some() && entity.table.definition.check_item(item).is_err()
    };
    let record = candidates.find(|record| record.check().is_ok() && is_bad(&record.item()))?;
    let put = Request::Put(Put {
        table: entity.table.name().clone(),
        item: record.item(),
        ..Put::default()
    });
    let refusal = database_of([&entity.table], &[])?.execute(&put).err()?;
    let message = format!(
        "the `{}` of `{}` can be {fault}, and DynamoDB then refuses the whole write",
        key.name, entity.name
    );
    let shown = Counterexample::new(entity.table.id, [(record, Role::Written)], vec![put])
        .outcome("the item stored", format!("{}: {}", refusal.kind.name(), refusal.message));
    let mistyped = shown
        .items
        .first()?
        .get(&key.name)
        .filter(|value| KeyType::of(value) != Some(key.key_type));
    let hint = mistyped.map(|value| {
        format!(
            "Change the field's type, or declare the key as `{}:{}`.",
            key.name,
            value.type_name()
        )
    });
    Some(Finding { hint, ..RULE.on_entity(entity, message).shown_by(shown) })
}

/// The fields behind an attribute, and behind those that form one multi-attribute key with it.
fn fields_of_whole_keys(entity: &Entity, attribute: &Name) -> Vec<Name> {
    let halves =
        entity.table.accesses().flat_map(|access| [&access.key().partition, &access.key().sort]);
    let together = halves.filter(|half| half.iter().any(|key| key.name == *attribute)).flatten();
    together.flat_map(|key| entity.fields_behind(&key.name)).unique().collect()
}

/// The text made as long as its type allows, or past `limit`, by repeating its first or last character.
fn stretched(field_type: &FieldType, text: &str, limit: usize) -> Option<Value> {
    let FieldType::Text(bounds) = field_type else { return None };
    let room = bounds.max.unwrap_or(usize::MAX).min(limit + 1).saturating_sub(text.len());
    let filler = |c: char| c.to_string().repeat(room / c.len_utf8());
    let longer = [
        format!("{text}{}", filler(text.chars().next_back()?)),
        format!("{}{text}", filler(text.chars().next()?)),
    ];
    longer.into_iter().find_map(|text| field_type.admit(&text.into()).ok())
}

fn propose(context: &Context<'_>, finding: &Finding) -> Vec<Proposal> {
    let (Some(entity), Some(attribute)) = (context.entity(finding.subject), finding.names.first())
    else {
        return Vec::new();
    };
    let texts = entity.fields_behind(attribute).into_iter().filter_map(|name| {
        match &entity.field(&name)?.field_type {
            FieldType::Text(text) => Some((entity.field(&name)?, text.clone())),
            _ => None,
        }
    });
    let texts = texts.collect_vec();
    let mut proposals = Vec::new();
    if let Some((field, _)) = texts.iter().find(|(_, text)| text.min == 0) {
        let sparse = entity
            .key(attribute)
            .filter(|key| matches!(&key.variants[..], [only] if only.when.is_none()))
            .map(|key| {
                let entries = [
                    ("template", key.variants[0].template.to_string()),
                    ("when", format!("{} <> ''", quote_name(&field.name))),
                ];
                Edit::set(key.id, "value", Data::table(entries))
            });
        proposals.push(rewrite::prefixed(context, entity, attribute));
        proposals.push(rewrite::proposal(
            format!("Leave `{attribute}` off when `{}` is empty", field.name),
            sparse,
        ));
        proposals.push(rewrite::proposal(
            format!("Forbid an empty `{}`", field.name),
            [Edit::set(field.id, "min", 1)],
        ));
    }
    let longest = templates(entity, attribute)
        .iter()
        .map(|template| longest(context, entity, template))
        .max()
        .unwrap_or(0);
    if let Some((field, max)) = texts
        .iter()
        .filter_map(|(field, text)| Some((field, text.max?)))
        .max_by_key(|(_, max)| *max)
    {
        let fitting = max
            .checked_sub(longest.saturating_sub(byte_limit(entity, attribute)))
            .and_then(|max| i64::try_from(max).ok());
        proposals.extend(fitting.map(|max| {
            rewrite::proposal(
                format!("Limit `{}` to {max} bytes", field.name),
                [Edit::set(field.id, "max", max)],
            )
        }));
    }
    proposals
}
