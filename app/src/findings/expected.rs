//! Recording a pattern's answer as a test, and whether it still holds.

use keywright_engine::check::keep_as_expected;
use keywright_engine::design::{Edit, Id};
use keywright_engine::workbench::checkup::visible;
use leptos::prelude::*;

use super::Checks;
use crate::trying::Trying;
use crate::workspace::Workspace;

#[component]
pub fn Expected(id: Id) -> impl IntoView {
    let (workspace, checks, trying) = (Workspace::current(), Checks::current(), Trying::current());
    let recorded = checks.watch(move |checkup| {
        let answer = checkup.sample.design().part(id)?.get("expect")?;
        checkup.pattern(id)?.plan.as_ref()?;
        let holds = checkup.about(id).all(|(key, _)| key.rule != "expectation");
        Some((holds, visible(&answer.to_string())))
    });
    let keep = move |_| {
        let (plan, trial) = (trying.plan.get_untracked(), trying.trial.read_untracked());
        let Some((plan, arguments)) = plan.zip(trial.as_ref().map(|it| it.arguments.clone()))
        else {
            return;
        };
        drop(trial);
        match keep_as_expected(&workspace.sample.get_untracked(), &plan, &arguments) {
            Ok(edits) => _ = workspace.apply(edits, None),
            Err(cause) => workspace.announce(&cause),
        }
    };
    let status = move |(holds, answer): (bool, String)| {
        let (class, words) = match holds {
            true => ("badge good", "As expected"),
            false => ("badge bad", "Not as expected"),
        };
        view! { <span class=class>{words}</span><code title=answer.clone()>{answer.clone()}</code> }
    };
    let cannot_edit = workspace.read_only();
    view! {
        <div class="expected" aria-busy=checks.busy()>
            {move || recorded.get().map(status)}
            <button class="button" on:click=keep hidden=move || recorded.read().is_some() || cannot_edit.get()
                title="Record this answer, so that a change to it is reported">"Keep as expected"</button>
            <button class="button quiet small" hidden=move || recorded.read().is_none() || cannot_edit.get()
                on:click=move |_| _ = workspace.apply(vec![Edit::unset(id, "expect")], None)>"Forget"</button>
        </div>
    }
    .into_any()
}
