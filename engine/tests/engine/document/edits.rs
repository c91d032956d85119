//! Single edits, one behaviour at a time.

use insta::assert_snapshot;
use keywright_engine::design::document::{Trivia, limits};
use keywright_engine::design::file::write;
use keywright_engine::design::{Data, Design, Diagnostic, Edit, Id, Ids, Kind, Part, Place};

use crate::file::{SHOP, design, id};

fn names(design: &Design, kind: Kind) -> Vec<&str> {
    design.children(Id::ROOT, kind).map(|(_, part)| &*part.name).collect()
}

fn nested(levels: usize) -> Data {
    (0..levels).fold(Data::from(1), |inner, _| Data::table([("M", inner)]))
}

#[test]
fn removal_cascades_and_later_edits_bring_nothing_back() {
    let shop = design(SHOP);
    let (order, record) = (id(&shop, "entity/Order"), id(&shop, "entity/Order/records/0"));
    let removed = shop.apply(&[Edit::remove(order)]).unwrap();
    assert_eq!(removed.changed(&shop).len(), 1 + 3 + 5 + 4);
    let field = Part::new(Kind::Field, order, "late");
    let late = [
        Edit::set(record, "total", 1),
        Edit::rename(order, "X"),
        Edit::add(Ids::new(1).next_id(), field),
    ];
    assert_eq!(removed.apply(&late).unwrap(), removed);
}

#[test]
fn two_adds_of_one_name_both_survive() {
    let add = |seed| Edit::add(Ids::new(seed).next_id(), Part::new(Kind::Entity, Id::ROOT, "Item"));
    let both = design(SHOP).apply(&[add(2), add(1)]).unwrap();
    assert_eq!(names(&both, Kind::Entity), ["Customer", "Order", "Item", "Item2"]);
}

#[test]
fn parts_can_be_moved_into_one_gap_for_ever() {
    let mut tables = design("[table.a]\n[table.b]\n[table.c]\n[table.d]\n");
    let mut expected = ["a", "b", "c", "d"];
    for _ in 0..40 {
        let find = |name| tables.find(Id::ROOT, Kind::Table, name);
        let edits = tables.edits_to_move(find(expected[3]).unwrap(), find(expected[1]));
        tables = tables.apply(&edits).unwrap();
        expected[1..].rotate_right(1);
        assert_eq!(names(&tables, Kind::Table), expected);
    }
}

#[test]
fn swapped_names_are_undone() {
    let shop = design(SHOP);
    let (customer, order) = (id(&shop, "entity/Customer"), id(&shop, "entity/Order"));
    let swap = [
        Edit::rename(order, "X"),
        Edit::rename(customer, "Order"),
        Edit::rename(order, "Customer"),
    ];
    let swapped = shop.apply(&swap).unwrap();
    assert_eq!(swapped.apply(&swapped.edits_to(&shop)).unwrap(), shop);
}

#[test]
fn the_deepest_value_survives_the_file_and_storage() {
    let shop = design(SHOP);
    let record = id(&shop, "entity/Order/records/0");
    let deep = shop.apply(&[Edit::set(record, "deep", nested(limits::NESTING))]).unwrap();
    assert_eq!(design(&write(&deep)), deep);
    let stored = serde_json::to_string(&deep).unwrap();
    assert_eq!(serde_json::from_str::<Design>(&stored).unwrap(), deep);
}

#[test]
fn refusals() {
    let shop = design(SHOP);
    let (order, key) = (id(&shop, "entity/Order"), id(&shop, "entity/Order/keys/PK"));
    let add =
        |kind, parent, name: &str| Edit::add(Ids::new(1).next_id(), Part::new(kind, parent, name));
    let edits = [
        Edit::remove(Id::ROOT),
        add(Kind::Field, Id::ROOT, "x"),
        add(Kind::Entity, Id::ROOT, ""),
        add(Kind::Record, order, "named"),
        add(Kind::Entity, Id::ROOT, &"x".repeat(limits::NAME_BYTES + 1)),
        Edit::rename(order, "Customer"),
        Edit::rename(order, ""),
        Edit::set(order, "fields", 1),
        Edit::set(Id::ROOT, "format", 2),
        Edit::unset(key, "value"),
        Edit::set(order, "x", Data::table([("a", 1), ("a", 2)])),
        Edit::set(order, "x", nested(limits::NESTING + 1)),
        Edit::set(order, "x", "x".repeat(limits::PART_BYTES)),
    ];
    assert_snapshot!(edits.map(|edit| shop.apply(&[edit]).unwrap_err().message).join("\n"));
}

/// A change to this snapshot is a change to what users have on disk.
#[test]
fn the_stored_form() {
    let design = design(
        "name = \"=A\"\n\n[entity.E]\ncount = 1e3 # many\nrecords = [\n  { a = [true, { b = 1.5 }] },\n]\n",
    );
    let (id, name) = (id(&design, "entity/E"), "n".into());
    let trivia = Box::new(Trivia { above: Some("# c\n".into()), ..Trivia::default() });
    let edits = [
        Edit::add(id, Part::new(Kind::Field, id, "f").with("type", "id")),
        Edit::remove(id),
        Edit::set(id, "k", 1),
        Edit::unset(id, "k"),
        Edit::rename(id, "n"),
        Edit::Relabel { id, name },
        Edit::Move { id, position: 5 },
        Edit::Arrange { id, keys: vec!["k".into()] },
        Edit::Format { id, anchor: Vec::new(), trivia },
    ];
    let edits = edits.map(|edit| serde_json::to_string(&edit).unwrap()).join("\n");
    assert_snapshot!(serde_json::to_string(&design).unwrap() + "\n" + &edits);
}

#[test]
fn a_slip_gets_the_nearest_name() {
    let hint = |wrong| {
        let diagnostic = Diagnostic::error(Place::of(Id::ROOT), "Unknown.");
        diagnostic.suggesting(wrong, ["customerId", "orderId", "rate"]).hint
    };
    assert_eq!(hint("ORDERID").as_deref(), Some("Did you mean `orderId`?"));
    assert_eq!(hint("rtae").as_deref(), Some("Did you mean `rate`?"));
    assert_eq!(hint("colour"), None);
}
