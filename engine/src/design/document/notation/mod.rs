//! TOML as text: a tree with spans, the plain way to print a value, and respelling an edited one.

pub mod filler;
pub mod parse;
pub mod print;
mod respell;
mod string;
mod token;
pub mod tree;

pub use respell::respell;
pub use string::span_in_string;
pub use token::comments;
