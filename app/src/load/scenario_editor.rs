//! The form for a scenario. It edits the properties as they are written, so a mistake loses nothing.

use keywright_engine::design::{Data, Edit, Id, Place};
use keywright_engine::workbench::places::{Entry, text_of};
use keywright_engine::workbench::scenario::Loads;
use leptos::prelude::*;

use crate::controls::{Icon, IconButton, LineInput, Problems};
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
struct Form {
    workspace: Workspace,
    id: Id,
    loads: Memo<Loads>,
}

#[component]
pub fn ScenarioEditor(id: Id) -> impl IntoView {
    let workspace = Workspace::current();
    let form = Form { workspace, id, loads: workspace.watch(move |design| Loads::of(design, id)) };
    let count = Memo::new(move |_| form.loads.read().count());
    let property = move |label: &'static str,
                         key: &'static str,
                         entry: Entry,
                         placeholder: &'static str| {
        let value =
            workspace.watch(move |design| text_of(design.part(id).and_then(|it| it.get(key))));
        let commit = move |text: String| {
            workspace
                .attempt(vec![Edit::Set { id, key: key.into(), value: entry.read(&text) }], None)
        };
        view! { <span class="muted">{label}</span><LineInput label value placeholder on_commit=commit /> }
    };
    let problems = workspace.problems_at(Place::of(id));
    view! {
        <details class="load-editor">
            <summary>{move || if workspace.connection.can_edit.get() { "Edit this scenario" } else { "About this scenario" }}</summary>
            <div class="load-form">
                {property("Title", "title", Entry::Text, "")}
                {property("Minutes", "minutes", Entry::Number, "60")}
                {property("Starts at", "start", Entry::Text, "00:00")}
            </div>
            <For each=move || 0..count.get() key=|position| *position children=move |position| form.load(position) />
            <p hidden=workspace.read_only()>
                <button class="button small" on:click=move |_| form.press(Loads::add)>"Add a load"</button>
                <button class="button quiet small" on:click=move |_| workspace.remove(id)>"Delete scenario"</button>
            </p>
        </details>
        <Problems problems />
    }
}

impl Form {
    fn change(self, change: impl FnOnce(&mut Loads)) -> Result<(), String> {
        let mut loads = self.loads.get_untracked();
        change(&mut loads);
        self.workspace.attempt(vec![loads.edit(self.id)], None)
    }

    fn press(self, change: impl FnOnce(&mut Loads)) {
        if let Err(refusal) = self.change(change) {
            self.workspace.announce(&refusal);
        }
    }

    fn load(self, load: usize) -> AnyView {
        let read_only = self.workspace.read_only();
        let setting = move |label: &'static str,
                            path: &'static [&'static str],
                            entry: Entry,
                            placeholder: &'static str| {
            let value = Memo::new(move |_| text_of(self.loads.read().get(load, path)));
            let commit =
                move |text: String| self.change(|it| it.set(load, path, entry.read(&text)));
            view! { <span class="muted">{label}</span><LineInput label value placeholder on_commit=commit /> }
        };
        let points = Memo::new(move |_| self.loads.read().points(load).len());
        let repeats =
            Memo::new(move |_| self.loads.read().get(load, &["repeat"]) == Some(&Data::Bool(true)));
        let set_repeat = move |event: leptos::ev::Event| {
            self.press(|it| {
                it.set(load, &["repeat"], event_target_checked(&event).then_some(Data::Bool(true)))
            });
        };
        view! {
            <div class="load-form" role="group" aria-label=format!("Load {}", load + 1)>
                <header>
                    <b>{format!("Load {}", load + 1)}</b>
                    <IconButton icon=Icon::Delete label="Delete this load" hidden=read_only
                        on_press=move |()| self.press(|it| it.remove(load)) />
                </header>
                {setting("Patterns", &["patterns"], Entry::List, "all")}
                <For each=move || 0..points.get() key=|point| *point children=move |point| self.point(load, point) />
                <p>
                    <button class="button small" hidden=read_only on:click=move |_| self.press(|it| it.add_point(load))>"Add a point"</button>
                    <label><input type="checkbox" disabled=read_only prop:checked=move || repeats.get() on:change=set_repeat />" Repeat"</label>
                </p>
                {setting("Hot field", &["hot", "field"], Entry::Text, "none")}
                {setting("Its share", &["hot", "share"], Entry::Number, "0 to 1")}
                {setting("Hot from", &["hot", "from"], Entry::Text, "the start")}
                {setting("Hot until", &["hot", "until"], Entry::Text, "the end")}
            </div>
        }
        .into_any()
    }

    /// At this time, so many times the rate.
    fn point(self, load: usize, point: usize) -> AnyView {
        let own = Memo::new(move |_| self.loads.read().points(load).get(point).cloned());
        let time =
            Memo::new(move |_| own.get().map(|(time, _)| time.to_string()).unwrap_or_default());
        let factor = Memo::new(move |_| text_of(own.get().map(|(_, factor)| factor).as_ref()));
        let set_time = move |text: String| self.change(|it| it.move_point(load, point, &text));
        let set_factor = move |text: String| {
            self.change(|it| it.set_point(load, point, Entry::Number.read(&text)))
        };
        view! {
            <div class="load-point">
                <span class="muted">"At"</span>
                <LineInput label=format!("Time of point {}", point + 1) value=time on_commit=set_time />
                <span class="muted">"×"</span>
                <LineInput label=format!("Factor of point {}", point + 1) value=factor on_commit=set_factor />
                <IconButton icon=Icon::Close label="Delete this point" hidden=self.workspace.read_only()
                    on_press=move |()| self.press(|it| it.set_point(load, point, None)) />
            </div>
        }
        .into_any()
    }
}
