//! DynamoDB itself: values, expressions, tables, requests and what they cost.
//!
//! This module knows nothing of designs.

mod definition;
mod error;
mod item;
pub mod limits;
mod number;
pub mod syntax;
mod typed_json;
mod value;

pub use definition::{
    IndexDefinition, KeyAttribute, KeySchema, KeyType, Projection, TableDefinition,
};
pub use error::{Error, ErrorKind};
pub use item::Item;
pub use number::Number;
pub use value::{Set, Value};

/// The name of a table, an index or an attribute. Cloning it copies no text.
pub type Name = std::sync::Arc<str>;
