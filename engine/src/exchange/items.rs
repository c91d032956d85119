//! Items as DynamoDB exports them to S3 and imports them from there.

use serde_json::json;

use crate::design::{Sample, Table};

/// One `{"Item": …}` a line, in typed form and in order of primary key.
pub fn write(sample: &Sample, table: &Table) -> String {
    let stored = sample.database().table(table.name()).into_iter().flat_map(|table| table.items());
    stored.map(|item| format!("{}\n", json!({ "Item": item }))).collect()
}
