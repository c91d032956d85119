//! Splitting an opaque field into the values that it is made of.

use insta::assert_snapshot;
use keywright_engine::design::{Ids, Sample, file};
use keywright_engine::dynamo::Item;
use keywright_engine::exchange::{Split, possible_splits, split_field};
use keywright_engine::plan::Planner;

use super::items;

const STORES: &str = r#"
[table.App]
partition_key = "brand"
sort_key = "location"

[table.App.index.GSI1]
partition_key = "GSI1PK"

[entity.Store]
identity = ["brand", "location"]
records = [
  { brand = "acme", location = "india_kerala", zone = "a-1", note = "x_y" },
  { brand = "acme", location = "indiana_gary", zone = "b-2", note = "x_z" },
]

[entity.Store.fields]
brand = "id"
location = "text"
zone = "text"
note = "text"

[entity.Store.keys]
GSI1PK = { template = "AT#{upper(location)}#{zone}", when = "begins_with(location, 'india_')" }
"#;

const PATTERNS: &str = r#"
[pattern.one]
intent = "SELECT location, note FROM Store WHERE brand = :brand AND location = :place"
request = "SELECT * FROM App WHERE brand = :brand AND location = :place"
example = { brand = "acme", place = "india_kerala" }

[pattern.prefix]
intent = "SELECT * FROM Store WHERE brand = :brand AND begins_with(location, :start)"
example = { brand = "acme", start = "india" }

[pattern.range]
intent = "SELECT * FROM Store WHERE brand = :brand AND location > :after"
example = { brand = "acme", after = "india_kerala" }

[pattern.untouched]
intent = "select * from Store where brand = :brand"
example = { brand = "acme" }

[pattern.open]
intent = "INSERT INTO Store"
example = { brand = "acme", location = "peru_lima", zone = "c-3", note = "new" }
"#;

fn sample(text: &str) -> Sample {
    let sample = Sample::new(&file::read(text).unwrap().0);
    assert_eq!(Vec::from_iter(sample.diagnostics()), []);
    sample
}

fn splits(sample: &Sample) -> Vec<Split> {
    possible_splits(sample, sample.schema().entities[0].id)
}

fn split(before: &Sample, which: usize, parts: &[&str]) -> Result<Sample, String> {
    let split = Split {
        parts: parts.iter().map(|name| (*name).into()).collect(),
        ..splits(before)[which].clone()
    };
    let edits = split_field(before, &split, &mut Ids::new(1))?;
    let after = sample(&file::write(&before.design().apply(&edits).unwrap()));
    assert_eq!(items(&after, "App"), items(before, "App"));
    Ok(after)
}

/// What each pattern's example returns, and what it leaves in the table.
fn answers(sample: &Sample) -> Vec<(usize, Vec<Item>)> {
    let planner = Planner::new(sample.schema());
    let plans = sample.schema().patterns.iter().map(|pattern| planner.plan(pattern).unwrap());
    let runs = plans.map(|plan| plan.run(sample.database(), &plan.pattern.example).unwrap());
    runs.map(|run| {
        (run.response.items.len(), run.database.table("App").unwrap().items().cloned().collect())
    })
    .collect()
}

#[test]
fn only_key_fields_whose_values_all_split_alike_are_offered() {
    let offered = Vec::from_iter(
        splits(&sample(STORES)).iter().map(|it| format!("{} {}", it.delimiter, it.parts.join(" "))),
    );
    assert_eq!(offered, ["_ location1 location2", "- zone1 zone2"]);
    assert_eq!(splits(&sample(&STORES.replace("indiana_gary", "us_indiana_gary"))).len(), 1);
}

#[test]
fn a_key_attribute_becomes_a_template_and_patterns_answer_as_before() {
    let before = sample(&format!("{STORES}{PATTERNS}"));
    let after = split(&before, 0, &["country", "state"]).unwrap();
    assert_eq!(answers(&after), answers(&before));
    assert_snapshot!(file::write(after.design()));
}

#[test]
fn an_ordinary_attribute_stays_beside_its_parts() {
    assert_snapshot!(file::write(split(&sample(STORES), 1, &["aisle", "shelf"]).unwrap().design()));
}

#[test]
fn a_split_that_cannot_keep_everything_is_refused() {
    let refusal = |text: &str, parts: &[&str]| split(&sample(text), 0, parts).unwrap_err();
    assert_eq!(refusal(STORES, &["zone", "state"]), "`Store` already has a field `zone`.");
    assert_eq!(refusal(STORES, &["a", "a"]), "Give 2 to 8 different names for the parts.");
    assert_eq!(
        refusal(STORES, &["a", "b", "c"]),
        r#""india_kerala" is not 3 parts with `_` between them."#
    );
    assert_eq!(
        refusal(&STORES.replace("upper(location)", "shard(location, 4)"), &["a", "b"]),
        "The key `GSI1PK` needs `location` whole. Change that first."
    );
}
