//! Reading items in DynamoDB's typed JSON as people really write it.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value as Json};

use super::note::{NoteKind, Notes};
use super::source::{SourceRow, SourceTable};
use crate::dynamo::{Item, Name, Value};

/// A list of items, read one at a time so that the file is never in memory as a tree.
#[derive(Default)]
pub(super) struct LenientItems {
    items: Vec<Result<Repaired, String>>,
    /// Each attribute's name once, for the items to share.
    names: BTreeSet<Name>,
}

/// An item, and the repairs that its attributes took.
type Repaired = (Item, Vec<(Name, Repair)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Repair {
    Untagged,
    WrappedTwice,
    WrongTag,
    Spelling,
    RepeatedMember,
    EmptySet,
}

impl<'de> Deserialize<'de> for LenientItems {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for LenientItems {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of items")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(json) = list.next_element()? {
            self.items.push(match json {
                Json::Object(attributes) => read_item(&attributes, &mut self.names),
                _ => Err("it is not a JSON object".to_owned()),
            });
        }
        Ok(self)
    }
}

impl SourceTable {
    /// Adds the items that can be read, and notes what was wrong with any.
    pub fn add_rows(&mut self, list: LenientItems, hint: Option<usize>, notes: &mut Notes) {
        let table = self.definition.name.clone();
        self.stored.extend(list.names);
        for (read, number) in list.items.into_iter().zip(1..) {
            let mut row = SourceRow { item: Item::default(), hint, number };
            match read {
                Ok((item, repairs)) => {
                    row.item = item;
                    for (attribute, repair) in repairs {
                        notes.tally(NoteKind::Repaired, format!("{table} {repair:?}"), || {
                            format!("{}: `{attribute}` {repair}.", self.place(&row))
                        });
                    }
                    self.rows.push(row);
                }
                Err(cause) => {
                    notes.push(NoteKind::LeftOut, format!("{}: {cause}.", self.place(&row)));
                }
            }
        }
    }
}

fn read_item(
    attributes: &Map<String, Json>,
    names: &mut BTreeSet<Name>,
) -> Result<Repaired, String> {
    let mut repairs: Vec<(Name, Repair)> = Vec::new();
    let read = attributes.iter().map(|(name, json)| {
        let name = names.get(name.as_str()).cloned().unwrap_or_else(|| {
            let name = Name::from(name.as_str());
            names.insert(name.clone());
            name
        });
        let value = read_value(json, &mut |repair| {
            if repairs.iter().all(|(_, known)| *known != repair) {
                repairs.push((name.clone(), repair));
            }
        });
        value
            .map_err(|cause| format!("`{name}` cannot be read: {cause}"))
            .map(|value| (name, value))
    });
    Ok((read.collect::<Result<_, _>>()?, repairs))
}

type Report<'a> = &'a mut dyn FnMut(Repair);

fn read_value(json: &Json, report: Report<'_>) -> Result<Value, String> {
    let Some((tag, content)) = tagged(json) else {
        report(Repair::Untagged);
        return read_plain(json, report);
    };
    match (tag, content) {
        ("S", Json::String(text)) => Ok(text.as_str().into()),
        ("N", Json::String(text)) if let Ok(number) = text.parse() => Ok(Value::N(number)),
        ("BOOL", Json::Bool(_)) | ("L", Json::Array(_)) => read_plain(content, report),
        // A map whose one key is `M` holds a typed value there, and a wrapper holds entries.
        ("M", Json::Object(_)) => match tagged(content) {
            Some(("M", inner @ Json::Object(_))) if tagged(inner).is_none() => {
                report(Repair::WrappedTwice);
                read_plain(inner, report)
            }
            _ => read_plain(content, report),
        },
        ("SS" | "NS" | "BS", Json::Array(members)) => read_set(&tag[..1], members, report),
        _ => Value::deserialize(json)
            .or_else(|error| respell(tag, content, report).ok_or_else(|| error.to_string())?),
    }
}

/// A value whose content is not spelt as its tag asks.
fn respell(tag: &str, content: &Json, report: Report<'_>) -> Option<Result<Value, String>> {
    let respelt = match (tag, content) {
        ("N", Json::Number(_)) => Some(read_plain(content, report).ok()?),
        ("N", Json::String(text)) => text.trim().parse().ok().map(Value::N),
        ("S", Json::Number(_) | Json::Bool(_)) => Some(content.to_string().into()),
        ("BOOL", Json::String(text)) => text.to_ascii_lowercase().parse().ok().map(Value::Bool),
        ("NULL", _) | (_, Json::Null) => Some(Value::Null),
        _ => None,
    };
    report(if respelt.is_some() { Repair::Spelling } else { Repair::WrongTag });
    Some(respelt.map_or_else(|| read_plain(content, report), Ok))
}

fn read_set(tag: &str, members: &[Json], report: Report<'_>) -> Result<Value, String> {
    let typed = |member: &Json| Json::Object(Map::from_iter([(tag.to_owned(), member.clone())]));
    let values = members.iter().map(|member| read_value(&typed(member), report));
    let mut values = values.collect::<Result<Vec<_>, _>>()?;
    values.sort();
    values.dedup();
    if values.is_empty() {
        report(Repair::EmptySet);
        return Ok(Value::L(values.into()));
    }
    if values.len() < members.len() {
        report(Repair::RepeatedMember);
    }
    Value::set_of(&values).map_err(|error| error.message)
}

/// Takes the type from the JSON itself. What it holds may be typed again.
fn read_plain(json: &Json, report: Report<'_>) -> Result<Value, String> {
    Ok(match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::String(text) => text.as_str().into(),
        Json::Number(number) => {
            Value::N(number.as_str().parse().map_err(|error| format!("{error}"))?)
        }
        Json::Array(elements) => Value::L(
            elements.iter().map(|json| read_value(json, report)).collect::<Result<_, _>>()?,
        ),
        Json::Object(entries) => {
            let entries = entries
                .iter()
                .map(|(key, json)| Ok((key.as_str().into(), read_value(json, report)?)));
            Value::M(entries.collect::<Result<_, String>>()?)
        }
    })
}

fn tagged(json: &Json) -> Option<(&str, &Json)> {
    let (tag, content) = json.as_object().filter(|object| object.len() == 1)?.iter().next()?;
    Value::TYPE_NAMES.contains(&tag.as_str()).then_some((tag, content))
}

impl fmt::Display for Repair {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Untagged => "held plain JSON, which now has DynamoDB's types",
            Self::WrappedTwice => "held a map wrapped in `M` twice, which is now wrapped once",
            Self::WrongTag => {
                "held a value that did not fit its type tag, and now has the type of that value"
            }
            Self::Spelling => "held a value that was not spelt as DynamoDB's JSON spells its type",
            Self::RepeatedMember => "held a set with a repeated member, which now appears once",
            Self::EmptySet => {
                "held an empty set, which DynamoDB refuses, and now holds an empty list"
            }
        })
    }
}
