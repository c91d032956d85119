//! Light or dark: the system's choice, unless this browser's owner has made the other.

use leptos::prelude::*;

use crate::controls::{Icon, IconButton};
use crate::library::storage;

const KEY: &str = "keywright.theme";
const ATTRIBUTE: &str = "data-theme";

pub fn restore() {
    show(storage().and_then(|storage| storage.get_item(KEY).ok()?).as_deref());
}

#[component]
pub fn ThemeButton() -> impl IntoView {
    view! { <IconButton icon=Icon::Theme label="Switch between light and dark" on_press=|()| toggle() /> }
}

/// Switching back to the system's theme follows the system again.
fn toggle() {
    let query = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let other = if query.is_some_and(|query| query.matches()) { "light" } else { "dark" };
    let current = document().document_element().and_then(|page| page.get_attribute(ATTRIBUTE));
    let theme = (current.as_deref() != Some(other)).then_some(other);
    show(theme);
    storage().map(|storage| {
        theme.map_or_else(|| storage.remove_item(KEY), |it| storage.set_item(KEY, it))
    });
}

fn show(theme: Option<&str>) {
    document()
        .document_element()
        .map(|page| page.set_attribute(ATTRIBUTE, theme.unwrap_or("system")));
}
