//! A textarea's caret in bytes, as the engine counts. The DOM counts UTF-16 units.

use web_sys::HtmlTextAreaElement;

pub fn get(area: &HtmlTextAreaElement) -> usize {
    let units = area.selection_start().ok().flatten().unwrap_or(0) as usize;
    let mut passed = 0;
    let text = area.value();
    let before = text.chars().take_while(|character| {
        passed += character.len_utf16();
        passed <= units
    });
    before.map(char::len_utf8).sum()
}

pub fn set(area: &HtmlTextAreaElement, offset: usize) {
    let text = area.value();
    let units = text[..text.floor_char_boundary(offset)].encode_utf16().count() as u32;
    let _ = area.set_selection_range(units, units);
}

/// Replaces the text, and keeps the caret beside the same characters.
pub fn replace_text(area: &HtmlTextAreaElement, new: &str) {
    let old = area.value();
    if old == new {
        return;
    }
    let caret = get(area);
    let is_before_change = caret < old.len() && new.starts_with(&old[..caret]);
    area.set_value(new);
    set(area, if is_before_change { caret } else { new.len().saturating_sub(old.len() - caret) });
}
