//! The start page: this browser's workspaces, the examples and a blank design.

use keywright_engine::workbench::add::blank_design;
use leptos::prelude::*;

use crate::library::{self, Visit};
use crate::opener::{ImportButton, Opener};
use crate::theme::ThemeButton;

struct Example {
    name: &'static str,
    path: &'static str,
    about: &'static str,
}

const EXAMPLES: [Example; 10] = [
    Example {
        name: "Shop",
        path: "/examples/shop.toml",
        about: "Customers with their orders, a sparse sharded index and a stream.",
    },
    Example {
        name: "Issue tracker",
        path: "/examples/tracker.toml",
        about: "Many-to-many membership, overloaded indexes and a transaction.",
    },
    Example {
        name: "Sensor fleet",
        path: "/examples/sensors.toml",
        about: "Time series in daily buckets, TTL and a multi-attribute key.",
    },
    Example {
        name: "Code host",
        path: "/examples/code-host.toml",
        about: "Accounts, repositories, issues and stars, with two overloaded indexes.",
    },
    Example {
        name: "Multi-tenant SaaS",
        path: "/examples/saas.toml",
        about: "Tenants, tasks, and guard items that keep e-mail addresses unique.",
    },
    Example {
        name: "Telemetry",
        path: "/examples/telemetry.toml",
        about: "Day buckets, daily totals, and alerts spread over shards.",
    },
    Example {
        name: "Versioned documents",
        path: "/examples/documents.toml",
        about: "Every version kept, and edits under an optimistic lock.",
    },
    Example {
        name: "A celebrity's post",
        path: "/examples/celebrity.toml",
        about: "One item takes most of the traffic. The Load tab shows it throttle, and the fix.",
    },
    Example {
        name: "Orders by status",
        path: "/examples/status-index.toml",
        about: "An index with one hot key holds back its table. See it on the Load tab.",
    },
    Example {
        name: "Readings by day",
        path: "/examples/time-series.toml",
        about: "A date key whose heat moves at midnight. See it on the Load tab.",
    },
];

/// A first visit goes straight to a working example.
#[component]
pub fn Front() -> impl IntoView {
    if library::visits().is_empty() {
        Opener::current().example(EXAMPLES[0].name, EXAMPLES[0].path);
    }
    Start()
}

#[component]
pub fn Start() -> impl IntoView {
    document().set_title("Keywright");
    let opener = Opener::current();
    let example = move |Example { name, path, about }| {
        view! {
            <button class="card" on:click=move |_| opener.example(name, path)>
                <strong>{name}</strong><span class="muted">{about}</span>
            </button>
        }
    };
    let visits = library::visits();
    view! {
        <main class="start">
            <header>
                <img src="/icon.svg" alt="" width="36" height="36" />
                <div><h1>"Keywright"</h1><p class="muted">"Design a DynamoDB table and run its access patterns."</p></div>
                <span class="spacer"></span>
                <ThemeButton />
                <ImportButton />
            </header>
            <h2 class="caption">"Start a workspace"</h2>
            <div class="tiles">
                <button class="card blank" on:click=move |_| opener.design("a blank design", blank_design())>
                    <strong>"Blank"</strong><span class="muted">"One empty table."</span>
                </button>
                {EXAMPLES.map(example)}
            </div>
            <p class="muted">"Or drop a design file or a NoSQL Workbench model anywhere."</p>
            {(!visits.is_empty()).then(|| view! {
                <h2 class="caption">"Opened in this browser"</h2>
                <ul class="card visits">{visits.into_iter().map(visit).collect_view()}</ul>
            })}
        </main>
    }
}

fn visit(Visit { token, name, can_edit, at }: Visit) -> impl IntoView {
    let date = js_sys::Date::new(&at.into());
    let when =
        format!("{}, {:02}:{:02}", date.to_date_string(), date.get_hours(), date.get_minutes());
    view! {
        <li>
            <a href=format!("/w/{token}")>
                <strong>{name}</strong>
                {(!can_edit).then(|| view! { <span class="badge">"View only"</span> })}
                <span class="spacer"></span>
                <span class="muted">{when}</span>
            </a>
        </li>
    }
}
