//! A counterexample's records, in a grid of their own above the design's.

use keywright_engine::workbench::checkup::Exhibit;
use leptos::prelude::*;

use super::Checks;
use crate::items::ItemGrid;

#[component]
pub fn CounterexampleCard() -> impl IntoView {
    let checks = Checks::current();
    let grid = Memo::new_with_compare(
        move |_| {
            let grid = checks.exhibited.get().zip(checks.checkup()).and_then(|(key, checkup)| {
                let design = checkup.sample.design();
                Exhibit::of(checkup.finding(key)?, design)?.grid(design)
            });
            grid.unwrap_or_default()
        },
        |_, _| true,
    );
    let lines = Memo::new(move |_| grid.read().len());
    let note = Memo::new(move |_| {
        let name = grid.read().listing().access()?.name().clone();
        Some(format!("A made-up case in {name}. Your own records are below, unchanged."))
    });
    view! {
        <Show when=move || lines.get() != 0>
            <section class="card counterexample" aria-label="Counterexample" aria-busy=checks.busy()
                style=move || format!("--lines: {}", lines.get())>
                <div class="items-bar">
                    <strong>"Counterexample"</strong>
                    <span class="items-note" title=note>{note}</span>
                    <button class="button small" on:click=move |_| checks.dismiss()>"Only my records"</button>
                </div>
                <ItemGrid grid selected=RwSignal::new(None) editable=false>""</ItemGrid>
            </section>
        </Show>
    }
    .into_any()
}
