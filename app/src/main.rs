//! Keywright's browser interface.

pub mod connection;

use leptos::prelude::*;

fn main() {
    console_error_panic_hook::set_once();
    mount_to_body(|| view! { <h1>"Keywright"</h1> });
}
