//! Keywright's browser interface.

pub mod address;
pub mod centre;
pub mod connection;
pub mod controls;
pub mod counted;
pub mod diagram;
pub mod focus;
pub mod inspector;
pub mod items;
pub mod keys_chart;
pub mod query;
pub mod workspace;

use leptos::prelude::*;
use leptos_router::components::{Route, Router, Routes};
use leptos_router::{hooks::use_params_map, path};

fn main() {
    console_error_panic_hook::set_once();
    mount_to_body(|| {
        view! {
            <Router>
                <Routes fallback=|| view! { <h1>"Keywright"</h1> }>
                    <Route path=path!("/w/:token") view=Workbench />
                </Routes>
            </Router>
        }
    });
}

#[component]
fn Workbench() -> impl IntoView {
    let token = use_params_map().get_untracked().get("token").unwrap_or_default();
    workspace::Workspace::provide(connection::Connection::open(token));
    view! {
        <div class="workbench">
            <div class="columns">
                <nav class="outline"></nav>
                <main class="centre"><centre::Centre /></main>
                <aside class="inspector"></aside>
            </div>
        </div>
    }
}
