//! The plans for the shop, and for the designs that show known mistakes.

use std::fs;

use itertools::Itertools;

use super::check;
use crate::file::SHOP;

#[test]
fn the_shop() {
    insta::assert_snapshot!(check(SHOP));
}

#[test]
fn known_mistakes_are_planned_around_or_left_unserved() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let plans = files.map(|file| file.unwrap().path()).sorted().map(|path| {
        let name = path.file_name().unwrap().display();
        format!("# {name}\n{}", check(&fs::read_to_string(&path).unwrap()))
    });
    insta::assert_snapshot!(plans.collect_vec().join("\n"));
}
