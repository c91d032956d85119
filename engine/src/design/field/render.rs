//! The text that a value has inside a key, and the way back.

use std::fmt::Write;

use super::{FieldType, NumberType, TextFormat, TextType};
use crate::design::Function;
use crate::dynamo::{Number, Value};

/// Lower case, character by character, so that a prefix of the text gives a prefix of the result.
pub fn lower(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).collect()
}

pub fn upper(text: &str) -> String {
    text.chars().flat_map(char::to_uppercase).collect()
}

impl FieldType {
    /// Says why `function` cannot put this type into a template.
    pub fn check_function(&self, function: Function) -> Result<(), &'static str> {
        let (fits, needs) = match function {
            _ if !(self.is_string() || self.is_number() || *self == Self::Bool) => {
                (false, "a template takes only text, numbers, times and booleans")
            }
            Function::Plain | Function::Shard(_) => (true, ""),
            Function::Lower | Function::Upper => {
                (matches!(self, Self::Text(_) | Self::Enum(_)), "changing case needs text")
            }
            Function::Pad(_) => (self.is_number(), "`pad` needs a number"),
            Function::Desc(_) => (
                self.numbers().is_some_and(|number| number.scale == Some(0)),
                "`desc` needs a whole number",
            ),
            Function::Part(_) | Function::Time(_) => {
                (self.is_time(), "this needs a date, timestamp or epoch")
            }
        };
        if fits { Ok(()) } else { Err(needs) }
    }

    /// Appends the text of `function(value)`. `None` when the value is not of this type's kind.
    pub fn render(&self, function: Function, value: &Value, out: &mut String) -> Option<()> {
        match (function, value) {
            (Function::Plain, Value::S(text)) => out.push_str(text),
            (Function::Plain, Value::N(number)) => write!(out, "{number}").ok()?,
            (Function::Plain, Value::Bool(flag)) => write!(out, "{flag}").ok()?,
            (Function::Lower, Value::S(text)) => out.push_str(&lower(text)),
            (Function::Upper, Value::S(text)) => out.push_str(&upper(text)),
            (Function::Pad(width), Value::N(number)) => pad(&number.to_string(), width, out),
            (Function::Desc(width), Value::N(number)) => {
                pad(&nines(width).checked_sub(number.to_i128()?)?.to_string(), width, out);
            }
            (Function::Part(part), _) => out.push_str(&self.instant(value)?.period(part)),
            (Function::Time(form), _) => out.push_str(&self.instant(value)?.spell(form, 0)),
            (Function::Shard(shards), _) => {
                let hash = fnv1a(&self.text_of(Function::Plain, value)?);
                write!(out, "{}", hash.checked_rem(shards)?).ok()?;
            }
            _ => return None,
        }
        Some(())
    }

    pub fn text_of(&self, function: Function, value: &Value) -> Option<String> {
        let mut text = String::new();
        self.render(function, value, &mut text).map(|()| text)
    }

    /// The type of `function(field)` as the subject of a condition.
    pub fn through(&self, function: Function) -> Self {
        match (function, self) {
            (Function::Plain, _) => self.clone(),
            (Function::Part(part), _) => Self::Period(part),
            (Function::Time(form), _) => Self::Timestamp(form),
            (Function::Shard(shards), _) => {
                let max = Some((i64::from(shards) - 1).into());
                Self::Number(NumberType { min: Some(0.into()), max, scale: Some(0) })
            }
            (Function::Lower | Function::Upper, Self::Text(text)) => {
                let format =
                    if text.format == TextFormat::Free { TextFormat::Free } else { TextFormat::Id };
                let excludes: String =
                    text.excludes.chars().filter(|c| !c.is_alphabetic()).collect();
                Self::Text(TextType { excludes: excludes.into(), ..TextType::new(format) })
            }
            _ => Self::text(),
        }
    }

    /// The value of `function(value)`, in the type that [`Self::through`] gives.
    pub fn apply(&self, function: Function, value: &Value) -> Option<Value> {
        match function {
            Function::Plain => Some(value.clone()),
            Function::Shard(_) => self.text_of(function, value)?.parse().ok().map(Value::N),
            _ => self.text_of(function, value).map(Value::from),
        }
    }

    /// A value of this type for which `function` gives exactly `text`. Where the function loses
    /// something (case, the rest of a time) it is one such value among several.
    pub fn unrender(&self, function: Function, text: &str) -> Option<Value> {
        let read = |text: &str| self.admit(&text.into()).ok();
        let candidates = match function {
            Function::Plain | Function::Pad(_) => vec![read(text)],
            Function::Lower | Function::Upper => {
                let listed = self.values(usize::MAX - 1).into_iter().flatten().map(Some);
                [read(text), read(&upper(text)), read(&lower(text))]
                    .into_iter()
                    .chain(listed)
                    .collect()
            }
            Function::Desc(width) => {
                vec![read(&nines(width).checked_sub(text.parse().ok()?)?.to_string())]
            }
            Function::Part(_) | Function::Time(_) => {
                vec![
                    self.at(super::Instant::parse(text)?.0)
                        .and_then(|value| self.admit(&value).ok()),
                ]
            }
            Function::Shard(_) => vec![],
        };
        candidates
            .into_iter()
            .flatten()
            .find(|value| self.text_of(function, value).as_deref() == Some(text))
    }
}

impl NumberType {
    /// The largest whole number of `width` digits.
    pub fn largest(width: u32) -> Option<Number> {
        nines(width).to_string().parse().ok()
    }
}

fn nines(width: u32) -> i128 {
    10_i128.saturating_pow(width) - 1
}

/// Zero-pads the whole part of a number's text.
fn pad(number: &str, width: u32, out: &mut String) {
    let digits = number.trim_start_matches('-');
    let whole = digits.find('.').unwrap_or(digits.len());
    out.push_str(&number[..number.len() - digits.len()]);
    out.extend(std::iter::repeat_n('0', (width as usize).saturating_sub(whole)));
    out.push_str(digits);
}

fn fnv1a(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
