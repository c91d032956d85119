//! The right column: everything about the selected part, edited in place.

mod key_input;

pub use key_input::KeyInput;
