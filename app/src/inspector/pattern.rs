//! The inspector of an access pattern.

use keywright_engine::design::{Id, Kind, Place};
use keywright_engine::plan::explain;
use keywright_engine::workbench::places::Entry;
use keywright_engine::workbench::{Language, settings};
use leptos::prelude::*;

use super::frame::{Heading, Labelled, NameInput, Section};
use super::settings::{PartChoice, Property, Settings};
use super::statements::{AddStatement, Statements};
use super::{request::Request, try_it::TryIt};
use crate::controls::sentence;
use crate::findings::{Findings, VerdictBadge, VerdictNote};
use crate::workspace::Workspace;

#[component]
pub fn PatternInspector(id: Id) -> impl IntoView {
    let workspace = Workspace::current();
    let name = workspace
        .watch(move |design| design.part(id).map_or(String::new(), |part| part.name.to_string()));
    let title = Property::new(Place::of(id).property("title")).line(
        "Pattern title",
        Entry::Text,
        name,
        "bare title",
    );
    let explanation = Memo::new(move |_| {
        workspace
            .schema
            .read()
            .pattern_by_id(id)
            .map(|pattern| explain(pattern))
            .filter(|text| !text.is_empty())
    });
    view! {
        <Heading id noun="pattern">{title} <VerdictBadge id /></Heading>
        <Section title="What the application wants" aside=view! { <AddStatement id language=Language::Intent /> }.into_any()>
            <Statements id language=Language::Intent />
            {move || explanation.get().map(|text| view! { <p class="muted">{sentence(&text)}</p> })}
        </Section>
        <Request id />
        <VerdictNote id />
        <Findings id />
        <TryIt id />
        <Section title="Settings">
            <Labelled label="Name"><NameInput id label="Pattern name" class="mono" /></Labelled>
            <PartChoice id key="after" label="Runs after" among=Kind::Pattern none=Some("Nothing") />
            <Settings id list=settings::PATTERN />
        </Section>
    }
}
