//! Edits: what they do, what they refuse, and how they are stored.

mod edits;
mod properties;
pub mod random;
