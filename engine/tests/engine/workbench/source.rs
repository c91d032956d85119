//! Editing the text, with and without its records.

use keywright_engine::design::{Ids, file};
use keywright_engine::workbench::source::{Draft, row_count};

use crate::file::{SHOP, design};

/// The whole file after `from` is replaced in the folded text, or the draft's error.
fn edit_folded(text: &str, from: &str, to: &str) -> Result<String, String> {
    let design = design(text);
    let mut draft = Draft::new(&design, true);
    assert!(draft.text().contains(from) && !draft.text().contains("Asha"));
    let edits = draft.edit(draft.text().replace(from, to), &design, &mut Ids::new(1));
    draft
        .error()
        .map_or(Ok(file::write(&design.apply(&edits).unwrap())), |error| Err(error.message.clone()))
}

#[test]
fn an_edit_to_folded_text_changes_nothing_else() {
    let text = format!("# Ours.\n{SHOP}");
    assert_eq!(row_count(&design(&text)), 5);
    for (from, to) in [
        ("PROFILE", "ABOUT"),
        ("1_000_000", "7"),
        ("# Ours.", "# Mine."),
        ("entity.Order", "entity.Sale"),
    ] {
        assert_eq!(edit_folded(&text, from, to), Ok(text.replace(from, to)));
    }
}

#[test]
fn folded_records_are_not_stranded() {
    let refusal = "records that are folded away depend on the field `orders`";
    assert_eq!(edit_folded(SHOP, "orders = \"int\"", "count = \"int\""), Err(refusal.into()));
    assert_eq!(edit_folded(SHOP, "orders = \"int\"", ""), Err(refusal.into()));
}
