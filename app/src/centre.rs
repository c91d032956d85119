//! The middle column.

use leptos::prelude::*;

#[component]
pub fn Centre() -> impl IntoView {}
