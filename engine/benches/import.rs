//! Times the import of a 10 MB NoSQL Workbench model: `cargo bench -p keywright-engine --bench import`.

use std::error::Error;
use std::time::Instant;

use keywright_engine::design::{Kind, file};
use keywright_engine::exchange::import;
use serde_json::{Value, json};

const MODEL_BYTES: usize = 10_000_000;
const RUNS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let model = model();
    let mut seconds = Vec::new();
    let mut records = 0;
    for _ in 0..RUNS {
        let start = Instant::now();
        let design = import(&model)?.design;
        std::hint::black_box(file::write(&design));
        seconds.push(start.elapsed().as_secs_f64());
        records = design.parts().filter(|(_, part)| part.kind == Kind::Record).count();
    }
    seconds.sort_by(f64::total_cmp);
    println!(
        "{} bytes to {records} records and their file: {:.2} s, the median of {RUNS}",
        model.len(),
        seconds[RUNS / 2]
    );
    Ok(())
}

/// The hard case: no indentation, small items, and nothing that names their entities.
fn model() -> String {
    let mut bytes = 0;
    let items = (0..).map(item).take_while(|item| {
        bytes += item.to_string().len() + 1;
        bytes < MODEL_BYTES
    });
    let key = |partition: &str, sort: &str| {
        json!({
            "PartitionKey": { "AttributeName": partition, "AttributeType": "S" },
            "SortKey": { "AttributeName": sort, "AttributeType": "S" },
        })
    };
    let table = json!({
        "TableName": "Shop",
        "KeyAttributes": key("PK", "SK"),
        "GlobalSecondaryIndexes": [{ "IndexName": "GSI1", "KeyAttributes": key("GSI1PK", "GSI1SK") }],
        "TableData": Vec::from_iter(items),
    });
    json!({ "ModelName": "Shop", "DataModel": [table] }).to_string()
}

fn item(number: usize) -> Value {
    let text = |text: String| json!({ "S": text });
    let (customer, order) = (number / 20, number / 4);
    let placed_at =
        format!("2026-{:02}-{:02}T09:{:02}:00Z", 1 + order % 12, 1 + order % 28, order % 60);
    let status = ["OPEN", "PAID", "SHIPPED"][order % 3];
    match (number % 20, number % 4) {
        (0, _) => json!({
            "PK": text(format!("CUSTOMER#c{customer}")),
            "SK": text("PROFILE".into()),
            "name": text(format!("Customer {customer}")),
            "email": text(format!("c{customer}@example.com")),
        }),
        (_, 1) => json!({
            "PK": text(format!("CUSTOMER#c{customer}")),
            "SK": text(format!("ORDER#{placed_at}#o{order}")),
            "GSI1PK": text(format!("STATUS#{status}")),
            "GSI1SK": text(placed_at.clone()),
            "orderId": text(format!("o{order}")),
            "placedAt": text(placed_at),
            "status": text(status.into()),
            "total": { "N": format!("{}.5", order % 500) },
        }),
        (_, line) => json!({
            "PK": text(format!("ORDER#o{order}")),
            "SK": text(format!("LINE#{line}")),
            "GSI1PK": text(format!("PRODUCT#p{}", number % 997)),
            "GSI1SK": text(format!("ORDER#o{order}")),
            "quantity": { "N": (1 + number % 7).to_string() },
            "price": { "N": format!("{}.99", number % 90) },
        }),
    }
}
