//! Joining imported designs.

use keywright_engine::design::{Design, Ids, Sample, file};
use keywright_engine::exchange::{import, merge};
use serde_json::json;

use super::{model, table};

fn design(table_name: &str, key: &str) -> Design {
    let mut table = table("PK", &[], json!([{ "PK": key }]));
    table["TableName"] = table_name.into();
    import(&model(&[table])).unwrap().design
}

#[test]
fn each_entity_stays_in_its_table() {
    let merged =
        merge(&design("Users", "USER#1"), &design("Orders", "ORDER#1"), &mut Ids::new(1)).unwrap();
    let sample = Sample::new(&file::read(&file::write(&merged)).unwrap().0);
    assert_eq!(sample.diagnostics().count(), 0);
    let placed = sample.rows().map(|row| format!("{} {}", row.table.name(), row.item));
    assert_eq!(Vec::from_iter(placed), ["Users {'PK': 'USER#1'}", "Orders {'PK': 'ORDER#1'}"]);
    assert_eq!(sample.schema().patterns.len(), 2);
}

#[test]
fn a_shared_name_is_refused() {
    let refusal = |other| {
        merge(&design("Users", "USER#1"), &other, &mut Ids::new(1)).unwrap_err().to_string()
    };
    assert_eq!(refusal(design("Users", "ORDER#1")), "both have the table `Users`");
    assert_eq!(refusal(design("Staff", "USER#1")), "both have the entity `User`");
}
