//! The condition on one key attribute.

use keywright_engine::{
    dynamo::KeyAttribute,
    workbench::adhoc::{KeyInput, Operator},
};
use leptos::prelude::*;

use super::Query;

/// `place` is the attribute's place in the key.
#[component]
pub fn KeyRow(query: Query, attribute: KeyAttribute, place: usize) -> impl IntoView {
    let name = attribute.name.to_string();
    let attribute = StoredValue::new(attribute);
    let input = Memo::new(move |_| {
        let listing = query.listing.read();
        listing
            .access()
            .map(|access| query.form.read().key(access, &attribute.read_value()))
            .unwrap_or_default()
    });
    let operators = Memo::new(move |_| {
        let listing = query.listing.read();
        listing
            .access()
            .map(|access| Operator::all_for(access, &attribute.read_value()))
            .unwrap_or_default()
    });
    let is_partition = move || operators.read().len() == 1;
    let set =
        move |input| query.change(|form| drop(form.keys.insert(attribute.get_value().name, input)));

    let value_input = move |label: String,
                            id: String,
                            text_of: fn(&mut KeyInput) -> &mut String| {
        let text = move || text_of(&mut input.get()).clone();
        let suggestions = Memo::new(move |_| {
            query.form.read().suggestions(&query.listing.read(), &attribute.read_value(), &text())
        });
        let list = format!("{id}-values");
        view! {
            <input
                id=id
                class="input mono"
                list=list.clone()
                aria-label=label
                placeholder=move || if is_partition() { "" } else { "any" }
                spellcheck="false"
                autocomplete="off"
                prop:value=text
                on:input:target=move |event| {
                    let mut changed = input.get_untracked();
                    *text_of(&mut changed) = event.target().value();
                    set(changed);
                }
            />
            <datalist id=list>
                {move || suggestions.get().into_iter().map(|value| view! { <option value=value /> }).collect_view()}
            </datalist>
        }
        .into_any()
    };
    let option = move |operator: Operator| {
        view! { <option prop:selected=move || input.read().operator == operator>{operator.to_string()}</option> }
    };
    let choose = move |at: i32| {
        let operator =
            usize::try_from(at).ok().and_then(|at| operators.get_untracked().get(at).copied());
        set(KeyInput { operator: operator.unwrap_or_default(), ..input.get_untracked() });
    };
    let id = format!("query-key-{place}");
    let is_between = Memo::new(move |_| input.read().operator == Operator::Between);
    let upper = (format!("Upper bound of {name}"), format!("{id}-upper"));

    view! {
        <label class="mono" for=id.clone()>{name.clone()}</label>
        <select
            class="input"
            aria-label=format!("Condition on {name}")
            disabled=is_partition
            on:change:target=move |event| choose(event.target().selected_index())
        >
            {move || operators.get().into_iter().map(option).collect_view()}
        </select>
        <div class="query-values">
            {value_input(name.clone(), id.clone(), |input| &mut input.value)}
            {move || is_between.get().then(|| {
                let (label, id) = upper.clone();
                ("and", value_input(label, id, |input| &mut input.upper))
            })}
        </div>
    }
    .into_any()
}
