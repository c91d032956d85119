//! A choice among a few values.

use leptos::prelude::*;

use crate::workspace::Workspace;

/// A value and the words for it.
pub type Choice = (String, String);

pub fn choices<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<Choice> {
    pairs.into_iter().map(|(value, words)| (value.into(), words.into())).collect()
}

/// A value that is not among the choices is shown as it is, since a file may hold anything.
#[component]
pub fn Select(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] choices: Signal<Vec<Choice>>,
    #[prop(into)] on_change: Callback<String>,
) -> impl IntoView {
    let all = Memo::new(move |_| {
        let (mut all, value) = (choices.get(), value.get());
        if all.iter().all(|(known, _)| *known != value) {
            all.insert(0, (value.clone(), value));
        }
        all
    });
    let option = move |(own, words): Choice| {
        view! { <option value=own.clone() prop:selected=move || *value.read() == own>{words}</option> }
    };
    view! {
        <select class="input" aria-label=label disabled=Workspace::current().read_only()
            on:change=move |event| on_change.run(event_target_value(&event))>
            <For each=move || all.get() key=Clone::clone children=option />
        </select>
    }
}
