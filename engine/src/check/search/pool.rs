//! The values near a given one at which keys tend to go wrong.

use itertools::Itertools;

use crate::design::field::{FieldType, Instant, NumberType, TimePart, Zone, lower, upper};
use crate::design::{Condition, Entity, Field, Operand, Random, Record, Segment, invented_value};
use crate::dynamo::{Name, Number, Value};

const MILLI: i128 = 1_000_000;
const HOUR: i128 = 3_600_000 * MILLI;
const MAX_DELIMITERS: usize = 4;
const MAX_CONSTANTS: usize = 12;

pub(in crate::check) struct Pool {
    delimiters: Vec<char>,
    constants: Vec<Value>,
}

impl Pool {
    /// Knows the delimiters of these entities' keys, and the constants in those keys and `conditions`.
    pub fn new<'a>(
        entities: impl IntoIterator<Item = &'a Entity>,
        conditions: impl IntoIterator<Item = &'a Condition>,
    ) -> Self {
        let variants = entities
            .into_iter()
            .flat_map(|entity| &entity.keys)
            .flat_map(|key| &key.variants)
            .collect_vec();
        let literals =
            variants.iter().flat_map(|variant| variant.template.segments()).filter_map(|segment| {
                match segment {
                    Segment::Literal(text) => Some(text.chars().filter(|c| !c.is_alphanumeric())),
                    Segment::Hole(_) => None,
                }
            });
        let tests = conditions
            .into_iter()
            .chain(variants.iter().filter_map(|variant| variant.when.as_ref()))
            .flat_map(Condition::tests);
        let constants =
            tests.flat_map(|(_, test)| test.operands()).filter_map(|operand| match operand {
                Operand::Constant(value) => Some(value.clone()),
                _ => None,
            });
        Self {
            delimiters: literals.flatten().unique().take(MAX_DELIMITERS).collect(),
            constants: constants.unique().take(MAX_CONSTANTS).collect(),
        }
    }

    /// Other values of the type, from the plainest.
    pub fn near(&self, field_type: &FieldType, value: &Value) -> Vec<Value> {
        let constants = self
            .constants
            .iter()
            .filter_map(|constant| field_type.coerce(constant).ok())
            .collect_vec();
        let around_constants = constants
            .iter()
            .flat_map(|constant| self.around(field_type, constant).into_iter().take(2));
        let all = self
            .around(field_type, value)
            .into_iter()
            .chain(constants.iter().cloned())
            .chain(around_constants);
        let invented = (1..4).filter_map(|seed| distinct(field_type, value, seed));
        all.chain(invented)
            .filter_map(|near| field_type.admit(&near).ok())
            .filter(|near| near != value)
            .unique()
            .collect()
    }

    /// The record with one of `fields` changed or removed, in every way that the pool knows.
    pub fn variants<'a>(
        &'a self,
        record: &'a Record,
        fields: &'a [Name],
    ) -> impl Iterator<Item = Record> + 'a {
        record.entity.fields.iter().filter(|field| fields.contains(&field.name)).flat_map(
            move |field| {
                let own = record.fields.get(&field.name).cloned();
                let start = own.clone().or_else(|| {
                    invented_value(&field.field_type, "", &field.name, &mut Random::new(0))
                });
                let near = start
                    .iter()
                    .flat_map(|start| self.near(&field.field_type, start))
                    .collect_vec();
                let toggled = field.optional.then(|| start.filter(|_| own.is_none()));
                near.into_iter()
                    .map(Some)
                    .chain(toggled)
                    .map(move |value| with_value(record, &field.name, value))
            },
        )
    }

    /// The record with the `serial`th of an endless run of values in `field`.
    pub fn renumbered(record: &Record, field: &Field, serial: u64) -> Option<Record> {
        let value = distinct(&field.field_type, record.fields.get(&field.name)?, serial)?;
        Some(with_value(record, &field.name, Some(value)))
    }

    fn around(&self, field_type: &FieldType, value: &Value) -> Vec<Value> {
        match (field_type, value, field_type.instant(value)) {
            (_, _, Some(instant)) => times(field_type, instant),
            (FieldType::Text(_), Value::S(text), _) => {
                self.texts(text).into_iter().map(Value::from).collect()
            }
            (FieldType::Number(bounds), Value::N(number), _) => {
                numbers(bounds, number).into_iter().map(Value::N).collect()
            }
            _ => field_type
                .values(usize::from(u16::MAX))
                .into_iter()
                .flatten()
                .take(MAX_CONSTANTS)
                .collect(),
        }
    }

    fn texts(&self, text: &str) -> Vec<String> {
        let last = text.char_indices().next_back().map_or(0, |(at, _)| at);
        let mut texts = vec![
            format!("{text}s"),
            text[..last].into(),
            format!("{text}2"),
            format!("{text} Lee"),
            format!("{text}-b"),
        ];
        texts.extend([
            upper(text),
            lower(text),
            format!("{text}_b"),
            format!("{text}B"),
            format!("{text}.b"),
        ]);
        texts.extend(
            self.delimiters.iter().flat_map(|c| [format!("{text}{c}b"), format!("{text}{c}")]),
        );
        texts.extend(
            ["a", "b", "A", "Z", "9", "10", "é", "😀", "ß", "ss", "\u{212a}", "k", ""]
                .map(String::from),
        );
        texts.extend([
            format!("{text}é"),
            format!("{text}!"),
            format!("{text}\u{1}"),
            format!("{text}\0"),
        ]);
        texts
    }
}

pub(in crate::check) fn with_value(record: &Record, field: &Name, value: Option<Value>) -> Record {
    let fields = value.map_or_else(
        || record.fields.without(field),
        |value| record.fields.with(field.clone(), value),
    );
    Record { fields, entity: record.entity.clone() }
}

fn distinct(field_type: &FieldType, value: &Value, serial: u64) -> Option<Value> {
    let counted = match (value, field_type.instant(value)) {
        (_, Some(instant)) => {
            let step =
                if matches!(field_type, FieldType::Period(_)) { 24 * HOUR } else { 60_000 * MILLI };
            Instant::from_nanos(instant.nanos() + i128::from(serial) * step)
                .and_then(|later| field_type.at(later))
        }
        (Value::S(text), _) => {
            let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
            Some(
                format!(
                    "{stem}{}",
                    text[stem.len()..].parse::<u32>().map_or(1, u64::from) + serial
                )
                .into(),
            )
        }
        (Value::N(number), _) => {
            number.checked_add(&Number::from(serial as i64)).ok().map(Value::N)
        }
        _ => None,
    };
    counted
        .and_then(|value| field_type.admit(&value).ok())
        .or_else(|| invented_value(field_type, "", "", &mut Random::new(serial)))
}

fn numbers(bounds: &NumberType, number: &Number) -> Vec<Number> {
    let parse = |text: &str| text.parse::<Number>().ok();
    let steps = |from: &Number| ["1", "-1", "0.5"].map(|step| from.checked_add(&parse(step)?).ok());
    let usual =
        ["9", "10", "-1", "-2", "0", "1", "2", "99", "100", "-10", "1.25", "10.5"].map(parse);
    let limits = bounds
        .min
        .iter()
        .chain(&bounds.max)
        .flat_map(|limit| steps(limit).into_iter().chain([Some(limit.clone())]));
    // A power of ten is where a number outgrows its padding.
    let powers =
        (3..20).flat_map(|digits| [NumberType::largest(digits), parse(&format!("1e{digits}"))]);
    let powers = powers.filter(|power| {
        power.as_ref().is_some_and(|power| bounds.max.as_ref().is_some_and(|max| power <= max))
    });
    steps(number).into_iter().chain(usual).chain(limits).chain(powers).flatten().collect()
}

fn times(field_type: &FieldType, instant: Instant) -> Vec<Value> {
    let steps =
        [HOUR, 24 * HOUR, 1000 * MILLI, 250 * MILLI, MILLI, 40 * 24 * HOUR, 400 * 24 * HOUR];
    let moved = steps
        .into_iter()
        .flat_map(|step| [step, -step])
        .map(|step| Instant::from_nanos(instant.nanos() + step));
    let last_of = |part| Instant::from_nanos(instant.next(part)?.nanos() - 1);
    let edges = [TimePart::Date, TimePart::Month]
        .into_iter()
        .flat_map(|part| [Some(instant.start_of(part)), last_of(part)]);
    let whole_second = Some(instant.round_down(Default::default()));
    let instants = moved.chain(edges).chain([whole_second]).flatten().collect_vec();
    let mut values = instants.iter().filter_map(|instant| field_type.at(*instant)).collect_vec();
    if let FieldType::Timestamp(form @ crate::design::field::TimeForm { zone: Zone::Offset, .. }) =
        field_type
    {
        let nearby = std::iter::once(&instant).chain(instants.iter().take(2));
        values.splice(
            ..0,
            nearby
                .cartesian_product([-300, 120])
                .map(|(instant, offset)| instant.spell(*form, offset).into()),
        );
    }
    values
}
