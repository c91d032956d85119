//! Moving the keyboard focus to something that is about to be drawn.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement};

/// Focuses what `find` finds once the page has caught up, selecting an input's text.
pub fn soon(find: impl FnOnce() -> Option<Element> + 'static) {
    request_animation_frame(move || {
        let Some(element) = find().and_then(|it| it.dyn_into::<HtmlElement>().ok()) else { return };
        let _ = element.focus();
        element.dyn_ref().map(HtmlInputElement::select);
    });
}
