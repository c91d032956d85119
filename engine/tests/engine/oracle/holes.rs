//! Templates and what their holes render, written from the reference.

use std::collections::BTreeMap;
use std::fmt;

use super::values::{Datum, Kind, Sense, Text};

/// A record's fields, or a pattern's arguments.
pub type Values = BTreeMap<String, Datum>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Template(pub Vec<Segment>);

#[derive(Clone, Debug, PartialEq)]
pub enum Segment {
    Literal(String),
    Hole(Hole),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hole {
    pub name: String,
    pub function: Function,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Plain,
    Lower,
    Upper,
    Pad(usize),
    Desc(usize),
    /// A period, by its name and the width of its text.
    Part(&'static str, usize),
    Time(&'static str),
    Shard(u32),
}

impl Template {
    pub fn holes(&self) -> impl Iterator<Item = &Hole> {
        self.0.iter().filter_map(|segment| match segment {
            Segment::Hole(hole) => Some(hole),
            Segment::Literal(_) => None,
        })
    }

    /// `None` if a hole has no value.
    pub fn render(&self, values: &Values) -> Option<String> {
        let text = |segment: &Segment| match segment {
            Segment::Literal(text) => Some(text.clone()),
            Segment::Hole(hole) => Some(hole.of(values)?.text),
        };
        self.0.iter().map(text).collect()
    }
}

impl Hole {
    pub fn plain(name: &str) -> Self {
        Self { name: name.into(), function: Function::Plain }
    }

    pub fn of(&self, values: &Values) -> Option<Datum> {
        values.get(&self.name).map(|datum| self.function.apply(datum))
    }
}

impl Function {
    pub fn apply(self, datum: &Datum) -> Datum {
        let chars = datum.text.chars();
        match (self, &datum.sense) {
            (Self::Plain, _) => datum.clone(),
            (Self::Lower, _) => Datum::text(String::from_iter(chars.flat_map(char::to_lowercase))),
            (Self::Upper, _) => Datum::text(String::from_iter(chars.flat_map(char::to_uppercase))),
            (Self::Pad(width), _) => padded(&datum.text, width),
            (Self::Desc(width), _) => {
                let nines: i64 = "9".repeat(width).parse().unwrap();
                padded(&(nines - datum.text.parse::<i64>().unwrap()).to_string(), width)
            }
            (Self::Shard(shards), _) => {
                let mut hash: u32 = 2_166_136_261;
                for byte in datum.text.bytes() {
                    hash = (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
                }
                Datum::number(i64::from(hash % shards) * 100)
            }
            (_, Sense::Instant(instant)) => self.result(&Kind::Bool).at(*instant, 0),
            _ => panic!("{self:?} of {datum:?}"),
        }
    }

    /// The kind of what it makes of a value of `kind`.
    pub fn result(self, kind: &Kind) -> Kind {
        match (self, kind) {
            (Self::Plain, _) => kind.clone(),
            (Self::Part(_, width), _) => Kind::Period(width),
            (Self::Time(precision), _) => Kind::Timestamp { precision, zone: "utc" },
            (Self::Shard(shards), _) => {
                Kind::Number { whole: true, min: 0, max: Some(i64::from(shards) - 1) }
            }
            (_, Kind::Text(Text { is_id, excludes, .. })) => {
                Kind::Text(Text { is_id: *is_id, excludes: *excludes, ..Text::default() })
            }
            (_, Kind::Listed(_)) => Kind::Text(Text { is_id: true, ..Text::default() }),
            _ => Kind::Text(Text::default()),
        }
    }
}

fn padded(number: &str, width: usize) -> Datum {
    let (sign, digits) = number.split_at(usize::from(number.starts_with('-')));
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    Datum::text(format!("{sign}{whole:0>width$}{fraction}"))
}

impl fmt::Display for Template {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|segment| match segment {
            Segment::Literal(text) => out.write_str(&text.replace('{', "{{").replace('}', "}}")),
            Segment::Hole(hole) => write!(out, "{{{hole}}}"),
        })
    }
}

impl fmt::Display for Hole {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.function {
            Function::Plain => write!(out, "{name}"),
            Function::Lower => write!(out, "lower({name})"),
            Function::Upper => write!(out, "upper({name})"),
            Function::Pad(width) => write!(out, "pad({name}, {width})"),
            Function::Desc(width) => write!(out, "desc({name}, {width})"),
            Function::Part(part, _) => write!(out, "{part}({name})"),
            Function::Time(precision) => write!(out, "time({name}, '{precision}')"),
            Function::Shard(shards) => write!(out, "shard({name}, {shards})"),
        }
    }
}
