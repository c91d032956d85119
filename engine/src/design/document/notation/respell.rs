//! Carries the look of a value, and the comments inside it, over to its new content.

use std::collections::HashMap;
use std::sync::Arc;

use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::filler::{self, Padding};
use super::tree::{Body, Node};
use super::{parse, print};
use crate::design::document::{Data, Form};
use crate::dynamo::Name;

/// `data` written in the manner of `spelling`, or nothing if the plain way serves as well.
pub fn respell(spelling: &Arc<str>, data: &Data) -> Option<Arc<str>> {
    let read = |text: &str| {
        let node = parse::value(text).ok()?;
        (node.span == (0..text.len()) && !text.contains('\r')).then_some(node)
    };
    let old = read(spelling)?;
    if old.to_data() == *data {
        return Some(spelling.clone());
    }
    let text = rewrite(spelling, &old, data);
    (text != print::inline(data) && read(&text)?.to_data() == *data).then(|| text.into())
}

fn rewrite(text: &str, old: &Node, data: &Data) -> String {
    let spelling = &text[old.span.clone()];
    match (&old.body, data) {
        _ if old.to_data() == *data => spelling.to_owned(),
        (Body::Scalar(_), Data::Text(content)) => {
            let builder = TomlStringBuilder::new(content);
            let alike = match spelling.as_bytes() {
                [b'"', b'"', b'"', ..] => Some(builder.as_ml_basic()),
                [b'\'', b'\'', b'\'', ..] => builder.as_ml_literal(),
                [b'\'', ..] => builder.as_literal(),
                _ => None,
            };
            alike.map_or_else(|| print::inline(data), |string| string.to_toml_value())
        }
        (Body::List(_, nodes), Data::List(elements)) => {
            let olds: Vec<_> =
                nodes.iter().map(|node| Old { key: None, start: node.span.start, node }).collect();
            let news: Vec<_> = elements.iter().map(|element| (None, element)).collect();
            rewrite_elements(text, old, &olds, &news)
        }
        (Body::Table(_, table), Data::Table(entries))
            if table.entries.iter().all(|entry| entry.node.form() == Form::Inline) =>
        {
            let olds = table.entries.iter().map(|entry| Old {
                key: Some((&entry.key, entry.key_span.end)),
                start: entry.key_span.start,
                node: &entry.node,
            });
            let news: Vec<_> = entries.iter().map(|(key, value)| (Some(key), value)).collect();
            rewrite_elements(text, old, &olds.collect::<Vec<_>>(), &news)
        }
        _ => print::inline(data),
    }
}

/// An element of a list or an entry of a table, as it was written.
struct Old<'a> {
    /// Its key, and where that ends.
    key: Option<(&'a Name, usize)>,
    start: usize,
    node: &'a Node,
}

type New<'a> = (Option<&'a Name>, &'a Data);

fn rewrite_elements(text: &str, whole: &Node, olds: &[Old], news: &[New]) -> String {
    let spans: Vec<_> = olds.iter().map(|old| old.start..old.node.span.end).collect();
    let (paddings, below) = filler::split(text, &whole.span, &spans);
    // Spacing goes by place, so that a new first element starts as the old one did.
    let spacing = |place: usize| match paddings.get(place).or(paddings.last()) {
        Some(Padding { above, .. }) if above.contains('\n') => {
            &above[above.rfind('\n').unwrap_or(0)..]
        }
        Some(Padding { above, .. }) if place < paddings.len() => above,
        _ if place == 0 => "",
        _ => " ",
    };
    let separator = paddings.last().map_or("", |last| last.separator.trim_start());
    let separator = if separator.is_empty() { "" } else { "," };
    let elements = pair(olds, news).into_iter().zip(news).enumerate();
    let elements = elements.map(|(place, (paired, (key, data)))| {
        let plain = Padding { above: spacing(place), separator, after: "" };
        let padding = paired.map(|index| paddings[index]).map_or(plain, |old| Padding {
            above: if old.above.contains('#') { old.above } else { plain.above },
            separator: if old.separator.contains('#') { old.separator } else { separator },
            after: old.after,
        });
        let old = paired.map(|index| &olds[index]);
        let label = match (key, old.and_then(|old| Some((old, old.key?)))) {
            (Some(key), Some((old, (was, _)))) if was == *key => {
                text[old.start..old.node.span.start].to_owned()
            }
            (Some(key), Some((old, (_, end)))) => print::key(key) + &text[end..old.node.span.start],
            (Some(key), None) => print::key(key) + " = ",
            (None, _) => String::new(),
        };
        let value = old.map_or_else(|| print::inline(data), |old| rewrite(text, old.node, data));
        (padding, label + &value)
    });
    let mut out = text[whole.span.start..=whole.span.start].to_owned();
    filler::join(&mut out, elements, below);
    out + &text[whole.span.end - 1..whole.span.end]
}

/// For each new element the old one that it continues: the one with its key or its value, or else
/// an unclaimed one in its place.
fn pair(olds: &[Old], news: &[New]) -> Vec<Option<usize>> {
    let identity = |key: Option<&Name>, data: &Data| key.cloned().map_or(data.clone(), Data::Text);
    let mut unclaimed = HashMap::new();
    for (index, old) in olds.iter().enumerate() {
        unclaimed.entry(identity(old.key.map(|key| key.0), &old.node.to_data())).or_insert(index);
    }
    let mut paired: Vec<_> =
        news.iter().map(|(key, data)| unclaimed.remove(&identity(*key, data))).collect();
    let mut is_claimed = vec![false; olds.len()];
    for index in paired.iter().flatten() {
        is_claimed[*index] = true;
    }
    for (place, old) in paired.iter_mut().enumerate() {
        *old = old.or((is_claimed.get(place) == Some(&false)).then_some(place));
    }
    paired
}
