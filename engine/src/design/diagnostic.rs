//! What is wrong with a design, and where.

use serde::{Deserialize, Serialize};

use super::document::{Id, Inner};
use crate::dynamo::Name;
use crate::dynamo::syntax::Span;

/// A problem in a design. The message says what is wrong and the hint what to change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl Diagnostic {
    pub fn error(place: Place, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), hint: None, place }
    }

    pub fn warning(place: Place, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(place, message) }
    }

    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Hints at the known name that `wrong` is a likely slip for. With none, the hint is unchanged.
    #[must_use]
    pub fn suggesting(self, wrong: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        match nearest(wrong, known) {
            Some(name) => self.hint(format!("Did you mean `{}`?", name.as_ref())),
            None => self,
        }
    }
}

/// The known name closest to `wrong`, if letter case and a slip in every third letter explain it.
pub fn nearest<T: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    /// Comparing is quadratic, and nobody types a name this long.
    const LONGEST: usize = 255;
    if wrong.len() > LONGEST {
        return None;
    }
    let lowered = wrong.to_lowercase();
    let tolerated = (lowered.chars().count() / 3).max(1);
    known
        .into_iter()
        .filter(|name| name.as_ref() != wrong && name.as_ref().len() <= LONGEST)
        .map(|name| (strsim::osa_distance(&lowered, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= tolerated)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// A spot in a design, from a whole part down to a few bytes of one text.
///
/// It names no line, so that a form and the file can both show it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    pub part: Id,
    pub property: Option<Name>,
    /// The way into the property's data.
    pub path: Vec<Inner>,
    /// Bytes within the text found there.
    pub span: Option<Span>,
    /// Whether the key's name is meant, and not its value.
    pub on_name: bool,
}

impl Place {
    pub fn of(part: Id) -> Self {
        Self { part, property: None, path: Vec::new(), span: None, on_name: false }
    }

    #[must_use]
    pub fn property(self, name: impl Into<Name>) -> Self {
        Self { property: Some(name.into()), ..self }
    }

    #[must_use]
    pub fn index(mut self, index: usize) -> Self {
        self.path.push(Inner::Index(index));
        self
    }

    #[must_use]
    pub fn key(mut self, name: impl Into<Name>) -> Self {
        self.path.push(Inner::Key(name.into()));
        self
    }

    #[must_use]
    pub fn span(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    #[must_use]
    pub fn name(self) -> Self {
        Self { on_name: true, ..self }
    }
}
