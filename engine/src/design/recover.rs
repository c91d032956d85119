//! From an item back to its record, reading out of the keys what is not stored.

use itertools::Itertools;

use super::schema::{Entity, KeyRule, Origin};
use super::{Function, Segment};
use crate::dynamo::{Item, Value};

/// Splitting a key among adjacent holes can take exponentially many tries.
const MAX_TRIES: usize = 20_000;

impl Entity {
    /// As much of the record as the item shows, or `None` if its primary key or type attribute is not
    /// one that this entity gives. The item may be a projection.
    pub fn record(&self, item: &Item) -> Option<Item> {
        let named = self.table.type_attribute.as_ref().and_then(|attribute| item.get(attribute));
        if named.is_some_and(|name| name.as_str() != Some(&self.name)) {
            return None;
        }
        let primary = self.table.primary();
        let mut primary_rules = self.keys.iter().filter(|key| primary.has_key(&key.attribute));
        if !primary_rules.all(|key| {
            key.variants
                .iter()
                .any(|it| starts_with(item.get(&key.attribute), it.template.prefix()))
        }) {
            return None;
        }
        let mut record = item.only(|name| self.field(name).is_some_and(|field| field.stored));
        for key in primary.key().attributes() {
            if let Some(Origin::Field(field)) = self.origin(&key.name) {
                field.field_type.admit(record.get(&field.name)?).ok()?;
            }
        }
        // Keys with fewer holes settle fields that tell how to split the others.
        for key in self.keys.iter().sorted_by_key(|key| key.holes().count()) {
            match item.get(&key.attribute).and_then(|value| self.read_key(key, value, &record)) {
                Some(fuller) => record = fuller,
                None if primary.has_key(&key.attribute) => return None,
                None => {}
            }
        }
        Some(record)
    }

    fn read_key(&self, key: &KeyRule, value: &Value, record: &Item) -> Option<Item> {
        let mut tries = MAX_TRIES;
        key.variants.iter().find_map(|variant| match value {
            Value::S(text) => {
                self.read_segments(variant.template.segments(), text, record, &mut tries)
            }
            Value::N(number) => self.read_segments(
                variant.template.segments(),
                &number.to_string(),
                record,
                &mut tries,
            ),
            _ => Some(record.with(variant.template.only_hole()?.name.clone(), value.clone())),
        })
    }

    fn read_segments(
        &self,
        segments: &[Segment],
        text: &str,
        record: &Item,
        tries: &mut usize,
    ) -> Option<Item> {
        let (hole, rest) = match segments {
            [] => return text.is_empty().then(|| record.clone()),
            [Segment::Literal(literal), rest @ ..] => {
                return self.read_segments(
                    rest,
                    text.strip_prefix(literal.as_str())?,
                    record,
                    tries,
                );
            }
            [Segment::Hole(hole), rest @ ..] => (hole, rest),
        };
        let mut known = String::new();
        if self.render(hole, record, &mut known).is_some() {
            return self.read_segments(rest, text.strip_prefix(&known)?, record, tries);
        }
        let field = self.field(&hole.name)?;
        let can_end_at = |end: &usize| match rest.first() {
            None => *end == text.len(),
            Some(Segment::Literal(next)) => {
                text.get(*end..).is_some_and(|after| after.starts_with(next.as_str()))
            }
            Some(Segment::Hole(_)) => text.is_char_boundary(*end),
        };
        (0..=text.len()).filter(can_end_at).find_map(|end| {
            *tries = tries.checked_sub(1)?;
            let (own, after) = text.split_at(end);
            if let Function::Shard(shards) = hole.function {
                own.parse::<u32>()
                    .ok()
                    .filter(|shard| *shard < shards && shard.to_string() == own)?;
                return self.read_segments(rest, after, record, tries);
            }
            let value = field.field_type.unrender(hole.function, own)?;
            let fuller = if hole.keeps(field) {
                record.with(field.name.clone(), value)
            } else {
                record.clone()
            };
            self.read_segments(rest, after, &fuller, tries)
        })
    }
}

fn starts_with(value: Option<&Value>, prefix: &str) -> bool {
    value.is_some_and(|value| value.as_str().is_none_or(|text| text.starts_with(prefix)))
}
