//! The properties that need nothing but a labelled input, for each kind of part.

use super::fields;
use super::places::{self, Entry};
use crate::design::{Data, Edit, Id, Kind, Place, Sample};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    pub key: &'static str,
    /// A key within the property's table.
    pub inner: Option<&'static str>,
    pub label: &'static str,
    pub input: Input,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// With what a blank line means.
    Line(Entry, &'static str),
    Paragraph,
    /// With the value that an absent property has.
    Flag(bool),
    /// Values and their words. The empty value stands for an absent property.
    Choice(&'static [(&'static str, &'static str)]),
}

impl Setting {
    pub fn place(self, part: Id) -> Place {
        let place = Place::of(part).property(self.key);
        self.inner.into_iter().fold(place, Place::key)
    }
}

/// Sets or removes one value. A field's records follow.
pub fn set(sample: &Sample, place: &Place, value: Option<Data>) -> Vec<Edit> {
    let edits = places::set_at(sample.design(), place, value);
    match sample.design().part(place.part).map(|part| part.kind) {
        Some(Kind::Field) => fields::with_values(sample, place.part, edits),
        _ => edits,
    }
}

/// Switches a table or an index between provisioned capacity and none.
pub fn set_provisioned(id: Id, provisioned: bool) -> Vec<Edit> {
    match provisioned {
        true => vec![Edit::set(id, "capacity", Data::table([("read", 5), ("write", 5)]))],
        false => vec![Edit::unset(id, "capacity"), Edit::unset(id, "auto_scaling")],
    }
}

const fn setting(key: &'static str, label: &'static str, input: Input) -> Setting {
    Setting { key, inner: None, label, input }
}

const fn text(key: &'static str, label: &'static str, blank: &'static str) -> Setting {
    setting(key, label, Input::Line(Entry::Text, blank))
}

const fn number(key: &'static str, label: &'static str, blank: &'static str) -> Setting {
    setting(key, label, Input::Line(Entry::Number, blank))
}

const DESCRIPTION: Setting = setting("description", "Description", Input::Paragraph);

pub const DESIGN: &[Setting] = &[DESCRIPTION];

pub const TABLE: &[Setting] = &[
    text("ttl", "TTL attribute", "none"),
    setting(
        "stream",
        "Stream",
        Input::Choice(&[
            ("", "Off"),
            ("KEYS_ONLY", "Keys only"),
            ("NEW_IMAGE", "New image"),
            ("OLD_IMAGE", "Old image"),
            ("NEW_AND_OLD_IMAGES", "New and old images"),
        ]),
    ),
    text("type_attribute", "Type attribute", "none"),
    DESCRIPTION,
];

pub const CAPACITY: &[Setting] = &[
    Setting { inner: Some("read"), ..number("capacity", "Read units", "") },
    Setting { inner: Some("write"), ..number("capacity", "Write units", "") },
];

pub const INDEX: &[Setting] = &[DESCRIPTION];

pub const ENTITY: &[Setting] = &[number("count", "In production", "how many records"), DESCRIPTION];

pub const PATTERN: &[Setting] = &[
    number("rate", "Calls a second", ""),
    setting("consistent", "Strong read", Input::Flag(false)),
    DESCRIPTION,
];

/// For a field of any type.
pub const FIELD: &[Setting] = &[
    setting("optional", "Optional", Input::Flag(false)),
    setting("stored", "Stored", Input::Flag(true)),
    number("bytes", "Typical bytes", ""),
    number("distinct", "Distinct values", ""),
];

/// The options of one field type.
pub fn of_type(type_name: &str) -> &'static [Setting] {
    const TEXT: &[Setting] = &[
        number("min", "Min bytes", "1"),
        number("max", "Max bytes", ""),
        text("regex", "Regex", "any text"),
        text("excludes", "Excludes", "characters"),
        setting("ignore_case", "Ignore case", Input::Flag(false)),
    ];
    const DECIMAL: &[Setting] = &[
        number("min", "Min", "0"),
        number("max", "Max", "none"),
        number("scale", "Decimal places", "any"),
    ];
    const ENUM: &[Setting] =
        &[setting("values", "Values", Input::Line(Entry::List, "OPEN, SHIPPED"))];
    const TIMESTAMP: &[Setting] = &[
        setting(
            "precision",
            "Precision",
            Input::Choice(&[
                ("", "Seconds"),
                ("ms", "Milliseconds"),
                ("us", "Microseconds"),
                ("auto", "Varies"),
            ]),
        ),
        setting(
            "zone",
            "Zone",
            Input::Choice(&[("", "UTC, with Z"), ("offset", "Any offset"), ("none", "No suffix")]),
        ),
    ];
    const EPOCH: &[Setting] =
        &[setting("unit", "Unit", Input::Choice(&[("", "Seconds"), ("ms", "Milliseconds")]))];
    match type_name {
        "id" | "text" => TEXT,
        "int" => &DECIMAL[..2],
        "decimal" => DECIMAL,
        "enum" => ENUM,
        "timestamp" => TIMESTAMP,
        "epoch" => EPOCH,
        _ => &[],
    }
}
