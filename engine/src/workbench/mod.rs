//! What the browser's views compute and the edits behind their gestures, free of any DOM.

pub mod adhoc;
mod complete;
pub mod diagram;
pub mod grid;
mod language;
mod paint;
mod palette;
pub mod places;
pub mod records;
pub mod templates;

pub use complete::{Completion, Completions, complete};
pub use language::Language;
pub use paint::{Ink, Stretch, paint};
pub use palette::Palette;
