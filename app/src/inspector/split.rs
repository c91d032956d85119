//! Cutting a field that holds several values, such as `india_kerala`, into one field for each.

use keywright_engine::design::Id;
use keywright_engine::dynamo::Name;
use keywright_engine::exchange::{Split, possible_splits, split_field};
use leptos::prelude::*;

use crate::controls::sentence;
use crate::workspace::Workspace;

#[component]
pub fn Splits(entity: Id, field: Id) -> impl IntoView {
    let workspace = Workspace::current();
    let splits = Memo::new(move |_| {
        let mut splits = possible_splits(&workspace.sample.read(), entity);
        splits.retain(|split| split.field == field && workspace.connection.can_edit.get());
        splits
    });
    view! {
        <For each=move || splits.get() key=|split| (split.delimiter, split.parts.len()) let:split><SplitForm split /></For>
    }
}

#[component]
fn SplitForm(split: Split) -> impl IntoView {
    let workspace = Workspace::current();
    let (delimiter, names) = (split.delimiter, split.parts.clone());
    let (split, refusal) = (StoredValue::new(split), RwSignal::new(None::<String>));
    let input = move |(position, name): (usize, Name)| {
        let rename = move |event| {
            let name = event_target_value(&event).trim().into();
            if let Some(part) = split.write_value().parts.get_mut(position) {
                *part = name;
            }
        };
        view! {
            <input class="input mono" aria-label=format!("Name of part {}", position + 1) value=name.to_string()
                spellcheck="false" autocomplete="off" on:input=rename />
        }
    };
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let (sample, mut ids) = (workspace.sample.get_untracked(), workspace.connection.ids());
        let edits = split_field(&sample, &split.get_value(), &mut ids);
        refusal.set(edits.and_then(|edits| workspace.attempt(edits, None)).err());
    };
    view! {
        <form class="split" on:submit=submit>
            <p class="muted">{sentence(&format!("every value has {} parts around `{delimiter}`", names.len()))}</p>
            {names.iter().cloned().enumerate().map(input).collect_view()}
            <button class="button">"Split"</button>
            <p class="refusal">{move || refusal.get().as_deref().map(sentence)}</p>
        </form>
    }
    .into_any()
}
