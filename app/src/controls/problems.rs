//! Diagnostics, in words.

use keywright_engine::design::{Diagnostic, Severity};
use leptos::prelude::*;

/// The messages that go under an input.
#[component]
pub fn Problems(#[prop(into)] problems: Signal<Vec<Diagnostic>>) -> impl IntoView {
    let problem = |Diagnostic { severity, message, hint, .. }| {
        view! {
            <li class=severity_class(severity)>
                {sentence(&message)} " " <span class="muted">{hint.as_deref().map(sentence)}</span>
            </li>
        }
    };
    view! { <ul class="problems">{move || problems.get().into_iter().map(problem).collect_view()}</ul> }
}

pub fn severity_class(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "bad",
        Severity::Warning => "warn",
    }
}

/// One of the engine's clauses as a sentence.
pub fn sentence(clause: &str) -> AnyView {
    let mut text = clause.to_owned();
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    if !text.ends_with(['.', '?']) {
        text.push('.');
    }
    phrase(&text)
}

/// Sets what stands between backticks as code.
pub fn phrase(text: &str) -> AnyView {
    let piece = |(position, piece): (usize, &str)| match position % 2 {
        0 => piece.to_owned().into_any(),
        _ => view! { <code>{piece.to_owned()}</code> }.into_any(),
    };
    let pieces = text.split('`').enumerate().map(piece).collect_view();
    view! { <span class="sentence">{pieces}</span> }.into_any()
}
