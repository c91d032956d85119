//! Plans, their notes and their sentences for the awkward cases in `cases.toml`.

use super::check;

#[test]
fn awkward_cases() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/plan/cases.toml");
    insta::assert_snapshot!(check(&std::fs::read_to_string(path).unwrap()));
}
