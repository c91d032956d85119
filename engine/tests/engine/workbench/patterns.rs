//! Starters, trials and the examples.

use std::collections::BTreeMap;

use insta::assert_snapshot;
use keywright_engine::design::{Id, Ids, Sample};
use keywright_engine::plan::Planner;
use keywright_engine::workbench::starters::starters;
use keywright_engine::workbench::statements;
use keywright_engine::workbench::trial::{Trial, changed_attributes};

use super::{EXAMPLES, after, outcome, shop};
use crate::file::{SHOP, design, id};

#[track_caller]
fn trial(sample: &Sample, pattern: Id, typed: &[(&str, &str)]) -> Trial {
    let pattern = sample.schema().pattern_by_id(pattern).unwrap();
    let plan = Planner::new(sample.schema()).plan(pattern).unwrap();
    let typed: BTreeMap<_, _> =
        typed.iter().map(|(name, text)| ((*name).into(), (*text).into())).collect();
    Trial::run(sample, &plan, &typed)
}

#[test]
fn every_pattern_of_every_example_is_served_and_does_something() {
    for sample in EXAMPLES.map(|text| Sample::new(&design(text))) {
        assert_eq!(sample.diagnostics().collect::<Vec<_>>(), []);
        for pattern in &sample.schema().patterns {
            let plan = Planner::new(sample.schema()).plan(pattern).unwrap();
            assert_eq!(plan.obstacle(), None, "{}", pattern.name);
            let planned = trial(&sample, pattern.id, &[]).outcome.unwrap().response;
            assert_ne!(planned.items.len() + planned.changes.len(), 0, "{}", pattern.name);
        }
    }
}

#[test]
fn every_starter_resolves_and_runs() {
    let odd_names = SHOP
        .replace("name = \"text\"", "\"full name\" = \"text\"")
        .replace(", name =", ", \"full name\" =");
    for text in EXAMPLES.into_iter().chain([&*odd_names]) {
        let sample = Sample::new(&design(text));
        for starter in sample.schema().entities.iter().flat_map(|entity| starters(entity)) {
            let addition = starter.add(sample.design(), &mut Ids::new(1));
            let added = after(&sample, &addition.edits);
            assert_eq!(added.diagnostics().collect::<Vec<_>>(), [], "{}", starter.intent);
            assert_eq!(
                trial(&added, addition.id, &[]).outcome.unwrap().refusal,
                None,
                "{}",
                starter.intent
            );
        }
    }
}

#[test]
fn the_starters_of_an_order() {
    let offered = starters(shop().schema().entity("Order").unwrap());
    let lines = offered.iter().map(|it| format!("{} / {}: {}\n", it.group, it.title, it.intent));
    assert_snapshot!(lines.collect::<String>());
}

#[test]
fn a_request_by_hand_starts_as_the_planned_one() {
    let shop = shop();
    let pattern = shop.schema().pattern("customer-orders").unwrap();
    let plan = Planner::new(shop.schema()).plan(pattern);
    let written = after(&shop, &[statements::write_by_hand(pattern.id, plan.as_ref())]);
    let items = |sample| trial(sample, pattern.id, &[]).outcome.unwrap().response.items;
    assert_eq!(items(&written), items(&shop));
}

#[test]
fn planned_requests_are_laid_out_in_lines() {
    let shop = shop();
    let plans = shop.schema().patterns.iter().filter_map(|it| Planner::new(shop.schema()).plan(it));
    assert_snapshot!(
        plans.flat_map(|plan| statements::planned(&plan)).collect::<Vec<_>>().join("\n\n")
    );
}

#[test]
fn only_a_valid_argument_becomes_the_example() {
    let shop = shop();
    let tried = trial(&shop, id(shop.design(), "pattern/customer-orders"), &[("to", "soon")]);
    assert!(tried.inputs[2].refusal.is_some());
    assert_eq!(tried.example_with("to", "soon"), None);
    assert_snapshot!(outcome(&shop, &[tried.example_with("customer", "c2").unwrap()]));
}

#[test]
fn an_update_lists_what_it_changes() {
    let shop = shop();
    let typed = [("customer", "c2"), ("at", "2026-04-02T11:00:00Z"), ("order", "o3")];
    let run = trial(&shop, id(shop.design(), "pattern/ship-order"), &typed).outcome.unwrap();
    assert_eq!(
        changed_attributes(&run.response.changes[0]),
        ["GSI1PK removed", "status: 'OPEN' → 'SHIPPED'"]
    );
}
