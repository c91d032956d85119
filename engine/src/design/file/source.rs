//! A file's text without its byte-order mark and carriage returns, and the way back to its bytes.

use super::error::{Fault, ReadError, line_column};
use crate::dynamo::syntax::Span;

#[derive(Debug, Default)]
pub struct Source {
    pub text: String,
    mark_bytes: usize,
    /// Where `text` has a line feed that followed a carriage return.
    returns: Vec<usize>,
}

impl Source {
    pub fn new(original: &str) -> Self {
        let unmarked = original.trim_start_matches('\u{feff}');
        let returns = unmarked.match_indices("\r\n").enumerate();
        Self {
            text: unmarked.replace("\r\n", "\n"),
            mark_bytes: original.len() - unmarked.len(),
            returns: returns.map(|(earlier, (at, _))| at - earlier).collect(),
        }
    }

    pub fn to_original(&self, span: &Span) -> Span {
        let shift = |at: usize| at + self.mark_bytes + self.returns.partition_point(|cr| *cr < at);
        shift(span.start)..shift(span.end)
    }

    pub fn to_cleaned(&self, offset: usize) -> usize {
        let offset = offset.saturating_sub(self.mark_bytes);
        let returns = self.returns.iter().enumerate();
        offset - returns.take_while(|(earlier, at)| *at + earlier < offset).count()
    }

    pub fn error(&self, Fault { message, hint, span }: Fault) -> ReadError {
        let (line, column) = line_column(&self.text, span.start);
        ReadError { message, hint, span: self.to_original(&span), line, column }
    }
}
