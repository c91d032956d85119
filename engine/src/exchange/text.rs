//! From a file's bytes to its text.

use crate::design::file::{ReadError, line_column};

/// The most that a file or a request body may hold: several times a design of 100,000 records.
pub const MAX_BYTES: usize = 64 << 20;

/// Reads UTF-8, or UTF-16 with a byte-order mark, which Windows PowerShell writes.
///
/// The error comes with the text that its span refers to.
pub fn decode(bytes: &[u8]) -> Result<String, (ReadError, String)> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if !is_malformed {
        return Ok(text.into_owned());
    }
    let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
    let (line, column) = line_column(&text, at);
    let error = ReadError {
        message: format!("this is not {} text", encoding.name()),
        hint: Some("Save the file as UTF-8.".to_owned()),
        span: at..at + char::REPLACEMENT_CHARACTER.len_utf8(),
        line,
        column,
    };
    Err((error, text.into_owned()))
}
