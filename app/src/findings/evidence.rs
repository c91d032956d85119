//! What a counterexample shows: the deciding character, the arguments, and wanted beside got.

use keywright_engine::check::Counterexample;
use keywright_engine::workbench::checkup::visible;
use leptos::prelude::*;

pub fn of(Counterexample { contrast, arguments, wanted, got, .. }: &Counterexample) -> AnyView {
    let contrast = contrast.as_ref().map(|contrast| {
        let line = |(label, texts): (&str, [&str; 3])| {
            let [before, deciding, after] = texts.map(visible);
            let title = if deciding.is_empty() { "The text ends here" } else { "This character decides" };
            view! { <dt>{label.to_owned()}</dt><dd>{before}<mark class:is-end=deciding.is_empty() title=title>{deciding.clone()}</mark>{after}</dd> }
        };
        view! { <dl class="evidence contrast">{contrast.lines().map(line).collect_view()}</dl> }
    });
    let arguments =
        arguments.iter().map(|(name, _, value)| (format!(":{name}"), value.to_string()));
    let outcome =
        [("wanted", wanted), ("got", got)].map(|(label, text)| (label.to_owned(), text.clone()));
    let facts = arguments.chain(outcome).filter(|(_, text)| !text.is_empty());
    let fact =
        |(label, text): (String, String)| view! { <dt>{label}</dt><dd>{visible(&text)}</dd> };
    view! { {contrast} <dl class="evidence">{facts.map(fact).collect_view()}</dl> }.into_any()
}
