//! Edited text becomes the edits that its author made.

use keywright_engine::design::file::{reread, write};
use keywright_engine::design::{Edit, Id, Ids};

use super::{ODD, SHOP, design, id};

/// Rereads the shop after some replacements, and describes the edits.
#[track_caller]
fn check(replacements: &[(&str, &str)], expected: &[&str]) {
    let base = design(SHOP);
    let text = replacements.iter().fold(SHOP.to_owned(), |text, (old, new)| text.replace(old, new));
    let revision = reread(&text, &base, &mut Ids::new(1)).unwrap();
    assert_eq!(base.apply(&revision.edits).unwrap(), revision.design);
    assert_eq!(write(&revision.design), text);
    let label = |id: Id| {
        let part = base.part(id).or(revision.design.part(id)).unwrap();
        part.get("orderId").map_or(part.name.to_string(), ToString::to_string)
    };
    let described = revision.edits.iter().map(|edit| {
        let verb = format!("{edit:?}");
        let key = if let Edit::Set { key, .. } = edit { format!(".{key}") } else { String::new() };
        format!("{} {}{key}", verb.split(' ').next().unwrap(), label(edit.id()))
    });
    assert_eq!(described.collect::<Vec<_>>(), expected);
}

const SECOND_ORDER: &str = "  { orderId = \"o2\"";

#[test]
fn untouched_text_is_no_edit() {
    check(&[], &[]);
    assert_eq!(reread(ODD, &design(ODD), &mut Ids::new(1)).unwrap().edits, []);
}

#[test]
fn a_value_and_a_comment_are_one_edit_each() {
    check(&[("rate = 300", "rate = 301")], &["Set customer-with-orders.rate"]);
    check(&[("rate = 300", "rate = 300 # busy")], &["Format customer-with-orders"]);
}

#[test]
fn a_renamed_section_keeps_its_id() {
    check(&[("[pattern.open-orders]", "[pattern.oldest]")], &["Rename open-orders"]);
    check(&[("place-order", "buy")], &["Rename place-order"]);
    check(&[("[pattern.place-order]", "[pattern.buy]")], &["Relabel place-order"]);
    check(&[("total", "amount")], &["Rename total"]);
}

#[test]
fn records_keep_their_ids_when_edited_beside_a_new_one() {
    let inserted = format!(
        "  {{ orderId = \"o9\", customerId = \"c1\", status = \"OPEN\" }},\n{SECOND_ORDER}"
    );
    check(
        &[(SECOND_ORDER, &inserted), ("total = 8", "total = 9")],
        &["Set \"o2\".total", "Add \"o9\""],
    );
}

#[test]
fn a_moved_record_is_one_edit() {
    let first = SHOP.lines().find(|line| line.contains("\"o1\"")).unwrap().to_owned() + "\n";
    check(
        &[(&first, ""), ("total = 120 },\n", &format!("total = 120 }},\n{first}"))],
        &["Move \"o1\""],
    );
}

#[test]
fn stale_text_overwrites_nobody() {
    let base = design(SHOP);
    let theirs = [
        Edit::set(id(&base, "pattern/customer"), "rate", 7),
        Edit::rename(id(&base, "entity/Customer"), "Buyer"),
        Edit::remove(id(&base, "entity/Order/records/0")),
    ];
    let present = base.apply(&theirs).unwrap();
    let mine = |text: &str| text.replace("Asha", "Aisha").replace("1_000_000", "2_000_000");
    let edits = reread(&mine(SHOP), &base, &mut Ids::new(1)).unwrap().edits;
    assert_eq!(write(&present.apply(&edits).unwrap()), mine(&write(&present)));
}
