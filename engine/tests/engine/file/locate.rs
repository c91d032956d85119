//! From places to bytes and back.

use keywright_engine::design::file::{line_column, read, write_mapped};
use keywright_engine::design::{Edit, Id, Ids, Kind, Part, Place};

use super::{ODD, SHOP, design, id};

#[track_caller]
fn check(text: &str, path: &str, place: impl Fn(Place) -> Place, expected: &str) {
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let (design, map) = read(&text).unwrap();
        assert_eq!(&text[map.locate(&place(Place::of(id(&design, path))))], expected);
    }
}

#[test]
fn places_are_found_in_every_form() {
    check(SHOP, "entity/Order", |it| it, "[entity.Order]");
    check(SHOP, "entity/Order", Place::name, "Order");
    check(SHOP, "entity/Order", |it| it.property("count"), "5_000_000");
    check(SHOP, "entity/Order", |it| it.property("count").name(), "count");
    check(SHOP, "entity/Order", |it| it.property("absent"), "[entity.Order]");
    check(SHOP, "entity/Order/fields/placedAt", |it| it.property("type"), "\"timestamp\"");
    check(SHOP, "entity/Order/fields/placedAt", Place::name, "placedAt");
    check(SHOP, "entity/Order/fields/status", |it| it.property("values").index(1), "\"SHIPPED\"");
    check(
        SHOP,
        "entity/Order/keys/GSI1PK",
        |it| it.property("value").key("when").span(0..6),
        "status",
    );
    check(SHOP, "entity/Order/records/2", |it| it.property("total"), "120");
    check(SHOP, "entity/Order/records/2", |it| it.property("status").span(1..3), "PE");
    check(SHOP, "entity/Order/records/1", |it| it.property("status").name(), "status");
    check(ODD, "entity/Order/fields/total", |it| it.property("scale"), "2");
    check(ODD, "entity/Note/records/0", |it| it.property("meta").key("by"), "\"me\"");
    check(ODD, "table/Odd/items/1", |it| it.property("SK").key("N"), "\"1\"");
    check(ODD, "scenario/sale", |it| it.property("load").index(0).key("times").key("5m10s"), "40");
}

#[test]
fn spans_cross_escapes() {
    let check = |spelling: &str, span: std::ops::Range<usize>, expected| {
        let text = format!("[pattern.p]\nintent = {spelling}\n");
        check(&text, "pattern/p", |it| it.property("intent").span(span.clone()), expected);
    };
    check(r#""a\"b\u00e9c""#, 1..2, r#"\""#);
    check(r#""a\"b\u00e9c""#, 3..6, r"\u00e9c");
    check(r"'a\nb'", 3..4, "b");
    check("\"\"\"\nab \\\n   cd\"\"\"", 3..5, "cd");
    check("'''\nab\ncd'''", 3..5, "cd");
    check("\"ab\"", 2..2, "");
    check("\"ab\"", 1..99, "b");
}

#[test]
fn an_offset_leads_to_its_place() {
    let text = ODD.replace('\n', "\r\n");
    let (odd, map) = read(&text).unwrap();
    let at = |needle| map.place_at(text.find(needle).unwrap());
    let of = |path| Place::of(id(&odd, path));
    assert_eq!(at("'Odd'"), Place::of(Id::ROOT).property("name"));
    assert_eq!(at("24.50"), of("entity/Order/records/0").property("total"));
    assert_eq!(at("What tells"), of("entity/Order/fields/orderId"));
    assert_eq!(at("REST"), of("entity/Order/keys/GSI1PK").property("value").index(1));
    assert_eq!(at("index.GSI1"), of("table/Odd/index/GSI1"));
    assert_eq!(at("by = "), of("entity/Note/records/0").property("meta").key("by"));
}

#[test]
fn a_written_design_is_mapped_by_its_own_ids() {
    let added = Ids::new(3).next_id();
    let table = Part::new(Kind::Table, Id::ROOT, "Second").with("ttl", "until");
    let (text, map) = write_mapped(&design(SHOP).apply(&[Edit::add(added, table)]).unwrap());
    let place = Place::of(added).property("ttl");
    assert_eq!(&text[map.locate(&place)], "\"until\"");
    assert_eq!(map.place_at(map.locate(&place).start), place);
}

#[test]
fn columns_count_characters() {
    assert_eq!(line_column("\u{feff}é=1", 5), (1, 2));
    assert_eq!(line_column("a\r\néé=1", 7), (2, 3));
}
