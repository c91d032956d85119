//! The attributes of a partition key or a sort key.

use keywright_engine::design::Place;
use keywright_engine::dynamo::{KeyAttribute, KeyType};
use keywright_engine::workbench::key_schema::Half;
use leptos::prelude::*;

use super::frame::{Claims, Labelled};
use crate::controls::{Icon, IconButton, LineInput, Problems, Select, choices};
use crate::focus;
use crate::workspace::Workspace;

const TYPES: [(KeyType, &str); 3] =
    [(KeyType::S, "String"), (KeyType::N, "Number"), (KeyType::B, "Binary")];

#[component]
pub fn KeyHalf(half: Half) -> impl IntoView {
    let workspace = Workspace::current();
    let title = if half.is_sort { "Sort key" } else { "Partition key" };
    let attributes = workspace.watch(move |design| half.attributes(design));
    let can_add =
        workspace.watch(move |design| workspace.connection.can_edit.get() && half.can_add(design));
    let place = Place::of(half.owner).property(half.property());
    let (mark, problems) = (focus::mark(&place), Claims::take(place));
    view! {
        <div data-place=mark>
            <Labelled label=title>
                <For each=move || 0..attributes.read().len() key=|position| *position let:position>
                    <Attribute half position attributes
                        label=if position == 0 { title.into() } else { format!("{title} {}", position + 1) } />
                </For>
                <button class="button quiet small" hidden=move || !can_add.get()
                    aria-label=format!("Add an attribute to the {}", title.to_lowercase())
                    on:click=move |_| _ = workspace.change(None, |design, _| half.add_attribute(design))>
                    {Icon::Add.view()} "Attribute"
                </button>
                <Problems problems />
            </Labelled>
        </div>
    }
}

#[component]
fn Attribute(
    half: Half,
    position: usize,
    attributes: Memo<Vec<KeyAttribute>>,
    label: String,
) -> impl IntoView {
    let workspace = Workspace::current();
    let name = Signal::derive(move || {
        attributes.read().get(position).map_or(String::new(), |it| it.name.to_string())
    });
    let type_name = Signal::derive(move || {
        let own = attributes.read().get(position).map(|it| it.key_type);
        TYPES
            .iter()
            .find(|(known, _)| Some(*known) == own)
            .map_or("", |(_, words)| words)
            .to_owned()
    });
    let rename = move |name: String| {
        let edits = half.set_name(&workspace.sample.get_untracked(), position, &name);
        workspace.attempt(edits.map_err(|error| error.message)?, None)
    };
    let retype = move |choice: String| {
        if let Some((key_type, _)) = TYPES.into_iter().find(|(_, words)| *words == choice) {
            workspace
                .change(None, |design, _| half.set_type(design, &name.get_untracked(), key_type));
        }
    };
    let remove = move |()| {
        _ = workspace
            .apply(half.remove_attribute(&workspace.sample.get_untracked(), position), None)
    };
    let is_fixed =
        workspace.watch(move |design| workspace.read_only().get() || !half.can_remove(design));
    view! {
        <div class="key-attribute">
            <LineInput label=label.clone() class="mono" value=name on_commit=rename />
            <Select label=format!("{label} type") value=type_name on_change=retype
                choices=choices(TYPES.map(|(_, words)| (words, words))) />
            <IconButton icon=Icon::Close label=format!("Remove {}", label.to_lowercase()) hidden=is_fixed on_press=remove />
        </div>
    }
}
