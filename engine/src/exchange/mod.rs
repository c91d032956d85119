//! Other tools' formats: one file or folder for each.

pub mod create_table;
pub mod items;
