//! An entity's templates for one key attribute.

use keywright_engine::design::{Id, Kind, Origin};
use keywright_engine::dynamo::Name;
use keywright_engine::workbench::Language;
use keywright_engine::workbench::templates::{self, Alternative};
use leptos::prelude::*;

use crate::controls::{CodeInput, Icon, IconButton, Problems};
use crate::findings::Checks;
use crate::workspace::Workspace;

/// Typing makes the key, and clearing the text removes it.
#[component]
pub fn KeyInput(entity: Id, attribute: Name) -> impl IntoView {
    let workspace = Workspace::current();
    let attribute = StoredValue::new(attribute);
    let key = Key {
        workspace,
        entity,
        attribute,
        part: workspace
            .watch(move |design| design.find(entity, Kind::Key, &attribute.read_value())),
        alternatives: workspace
            .watch(move |design| templates::read(design, entity, &attribute.read_value())),
        label: workspace.watch(move |design| {
            let owner = design.part(entity).map_or("", |part| &part.name);
            format!("{} of {owner}", attribute.get_value())
        }),
    };
    view! {
        <div class="key-input" data-place=move || key.part.get().map(|id| id.to_string())>
            <For each=move || 0..key.alternatives.read().len() key=|position| *position let:position>
                <AlternativeInput key position />
            </For>
        </div>
    }
}

#[derive(Clone, Copy)]
struct Key {
    workspace: Workspace,
    entity: Id,
    attribute: StoredValue<Name>,
    part: Memo<Option<Id>>,
    alternatives: Memo<Vec<Alternative>>,
    label: Memo<String>,
}

impl Key {
    fn update(self, gesture: Option<&str>, change: impl FnOnce(&mut Vec<Alternative>)) {
        let mut alternatives = self.alternatives.get_untracked();
        change(&mut alternatives);
        self.workspace.change(gesture, |design, ids| {
            templates::write(design, self.entity, &self.attribute.get_value(), &alternatives, ids)
        });
    }

    fn update_one(
        self,
        position: usize,
        gesture: Option<&str>,
        change: impl FnOnce(&mut Alternative),
    ) {
        self.update(gesture, |alternatives| alternatives.get_mut(position).map_or((), change));
    }

    fn is_primary(self) -> bool {
        let schema = self.workspace.schema.read();
        let entity = schema.entity_by_id(self.entity);
        entity.is_some_and(|entity| entity.table.primary().has_key(&self.attribute.read_value()))
    }

    /// What the attribute holds while its template is blank.
    fn placeholder(self) -> String {
        let (schema, attribute) = (self.workspace.schema.get(), self.attribute.get_value());
        match schema.entity_by_id(self.entity).and_then(|entity| entity.origin(&attribute)) {
            Some(Origin::Field(_)) => format!("{{{attribute}}}"),
            Some(Origin::EntityName) => "the entity's name".into(),
            None if !self.is_primary() => format!("{attribute}: not set"),
            _ => "TEXT#{field}".into(),
        }
    }
}

#[component]
fn AlternativeInput(key: Key, position: usize) -> impl IntoView {
    let Key { workspace, entity, .. } = key;
    let own =
        Memo::new(move |_| key.alternatives.read().get(position).cloned().unwrap_or_default());
    let label = Signal::derive(move || match position {
        0 => key.label.get(),
        _ => format!("{}, alternative {}", key.label.get(), position + 1),
    });
    let [template_problems, when_problems] = [false, true].map(|in_when| {
        workspace.problems_where(move |problem| {
            Some(problem.place.part) == key.part.get()
                && templates::blamed(problem) == (position, in_when)
        })
    });
    let underlined = Checks::current().underlining(template_problems, move |it| {
        Some(it.place.part) == key.part.get() && templates::blamed(it) == (position, false)
    });
    let gesture = move |input: &str| format!("{input} {}", label.get_untracked());
    let set_template =
        move |text| key.update_one(position, Some(&gesture("key")), |it| it.template = text);
    let set_when =
        move |text| key.update_one(position, Some(&gesture("when")), |it| it.when = Some(text));
    let has_when = Memo::new(move |_| own.read().when.is_some());
    let count = Memo::new(move |_| key.alternatives.read().len());
    let is_fixed =
        move || workspace.read_only().get() || key.is_primary() || own.read().template.is_empty();
    let root = NodeRef::<leptos::html::Div>::new();
    let add_when = move |_| {
        key.update_one(position, None, |it| it.when = Some(String::new()));
        crate::focus::soon(move || {
            root.try_get_untracked()??.query_selector(".when textarea").ok()?
        });
    };
    view! {
        <div class="key-variant" node_ref=root>
            <div class="key-line">
                {(position > 0).then(|| view! { <span class="muted">"else"</span> })}
                <CodeInput language=Language::Template(entity) label on_input=set_template problems=underlined
                    value=Signal::derive(move || own.get().template)
                    placeholder=Signal::derive(move || key.placeholder()) />
                <button class="button quiet small" hidden=move || is_fixed() || has_when.get() on:click=add_when
                    aria-label=move || format!("Add a condition to {}", label.get())
                    title="Set this key only when a condition holds">"+ when"</button>
                <button class="button quiet small" hidden=move || is_fixed() || !has_when.get() || position + 1 != count.get()
                    on:click=move |_| key.update(None, |all| all.push(Alternative::default()))
                    aria-label=move || format!("Add an alternative to {}", key.label.get())
                    title="Add a template for the other records">"+ else"</button>
                <IconButton icon=Icon::Close label=Signal::derive(move || format!("Remove {}", label.get()))
                    hidden=Signal::derive(move || workspace.read_only().get() || count.get() < 2)
                    on_press=move |()| key.update(None, |all| drop(all.drain(position..=position))) />
            </div>
            <Problems problems=template_problems />
            <Show when=move || has_when.get()>
                <div class="key-line when">
                    <span class="muted">"when"</span>
                    <CodeInput language=Language::Condition(entity) on_input=set_when problems=when_problems
                        label=Signal::derive(move || format!("Condition of {}", label.get()))
                        value=Signal::derive(move || own.get().when.unwrap_or_default()) placeholder="status = 'OPEN'" />
                    <IconButton icon=Icon::Close hidden=workspace.read_only()
                        label=Signal::derive(move || format!("Remove the condition of {}", label.get()))
                        on_press=move |()| key.update_one(position, None, |it| it.when = None) />
                </div>
                <Problems problems=when_problems />
            </Show>
        </div>
    }
}
