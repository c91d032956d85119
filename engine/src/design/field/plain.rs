//! DynamoDB values as the design file holds them: plain where TOML can say it, tagged where not.

use serde_json::Value as Json;

use crate::design::Data;
use crate::dynamo::{Name, Number, Value};

/// Reads plain data. A one-key table such as `{ "$B" = "AQI=" }` gives a value of that type.
pub fn value_from_data(data: &Data) -> Result<Value, String> {
    let map = |entries: &[(Name, Data)]| {
        let entries = entries.iter().map(|(name, data)| Ok((name.clone(), value_from_data(data)?)));
        entries.collect::<Result<_, String>>().map(Value::M)
    };
    match data {
        Data::Text(text) => Ok(Value::S(text.clone())),
        Data::Number(number) => Ok(Value::N(number.clone())),
        Data::Bool(flag) => Ok(Value::Bool(*flag)),
        Data::List(elements) => {
            elements.iter().map(value_from_data).collect::<Result<_, _>>().map(Value::L)
        }
        Data::Table(entries) => match &entries[..] {
            [(key, Data::Table(inner))] if &**key == "$M" => map(inner),
            [(key, inner)] if is_tag(key) => {
                typed_value(&Data::table([(&key[1..], inner.clone())]))
            }
            _ => map(entries),
        },
    }
}

/// The inverse of [`value_from_data`].
pub fn data_from_value(value: &Value) -> Data {
    match value {
        Value::S(text) => Data::Text(text.clone()),
        Value::Bool(flag) => Data::Bool(*flag),
        Value::N(number) if fits_toml(number) => Data::Number(number.clone()),
        Value::L(elements) => Data::List(elements.iter().map(data_from_value).collect()),
        Value::M(entries) => {
            let entries: Vec<_> = entries
                .iter()
                .map(|(name, value)| (name.clone(), data_from_value(value)))
                .collect();
            let looks_tagged = matches!(&entries[..], [(key, _)] if is_tag(key));
            let plain = Data::Table(entries.into());
            if looks_tagged { Data::table([("$M", plain)]) } else { plain }
        }
        _ => match typed_data(value) {
            Data::Table(typed) => Data::Table(
                typed
                    .iter()
                    .map(|(tag, inner)| (format!("${tag}").into(), inner.clone()))
                    .collect(),
            ),
            other => other,
        },
    }
}

/// Reads DynamoDB's typed form, such as `{ N = "1.5" }`.
pub fn typed_value(data: &Data) -> Result<Value, String> {
    serde_json::from_value(to_json(data)).map_err(|error| error.to_string())
}

/// The inverse of [`typed_value`].
pub fn typed_data(value: &Value) -> Data {
    from_json(&serde_json::to_value(value).unwrap_or_default())
}

/// Whether every TOML reader gets this number exactly.
fn fits_toml(number: &Number) -> bool {
    match number.to_i128() {
        Some(whole) => i64::try_from(whole).is_ok(),
        None => number.to_string().len() <= 16,
    }
}

fn is_tag(key: &str) -> bool {
    matches!(key, "$N" | "$B" | "$NULL" | "$SS" | "$NS" | "$BS" | "$M")
}

/// The typed form spells numbers as strings.
fn to_json(data: &Data) -> Json {
    match data {
        Data::Text(text) => Json::from(&**text),
        Data::Number(number) => number.to_string().into(),
        Data::Bool(flag) => (*flag).into(),
        Data::List(elements) => elements.iter().map(to_json).collect(),
        Data::Table(entries) => {
            entries.iter().map(|(key, data)| (key.to_string(), to_json(data))).collect()
        }
    }
}

fn from_json(json: &Json) -> Data {
    match json {
        Json::Bool(flag) => Data::Bool(*flag),
        Json::Array(elements) => Data::List(elements.iter().map(from_json).collect()),
        Json::Object(entries) => Data::Table(
            entries.iter().map(|(key, json)| (key.as_str().into(), from_json(json))).collect(),
        ),
        other => other.as_str().unwrap_or_default().into(),
    }
}
