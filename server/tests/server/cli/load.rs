//! `keywright simulate` and `keywright cost`.

use insta::assert_snapshot;

use super::Folder;

fn folder() -> Folder {
    Folder::new().with("orders.toml", include_str!("../../../../public/examples/status-index.toml"))
}

#[test]
fn a_simulation_has_a_heatmap_a_diagnosis_and_a_remedy() {
    let folder = folder();
    assert_snapshot!(folder.run(&[
        "simulate",
        "orders.toml",
        "--scenario",
        "sale",
        "--svg",
        "sale.svg"
    ]));
    assert!(folder.read("sale.svg").contains(">With the fix: ByStatus<"));
}

#[test]
fn json_has_one_number_a_minute() {
    let ran =
        folder().run(&["simulate", "orders.toml", "--minutes", "3", "--scale", "2", "--json"]);
    let pattern = &ran.json()["patterns"]["place-order"];
    assert_eq!(
        format!("{} {}", pattern["offered"], pattern["served"]),
        "[400.0,400.0,400.0] [400.0,400.0,400.0]"
    );
}

#[test]
fn the_bill_is_by_feature_pattern_and_index() {
    assert_snapshot!(folder().run(&["cost", "orders.toml"]));
}

#[test]
fn prices_can_be_replaced() {
    let built_in = folder().run(&["cost", "--show-prices"]).stdout;
    let folder = folder().with("prices.json", built_in.replace("0.625", "1.25"));
    let writes =
        |arguments: &[&str]| folder.run(arguments).json()["on_demand"]["writes"].as_f64().unwrap();
    let dearer = writes(&["cost", "orders.toml", "--json", "--prices", "prices.json"]);
    assert_eq!(dearer, 2.0 * writes(&["cost", "orders.toml", "--json"]));
}

#[test]
fn bad_input_is_named() {
    let folder = folder();
    let late = folder.read("orders.toml").replace("52m", "2h");
    let folder = folder.with("late.toml", late);
    let commands: [&[&str]; 6] = [
        &["simulate", "orders.toml", "--scenario", "sail"],
        &["simulate", "orders.toml", "--minutes", "0"],
        &["simulate", "orders.toml", "--assume", "split_minute=5"],
        &["simulate", "late.toml"],
        &["cost", "orders.toml", "--scale", "-1", "--json"],
        &["cost", "orders.toml", "--prices", "orders.toml"],
    ];
    assert_snapshot!(commands.map(|arguments| folder.run(arguments).to_string()).join("\n"));
}
