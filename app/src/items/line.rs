//! One line of the grid.

use std::ops::Range;

use itertools::Itertools;
use keywright_engine::{
    design::Id,
    dynamo::Name,
    workbench::grid::{Cell, Collection, Flag, KeyText, Line, Role, Stretch},
};
use leptos::{html, prelude::*};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::{
    Sheet,
    cursor::{CELL_ELEMENT, ROW_ELEMENT},
    editor::CellEditor,
    scroller::LINE_HEIGHT,
};
use crate::{counted::counted, workspace::Workspace};

/// The `nth` of the lines in `window`. It keeps its elements as its row moves.
#[component]
pub fn GridLine(
    sheet: Sheet,
    window: Memo<Range<usize>>,
    nth: ReadSignal<usize>,
    row: Option<Id>,
) -> impl IntoView {
    let workspace = Workspace::current();
    let Sheet { grid, cursor, .. } = sheet;
    let at = Memo::new(move |_| window.read().start + nth.get());
    let line = Memo::new(move |_| grid.read().line(at.get()).unwrap_or_default());
    let is_selected = Memo::new(move |_| row.is_some() && cursor.row.get() == row);
    let collection = Memo::new(move |_| grid.read().collection(at.get()));
    let is_last = Memo::new(move |_| {
        collection.read().as_ref().is_some_and(|it| it.lines.end == at.get() + 1)
    });
    // The first line in view of a collection carries its key, down to its last line in view.
    let heading = Memo::new(move |_| {
        let (collection, window, at) = (collection.get()?, window.get(), at.get());
        let span = collection.lines.end.min(window.end).saturating_sub(at);
        (at == collection.lines.start.max(window.start)).then_some((collection, span))
    });
    let entity = Memo::new(move |_| line.read().entity.clone());
    let mark = Memo::new(move |_| line.read().mark);
    let flag = Memo::new(move |_| line.read().flag.clone());
    let cell_names = move || line.read().cells.iter().map(|cell| cell.name.clone()).collect_vec();

    let class = move || {
        let hue = entity.get().map(|(id, _)| workspace.entity_class(id)).unwrap_or_default();
        format!("grid-line {hue} {}", if is_last.get() { "is-last" } else { "" })
    };
    view! {
        <div
            class=class
            role="row"
            id=move || is_selected.get().then_some(ROW_ELEMENT)
            aria-rowindex=move || at.get() + 2
            aria-selected=move || is_selected.get().to_string()
            data-mark=move || mark.get().map(|mark| mark.name())
            on:click=move |_| row.into_iter().for_each(|row| cursor.select(row, None))
        >
            <div class="grid-partition" class:has-heading=move || heading.read().is_some() role="rowheader">
                {move || heading.get().map(|(collection, span)| collection_heading(sheet, &collection, span))}
            </div>
            <div class="grid-sort" role="gridcell">
                <span class="grid-entity">
                    {move || entity.get().map_or("Loose item".into(), |(_, name)| name.to_string())}
                </span>
                {move || sheet.has_sort_key.get().then(|| key_view(&line.read().sort_key))}
            </div>
            <div class="grid-cells">
                <For each=cell_names key=Name::clone let(name)>
                    <GridCell sheet line name is_selected />
                </For>
                {move || Some(line.read().omitted_cells).filter(|count| *count > 0).map(|count| format!("and {count} more"))}
            </div>
            <div class="grid-notes" role="gridcell">
                {move || flag.get().zip(row).map(|(flag, row)| flag_view(sheet, &flag, row))}
                {move || mark.get().map(|mark| view! { <span class="grid-mark">{mark.to_string()}</span> })}
            </div>
        </div>
    }
    .into_any()
}

#[component]
fn GridCell(sheet: Sheet, line: Memo<Line>, name: Name, is_selected: Memo<bool>) -> impl IntoView {
    let cursor = sheet.cursor;
    let label = name.to_string();
    let name = StoredValue::new(name);
    let cell = Memo::new(move |_| {
        line.read().cells.iter().find(|it| it.name == *name.read_value()).cloned()
    });
    let is_current =
        Memo::new(move |_| is_selected.get() && cursor.cell.get() == Some(name.get_value()));
    let is_open = Memo::new(move |_| {
        let draft = cursor.draft.read();
        draft.as_ref().is_some_and(|it| {
            it.name == *name.read_value() && Some(it.row) == line.read_untracked().row
        })
    });
    let role = move || cell.read().as_ref().map(|cell| cell.role);

    let element = NodeRef::<html::Div>::new();
    Effect::new(move || {
        if let Some(element) = is_current.get().then(|| element.get()).flatten() {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            element.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
    let open = move |event: web_sys::MouseEvent| {
        let row = line.read_untracked().row;
        if let Some(row) =
            row.filter(|_| sheet.editable.get_untracked() && untrack(role) != Some(Role::Derived))
        {
            event.stop_propagation();
            cursor.select(row, Some(name.get_value()));
            cursor.edit();
        }
    };
    view! {
        <div
            class="grid-cell"
            role="gridcell"
            node_ref=element
            id=move || is_current.get().then_some(CELL_ELEMENT)
            data-name=label.clone()
            data-role=move || role().map(role_name)
            on:click=open
        >
            <span class="cell-name">{label.clone()}</span>
            {move || match is_open.get() {
                true => view! { <CellEditor cursor name=name.get_value() /> }.into_any(),
                false => cell.read().as_ref().map(value_view).into_any(),
            }}
        </div>
    }
    .into_any()
}

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Stored => "stored",
        Role::InKeys => "in-keys",
        Role::Derived => "derived",
    }
}

fn value_view(cell: &Cell) -> AnyView {
    let explanation = match cell.role {
        Role::Stored => None,
        Role::InKeys => Some("Not an attribute here: it is only part of a key"),
        Role::Derived => Some("Derived from the record"),
    };
    let becomes = cell
        .becomes
        .clone()
        .map(|new| view! { <ins>{new.unwrap_or_else(|| "removed".into())}</ins> });
    view! {
        <span
            class="cell-value"
            class:is-absent=cell.value.is_empty()
            class:is-invalid=cell.problem.is_some()
            title=cell.problem.clone().or(explanation.map(String::from))
        >
            {stretches_view(&cell.value)}
            {becomes}
        </span>
    }
    .into_any()
}

fn collection_heading(sheet: Sheet, collection: &Collection, span: usize) -> AnyView {
    let key = if collection.key.is_empty() {
        let in_index =
            sheet.grid.read_untracked().listing().access().is_some_and(|it| it.index.is_some());
        view! { <span class="grid-strays">{if in_index { "Not in this index" } else { "Not stored" }}</span> }.into_any()
    } else {
        key_view(&collection.key)
    };
    view! {
        <div class="collection" style:height=format!("{}px", span as f64 * LINE_HEIGHT)>
            <div class="collection-label">
                {key}
                <span class="collection-size">{counted(collection.lines.len(), "item")}</span>
            </div>
        </div>
    }
    .into_any()
}

fn key_view(key: &[KeyText]) -> AnyView {
    let text =
        |value: &KeyText| value.iter().map(|stretch| stretch.text.as_str()).collect::<String>();
    let values = key.iter().map(|value| {
        view! { <span class="key-value" class:is-absent=value.is_empty()>{stretches_view(value)}</span> }
    });
    view! { <span class="grid-key" title=key.iter().map(text).join(" · ")>{values.collect_view()}</span> }.into_any()
}

fn stretches_view(stretches: &[Stretch]) -> AnyView {
    let workspace = Workspace::current();
    let stretch = |Stretch { text, field }: &Stretch| {
        let class = field.as_ref().map(|field| format!("hole {}", workspace.field_class(field)));
        view! { <span class=class>{text.clone()}</span> }
    };
    stretches.iter().map(stretch).collect_view().into_any()
}

fn flag_view(sheet: Sheet, flag: &Flag, row: Id) -> AnyView {
    let derive = (flag.can_derive_keys && sheet.editable.get()).then(|| {
        view! {
            <button class="button small" tabindex="-1" on:click=move |_| sheet.cursor.derive_keys(row)>
                "Derive keys"
            </button>
        }
    });
    let class = if flag.is_error { "badge bad" } else { "badge warn" };
    view! {
        <span class=class title=flag.reasons.join("\n")>{flag.label}</span>
        {derive}
    }
    .into_any()
}
