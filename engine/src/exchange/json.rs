//! Reading JSON files, with errors that point into them.

use serde::de::DeserializeOwned;
use serde_json::error::Category;

use super::import::{ImportError, error_at};

/// Whether the text opens as JSON does. A design file may open with `[`, but never with `[{`.
pub(super) fn is_json(text: &str) -> bool {
    let body = without_mark(text).trim_start();
    body.strip_prefix('[').map_or(body, str::trim_start).starts_with('{')
}

/// The file as a `T`, or `None` if it is a list.
pub(super) fn parse_object<T: DeserializeOwned>(text: &str) -> Result<Option<T>, ImportError> {
    let body = without_mark(text);
    if body.trim_start().starts_with('[') {
        return Ok(None);
    }
    serde_json::from_str(body).map(Some).map_err(|error| located(text, &error))
}

fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn located(text: &str, error: &serde_json::Error) -> ImportError {
    let body = without_mark(text);
    let earlier_lines = body.split_inclusive('\n').take(error.line().saturating_sub(1));
    let in_body = earlier_lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let start = text.floor_char_boundary(text.len() - body.len() + in_body);

    let whole = error.to_string();
    let cause = whole.rsplit_once(" at line ").map_or(&*whole, |(cause, _)| cause);
    let (message, hint) = match error.classify() {
        Category::Eof => (
            "the file ends in the middle of its JSON".to_owned(),
            Some("It was probably cut short. Export or download it again.".to_owned()),
        ),
        _ if cause == "recursion limit exceeded" => {
            ("this JSON nests more deeply than any DynamoDB item can".to_owned(), None)
        }
        Category::Data => (cause.to_owned(), None),
        _ => (format!("this is not valid JSON: {cause}"), None),
    };
    ImportError { hint, ..error_at(text, start..text.ceil_char_boundary(start + 1), message) }
}
