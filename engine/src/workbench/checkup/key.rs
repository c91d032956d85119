//! A name for a finding that outlasts edits, and fits in a link.

use std::fmt;

use crate::check::rule;
use crate::design::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FindingKey {
    pub subject: Id,
    pub rule: &'static str,
    /// Among the findings of that rule on that subject, from 1.
    pub ordinal: u32,
}

impl FindingKey {
    /// The inverse of `Display`.
    pub fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once('.')?;
        let (subject, ordinal) = rest.split_once('.')?;
        Some(Self {
            subject: subject.parse().ok()?,
            rule: rule(name)?.name,
            ordinal: ordinal.parse().ok()?,
        })
    }
}

impl fmt::Display for FindingKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}.{}", self.rule, self.subject, self.ordinal)
    }
}
