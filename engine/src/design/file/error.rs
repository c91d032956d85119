//! Why a text is not a design, and where.

use crate::design::document::EditError;
use crate::dynamo::syntax::Span;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct ReadError {
    pub message: String,
    pub hint: Option<String>,
    /// Bytes of the text as it was given.
    pub span: Span,
    pub line: usize,
    pub column: usize,
}

/// A [`ReadError`] whose span is still one of the cleaned text.
pub(super) struct Fault {
    pub message: String,
    pub hint: Option<String>,
    pub span: Span,
}

impl Fault {
    pub fn new(span: &Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None, span: span.clone() }
    }

    /// An edit's refusal, which is a sentence, as a clause to follow a line and a column.
    pub fn refused(span: &Span, error: &EditError) -> Self {
        let mut clause = error.message.trim_end_matches('.').to_owned();
        if let Some(initial) = clause.get_mut(..1) {
            initial.make_ascii_lowercase();
        }
        Self::new(span, clause)
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

/// The line and the column, in characters, of a byte of `text`. Both count from one.
pub fn line_column(text: &str, offset: usize) -> (usize, usize) {
    let before = text[..text.floor_char_boundary(offset)].trim_start_matches('\u{feff}');
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
}
