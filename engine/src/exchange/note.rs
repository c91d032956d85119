//! What an import tells the person who made it.

use std::collections::BTreeMap;
use std::fmt;

use crate::dynamo::Error;

/// Nobody reads more, and a hostile file could ask for millions.
const MAX_NOTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub kind: NoteKind,
    /// One or more sentences.
    pub message: String,
}

/// From the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoteKind {
    /// The design lacks something that the file has.
    LeftOut,
    /// The design has it in another form than the file.
    Repaired,
    /// It is kept as it is, and looks like a mistake.
    Flagged,
    /// The file does not say, so the data decided.
    Guessed,
}

impl fmt::Display for NoteKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["left out", "repaired", "flagged", "guessed"][*self as usize])
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.kind, self.message)
    }
}

/// Collects notes, telling of a cause once however many items share it.
#[derive(Default)]
pub(super) struct Notes {
    /// Each with the number of further items that it stands for.
    notes: Vec<(Note, usize)>,
    by_cause: BTreeMap<String, usize>,
}

impl Notes {
    pub fn push(&mut self, kind: NoteKind, message: impl Into<String>) {
        self.notes.push((Note { kind, message: message.into() }, 0));
    }

    /// A note about one item. Later items with the same `cause` are only counted.
    pub fn tally(&mut self, kind: NoteKind, cause: String, message: impl FnOnce() -> String) {
        match self.by_cause.get(&cause) {
            Some(&at) => self.notes[at].1 += 1,
            None => {
                self.by_cause.insert(cause, self.notes.len());
                self.push(kind, message());
            }
        }
    }

    pub fn into_list(mut self) -> Vec<Note> {
        self.notes.sort_by_key(|(note, _)| note.kind);
        let rest = self.notes.get(MAX_NOTES).map(|(first, _)| Note {
            kind: first.kind,
            message: format!("{} more notes are not shown.", self.notes.len() - MAX_NOTES),
        });
        let shown = self.notes.into_iter().take(MAX_NOTES).map(|(note, more)| match more {
            0 => note,
            _ => {
                let others = counted(more, "other item");
                Note { message: format!("{} The same goes for {others}.", note.message), ..note }
            }
        });
        shown.chain(rest).collect()
    }
}

/// DynamoDB's reason without its preamble, as a sentence that lacks its full stop.
pub(super) fn reason(error: &Error) -> &str {
    error
        .message
        .trim_start_matches("One or more parameter values were invalid: ")
        .trim_end_matches('.')
}

/// "1 item", "2 items".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Names in backticks, and only the first few of many.
pub(super) fn listed(names: impl IntoIterator<Item = impl fmt::Display>) -> String {
    const SHOWN: usize = 8;
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| format!("`{name}`")).collect();
    shown.extend(Some(names.count()).filter(|more| *more > 0).map(|more| format!("{more} more")));
    match shown.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}
