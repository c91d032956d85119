//! A design: what is stored, how it is keyed and what is asked of it.

mod diagnostic;
pub mod document;
pub mod file;

pub use diagnostic::{Diagnostic, Place, Severity, nearest};
pub use document::{Data, Design, Edit, EditError, Id, Ids, Inner, Kind, Part};
