//! The links that others can open.

use leptos::{html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::HtmlDocument;

use crate::connection::Links;
use crate::controls::Menu;
use crate::workspace::Workspace;

#[component]
pub fn Share() -> impl IntoView {
    let workspace = Workspace::current();
    let links = move |Links { edit_url, view_url, local_only, .. }| {
        view! {
            {edit_url.map(|url| view! { <Link label="Edit link" about="Anyone who has it can change the design." url /> })}
            <Link label="View link" about="Anyone who has it can look, run patterns and fork." url=view_url />
            {local_only.then(|| view! {
                <p class="callout warn">
                    <strong>"These links work only on this machine"</strong>
                    "To let others in, start Keywright with " <code>"serve --host 0.0.0.0"</code> "."
                </p>
            })}
        }
    };
    view! {
        <Menu label="Share" class="button primary">
            <div class="share">{move || workspace.connection.links.get().map(links)}</div>
        </Menu>
    }
}

/// It opens on what is selected now.
#[component]
fn Link(label: &'static str, about: &'static str, url: String) -> impl IntoView {
    let address = Workspace::current().address;
    let input = NodeRef::<html::Input>::new();
    let outcome = RwSignal::new("Copy");
    // The Clipboard API is missing on plain HTTP, which is how a team's server is often reached.
    let copy = move |_| {
        let Some(input) = input.get_untracked() else { return };
        let _ = input.focus();
        input.select();
        let is_copied = document().unchecked_ref::<HtmlDocument>().exec_command("copy") == Ok(true);
        outcome.set(if is_copied { "Copied" } else { "Press Ctrl+C" });
    };
    view! {
        <div class="share-link">
            <p><strong>{label}</strong> " " <span class="muted">{about}</span></p>
            <input class="input mono" readonly aria-label=label node_ref=input
                prop:value=move || format!("{url}{}", address.get().query()) />
            <button class="button" aria-live="polite" on:click=copy>{outcome}<span class="unseen">" " {label}</span></button>
        </div>
    }
}
