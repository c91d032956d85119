//! The plain way to write keys and values.

use itertools::Itertools;
use toml_writer::{ToTomlKey, ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

use crate::design::document::Data;
use crate::dynamo::{Name, Number};

/// A list longer than this gets a line for each element.
const WIDTH: usize = 100;

/// A value that has a `key = value` line to itself, and so may spread out.
pub fn standalone(data: &Data) -> String {
    let plain = inline(data);
    match data {
        Data::Text(text) if text.contains('\n') => {
            TomlStringBuilder::new(text).as_ml_basic().to_toml_value()
        }
        Data::Number(_) if plain.len() > 4 && plain.bytes().all(|byte| byte.is_ascii_digit()) => {
            plain.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join("_")
        }
        Data::List(elements) if plain.len() > WIDTH => {
            let lines = elements.iter().map(|element| format!("  {element},\n"));
            format!("[\n{}]", lines.format(""))
        }
        _ => plain,
    }
}

/// A value on one line.
pub fn inline(data: &Data) -> String {
    let mut out = String::new();
    push_inline(&mut out, data);
    out
}

pub fn key(name: &str) -> String {
    let builder = TomlKeyBuilder::new(name);
    builder.as_unquoted().unwrap_or_else(|| builder.as_basic()).to_toml_key()
}

pub fn path(keys: &[Name]) -> String {
    keys.iter().map(|name| key(name)).join(".")
}

fn push_inline(out: &mut String, data: &Data) {
    match data {
        Data::Text(text) => {
            let builder = TomlStringBuilder::new(text);
            let unescaped = builder.as_basic_pretty().or_else(|| builder.as_literal());
            out.push_str(&unescaped.unwrap_or_else(|| builder.as_basic()).to_toml_value());
        }
        Data::Number(number) => push_number(out, number),
        Data::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Data::List(elements) => {
            out.push('[');
            for (index, element) in elements.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                push_inline(out, element);
            }
            out.push(']');
        }
        Data::Table(entries) if entries.is_empty() => out.push_str("{}"),
        Data::Table(entries) => {
            for (index, (name, value)) in entries.iter().enumerate() {
                out.extend([if index == 0 { "{ " } else { ", " }, &key(name), " = "]);
                push_inline(out, value);
            }
            out.push_str(" }");
        }
    }
}

fn push_number(out: &mut String, number: &Number) {
    let digits = number.to_string();
    out.push_str(&digits);
    // Other TOML readers refuse an integer beyond 64 bits but take it with a fraction.
    if !digits.contains('.') && digits.parse::<i64>().is_err() {
        out.push_str(".0");
    }
}
