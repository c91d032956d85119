//! Recognising a file's format and turning it into a design.

use super::note::{Note, Notes};
use super::{infer, json, workbench};
use crate::design::Design;
use crate::design::file::{self, ReadError, line_column};
use crate::dynamo::syntax::Span;

/// The largest text that [`import`] reads.
pub const MAX_IMPORT_BYTES: usize = 64 << 20;

const KNOWN_FORMATS: &str =
    "Keywright imports NoSQL Workbench models (JSON) and its own design files (TOML).";

#[derive(Clone, Debug)]
pub struct Imported {
    pub design: Design,
    /// What was repaired, guessed, flagged or left out.
    pub notes: Vec<Note>,
}

/// Why a text cannot be imported, with its line and column.
pub type ImportError = ReadError;

/// Reads any known format. The design's items equal the file's, apart from what the notes say.
pub fn import(text: &str) -> Result<Imported, ImportError> {
    if text.len() > MAX_IMPORT_BYTES {
        let message = format!("this file is larger than {} MiB", MAX_IMPORT_BYTES >> 20);
        return Err(error_at(text, 0..0, message));
    }
    if !json::is_json(text) {
        return design_file(text).map(|design| Imported { design, notes: Vec::new() });
    }
    let mut notes = Notes::default();
    let source = workbench::read(text, &mut notes)?.ok_or_else(|| unknown_format(text))?;
    let design = infer::design(source, &mut notes)
        .map_err(|refusal| error_at(text, 0..0, format!("this model is too large. {refusal}")))?;
    Ok(Imported { design, notes: notes.into_list() })
}

fn design_file(text: &str) -> Result<Design, ImportError> {
    file::read(text).map(|(design, _)| design).map_err(|error| ReadError {
        hint: error.hint.or_else(|| Some(KNOWN_FORMATS.to_owned())),
        ..error
    })
}

fn unknown_format(text: &str) -> ImportError {
    let error =
        error_at(text, 0..0, "this JSON has no `DataModel`, so it is not a NoSQL Workbench model");
    ReadError { hint: Some(KNOWN_FORMATS.to_owned()), ..error }
}

pub(super) fn error_at(text: &str, span: Span, message: impl Into<String>) -> ImportError {
    let (line, column) = line_column(text, span.start);
    ReadError { message: message.into(), hint: None, span, line, column }
}
