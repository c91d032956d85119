//! The design file: reading, writing, locating and re-reading.

mod errors;
mod locate;
mod reread;
mod round_trip;

use keywright_engine::design::{Design, Id, Kind, file};

pub const SHOP: &str = include_str!("shop.toml");
/// Every layout that is kept, in one file.
pub const ODD: &str = include_str!("odd.toml");

#[track_caller]
pub fn design(text: &str) -> Design {
    file::read(text).unwrap_or_else(|error| panic!("{error}\n{text}")).0
}

/// The part at a path such as `entity/Order/fields/total` or `entity/Order/records/0`.
#[track_caller]
pub fn id(design: &Design, path: &str) -> Id {
    let steps: Vec<_> = path.split('/').collect();
    steps.chunks(2).fold(Id::ROOT, |parent, step| {
        let kinds = design.part(parent).unwrap().kind.children();
        let kind: Kind = *kinds.iter().find(|kind| kind.section() == step[0]).unwrap();
        if kind.is_row() {
            design.children(parent, kind).nth(step[1].parse().unwrap()).unwrap().0
        } else {
            design.find(parent, kind, step[1]).unwrap()
        }
    })
}

/// The lines of `after` that `before` lacks, marked `+`, after the reverse, marked `-`.
pub fn changed_lines(before: &str, after: &str) -> String {
    let only = |mark: char, text: &str, other: &str| -> String {
        let mut others: Vec<_> = other.lines().collect();
        let mut is_new = |line: &&str| {
            others.iter().position(|other| other == line).map(|at| others.remove(at)).is_none()
        };
        text.lines().filter(&mut is_new).map(|line| format!("{mark}{line}\n")).collect()
    };
    only('-', before, after) + &only('+', after, before)
}
