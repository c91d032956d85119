//! Moving the keyboard focus to something that is about to be drawn.

use keywright_engine::design::Place;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{
    Element, HtmlElement, HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition,
};

/// Focuses what `find` finds once the page has caught up, selecting an input's text.
pub fn soon(find: impl FnOnce() -> Option<Element> + 'static) {
    request_animation_frame(move || {
        let Some(element) = find().and_then(|it| it.dyn_into::<HtmlElement>().ok()) else { return };
        let _ = element.focus();
        element.dyn_ref().map(HtmlInputElement::select);
    });
}

/// Scrolls no further than it takes to show the element.
pub fn bring_into_sight(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// The `data-place` of the element that holds a place's input.
pub fn mark(place: &Place) -> String {
    let property = place.property.as_deref().map(js_sys::encode_uri_component);
    property.map_or_else(|| place.part.to_string(), |property| format!("{}/{property}", place.part))
}

pub fn input_marked(mark: &str) -> Option<Element> {
    let selector = format!(r#".inspector [data-place="{mark}"] :is(input, textarea, select)"#);
    document().query_selector(&selector).ok()?
}
