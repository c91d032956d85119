//! What the simulation takes for granted.

use keywright_engine::load::figures::amount;
use keywright_engine::load::{Assumption, Assumptions, Direction};
use leptos::{ev, prelude::*};

use super::stage::Stage;
use crate::controls::phrase;

#[component]
pub fn AssumptionList() -> impl IntoView {
    let stage = Stage::current();
    let assumptions = stage.study.watch(|it| it.assumptions);
    let notes = Memo::new(move |_| stage.study.model.read().notes());
    let limits = format!(
        "Simulated from AWS's documented limits: a partition takes {} WCU and {} RCU. ",
        amount(Direction::Write.ceiling()),
        amount(Direction::Read.ceiling()),
    );
    let first = move || Assumptions::ALL.first().map(|it| it.sentence(&assumptions.get()) + ".");
    let input = move |assumption: &'static Assumption| {
        // A blank brings back the default. The engine refuses what is out of range.
        let commit = move |event: ev::Event| {
            let typed = event_target_value(&event).parse::<f64>().ok().filter(|it| it.is_finite());
            let value = typed.unwrap_or(assumption.get(&Assumptions::default()));
            stage.change(|it| assumption.set(&mut it.assumptions, value));
        };
        view! {
            <label class="load-assumption">
                <span>{assumption.label}</span>
                <input class="input" type="number" step="any" on:change=commit
                    min=assumption.range.start().to_string() max=assumption.range.end().to_string()
                    placeholder=assumption.get(&Assumptions::default()).to_string()
                    prop:value=move || assumption.get(&assumptions.get()).to_string() />
                <span class="muted">{assumption.unit}</span>
            </label>
        }
    };
    view! {
        <section class="load-assumptions">
            <h2 class="caption">"Assumptions"</h2>
            <p class="muted">{limits}{first}</p>
            {move || notes.get().iter().map(|note| view! { <p class="muted">{phrase(note)}</p> }).collect_view()}
            <details>
                <summary>"Adjust what AWS does not document"</summary>
                {Assumptions::ALL.iter().map(input).collect_view()}
                <button class="button small" hidden=move || assumptions.get() == Assumptions::default()
                    on:click=move |_| stage.change(|it| it.assumptions = Assumptions::default())>"Restore the defaults"</button>
            </details>
        </section>
    }
}
