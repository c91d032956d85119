//! The menus that add tables, indexes and patterns.

use itertools::Itertools;
use keywright_engine::design::Id;
use keywright_engine::workbench::starters::{self, Starter};
use keywright_engine::workbench::{add, places};
use leptos::prelude::*;

use crate::controls::{Icon, Menu, MenuItem};
use crate::workspace::Workspace;

const BUTTON: &str = "button quiet small square";

#[component]
pub fn AddStorage() -> impl IntoView {
    let workspace = Workspace::current();
    let indexes = move || {
        let table = workspace.schema.read().access(workspace.shown.get()?)?.table.clone();
        let kinds = [
            (false, "Global secondary index", "Any partition key and sort key"),
            (true, "Local secondary index", "The table's partition key, with another sort key"),
        ];
        let possible =
            kinds.into_iter().filter(|(local, ..)| !local || !table.definition.key.sort.is_empty());
        let items = possible.map(|(local, label, detail)| {
            let table = table.clone();
            let add = move |()| {
                workspace.create(None, |design, ids| add::index(design, &table, local, ids))
            };
            view! { <MenuItem label detail on_press=add /> }
        });
        Some(
            view! { <h3 class="caption">"On " {table.name().to_string()}</h3> {items.collect_view()} },
        )
    };
    view! {
        <Menu label="Add a table or an index" class=BUTTON face=Icon::Add.view().into_any()>
            <MenuItem label="Table" on_press=move |()| workspace.create(None, add::table) />
            {untrack(indexes)}
        </Menu>
    }
}

#[component]
pub fn AddPattern() -> impl IntoView {
    view! { <Menu label="Add a pattern" class=BUTTON face=Icon::Add.view().into_any()><Starters /></Menu> }
}

/// Begins with the entity that is selected.
#[component]
fn Starters() -> impl IntoView {
    let workspace = Workspace::current();
    let (schema, design) =
        (workspace.schema.get_untracked(), workspace.connection.design.get_untracked());
    let selected = workspace.selection.get_untracked().and_then(|id| {
        let of_pattern = || schema.pattern_by_id(id)?.entities().next();
        schema.entity_by_id(places::subject(&design, id)).or_else(of_pattern)
    });
    let chosen =
        RwSignal::new(selected.or(schema.entities.first()).map_or(Id::ROOT, |entity| entity.id));
    let chips = schema.entities.iter().map(|entity| (entity.id, entity.name.to_string())).map(|(id, name)| {
        view! {
            <button class="button small" aria-pressed=move || (chosen.get() == id).to_string() on:click=move |_| chosen.set(id)>
                <span class=move || format!("dot {}", workspace.entity_class(id))></span>{name}
            </button>
        }
    });
    let chips = chips.collect_view();
    let item = move |starter: Starter| {
        let (label, detail) = (starter.title.clone(), starter.intent.clone());
        view! { <MenuItem label detail on_press=move |()| workspace.create(Some("title"), |design, ids| starter.add(design, ids)) /> }
    };
    let groups = move || {
        let all = schema
            .entity_by_id(chosen.get())
            .map_or(Vec::new(), |entity| starters::starters(entity));
        let groups = all.into_iter().chunk_by(|starter| starter.group);
        let group = |(title, group)| view! { <h3 class="caption">{title}</h3> {Iterator::map(group, item).collect_view()} };
        groups.into_iter().map(group).collect_view()
    };
    view! {
        <div class="starters">
            <MenuItem label="Type your own" on_press=move |()| workspace.create(Some("intent"), starters::empty) />
            <div class="chips" role="group" aria-label="Entity">{chips}</div>
            {groups}
        </div>
    }
}
