//! How each pattern is served, worked out in the pauses between keystrokes.

use std::collections::BTreeMap;
use std::sync::Arc;

use keywright_engine::design::{Id, Schema};
use keywright_engine::plan::{Operation, Plan, Planner};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use crate::workspace::Workspace;

const QUIET_MILLIS: i32 = 200;
/// The longest to plan before letting the browser take an event.
const SLICE_MILLIS: f64 = 8.0;

#[derive(Clone, Default, PartialEq)]
pub struct Label {
    pub text: String,
    /// Whether no key serves it.
    pub is_costly: bool,
}

pub fn watch(workspace: Workspace) -> RwSignal<BTreeMap<Id, Label>> {
    let labels = RwSignal::new(BTreeMap::new());
    Effect::new(move |earlier: Option<()>| {
        let schema = workspace.schema.get();
        spawn_local(async move {
            let is_current = || {
                workspace.schema.try_with_untracked(|now| Arc::ptr_eq(now, &schema)) == Some(true)
            };
            pause(earlier.map_or(0, |()| QUIET_MILLIS)).await;
            let (planner, mut found) = (Planner::new(&schema), BTreeMap::new());
            let mut resumed = js_sys::Date::now();
            for pattern in &schema.patterns {
                if js_sys::Date::now() - resumed > SLICE_MILLIS {
                    pause(0).await;
                    resumed = js_sys::Date::now();
                }
                if !is_current() {
                    return;
                }
                found.extend(planner.plan(pattern).map(|plan| (pattern.id, label(&plan, &schema))));
            }
            labels.try_set(found);
        });
    });
    labels
}

fn label(plan: &Plan, schema: &Schema) -> Label {
    let operation = plan.operation();
    let index = plan.access().and_then(|id| schema.access(id)?.index);
    let text = match (operation, index) {
        (Operation::Query, Some(index)) => index.name.to_string(),
        (Operation::None, _) => "Unserved".into(),
        _ => format!("{operation:?}"),
    };
    Label { text, is_costly: matches!(operation, Operation::Scan | Operation::None) }
}

async fn pause(millis: i32) {
    let timer = js_sys::Promise::new(&mut |resolve, _| {
        let _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, millis);
    });
    let _ = JsFuture::from(timer).await;
}
