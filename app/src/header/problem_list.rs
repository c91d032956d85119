//! The count of problems, which opens a list of them.

use keywright_engine::design::{Diagnostic, Severity};
use keywright_engine::workbench::places;
use leptos::prelude::*;

use crate::controls::{Menu, sentence, severity_class};
use crate::counted::counted;
use crate::workspace::Workspace;

#[component]
pub fn ProblemList() -> impl IntoView {
    let workspace = Workspace::current();
    let count = Memo::new(move |_| workspace.problems.read().len());
    let label = Signal::derive(move || match count.get() {
        Workspace::MOST_PROBLEMS => format!("{}+ problems", Workspace::MOST_PROBLEMS),
        count => counted(count, "problem"),
    });
    let class = Signal::derive(move || {
        let worst = workspace.problems.read().iter().map(|problem| problem.severity).min();
        format!("badge {}", severity_class(worst.unwrap_or(Severity::Warning)))
    });
    let entry = move |Diagnostic { severity, message, place, .. }| {
        let whereabouts = places::describe(&workspace.connection.design.read_untracked(), &place);
        view! {
            <button class="menu-item problem" on:click=move |_| workspace.go_to(&place)>
                <small class=severity_class(severity)>{whereabouts}</small>
                {sentence(&message)}
            </button>
        }
    };
    view! {
        <Show when=move || count.get() != 0 fallback=|| view! { <span class="badge good">"No problems"</span> }>
            <Menu label class>{move || workspace.problems.get().into_iter().map(entry).collect_view()}</Menu>
        </Show>
    }
}
