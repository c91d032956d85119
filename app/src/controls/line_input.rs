//! One line of text that stands for something in the design.

use leptos::{ev, prelude::*};

use super::sentence;
use crate::workspace::Workspace;

#[component]
pub fn LineInput(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] value: Signal<String>,
    /// Takes the text, or says why not.
    #[prop(into)]
    on_commit: Callback<String, Result<(), String>>,
    /// Whether to commit at every keystroke, and not on Enter or on leaving.
    #[prop(optional)]
    live: bool,
    #[prop(optional)] class: &'static str,
    #[prop(optional, into)] placeholder: Signal<String>,
    #[prop(optional, into)] invalid: Signal<bool>,
) -> impl IntoView {
    let workspace = Workspace::current();
    // What was typed, which may be spelt otherwise than the value that it gave.
    let draft = RwSignal::new(None::<String>);
    let given = StoredValue::new(String::new());
    let refusal = RwSignal::new(None::<String>);
    let commit = move |text: String| {
        refusal.set(on_commit.run(text).err());
        value.try_get_untracked().map(|value| given.try_set_value(value));
    };
    let finish = move || {
        let Some(Some(text)) = draft.try_get_untracked() else { return };
        if !live && text.trim() != value.get_untracked() {
            commit(text.trim().to_owned());
        }
        if refusal.try_get_untracked() == Some(None) {
            draft.set(None);
        }
    };
    let press = move |event: ev::KeyboardEvent| match event.key().as_str() {
        "Enter" if !event.is_composing() => finish(),
        "Escape" => {
            draft.set(None);
            refusal.set(None);
        }
        _ => {}
    };
    let shown = move || {
        let value = value.get();
        draft.get().filter(|_| !live || *given.read_value() == value).unwrap_or(value)
    };
    view! {
        <div class="line-input">
            <input class=format!("input {class}") aria-label=label placeholder=placeholder prop:value=shown
                spellcheck="false" autocomplete="off" readonly=workspace.read_only()
                aria-invalid=move || (invalid.get() || refusal.read().is_some()).to_string()
                data-live=move || live || draft.read().is_none()
                on:input=move |event| {
                    let text = event_target_value(&event);
                    draft.set(Some(text.clone()));
                    if live { commit(text) } else { refusal.set(None) }
                }
                on:keydown=press
                on:blur=move |_| finish() />
            {move || refusal.get().map(|why| view! { <p class="refusal" role="alert">{sentence(&why)}</p> })}
        </div>
    }
}
