//! Tables in memory, and the operations on them.

mod batch;
mod database;
mod key_condition;
mod page;
mod position;
mod table;
mod write;

pub use database::Database;
pub use position::partition_hash;
pub use table::Table;
