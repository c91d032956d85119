//! Opening something as a new workspace: an example, a copy or a file. The open one is never touched.

use gloo_net::http::Request;
use keywright_engine::design::Design;
use keywright_engine::design::file::{self, ReadError};
use keywright_engine::exchange::{self, Imported, Note, text};
use leptos::task::spawn_local;
use leptos::{ev, html, prelude::*};
use leptos_router::{NavigateOptions, hooks::use_navigate};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement};

use crate::connection;
use crate::controls::{Icon, IconButton, sentence};

#[derive(Clone, Copy)]
pub struct Opener {
    report: RwSignal<Option<Report>>,
    go: Callback<String>,
}

#[derive(Clone)]
enum Report {
    Opening(String),
    Failed { name: String, cause: String },
    Notes { name: String, notes: Vec<Note> },
}

impl Opener {
    pub fn provide() -> Self {
        let navigate = use_navigate();
        // The front page only passes people on, so going back should skip it.
        let replace = || location().pathname().is_ok_and(|path| path == "/");
        let go = move |token| {
            navigate(
                &format!("/w/{token}"),
                NavigateOptions { replace: replace(), ..Default::default() },
            )
        };
        let opener = Self { report: RwSignal::new(None), go: Callback::new(go) };
        provide_context(opener);
        opener
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn design(self, name: &str, design: Design) {
        self.open(name.into(), async move { Ok((file::write(&design), Vec::new())) });
    }

    pub fn example(self, name: &str, path: &'static str) {
        self.open(name.into(), async move {
            let text = async { Request::get(path).send().await?.text().await }.await;
            Ok((text.map_err(|_| "the server cannot be reached")?, Vec::new()))
        });
    }

    fn file(self, file: File) {
        self.open(file.name(), async move {
            if file.size() > text::MAX_BYTES as f64 {
                return Err(format!("it is over {} MiB", text::MAX_BYTES >> 20));
            }
            let buffer = JsFuture::from(file.array_buffer())
                .await
                .map_err(|_| "it is not a file that can be read")?;
            let text = text::decode(&js_sys::Uint8Array::new(&buffer).to_vec())
                .map_err(|(error, _)| cause(error))?;
            let Imported { design, notes } = exchange::import(&text).map_err(cause)?;
            Ok((file::write(&design), notes))
        });
    }

    fn open(
        self,
        name: String,
        read: impl Future<Output = Result<(String, Vec<Note>), String>> + 'static,
    ) {
        if matches!(*self.report.read_untracked(), Some(Report::Opening(_))) {
            return;
        }
        self.report.set(Some(Report::Opening(name.clone())));
        let create = async move {
            let (text, notes) = read.await?;
            self.go.run(connection::create(&text).await?.token);
            Ok(notes)
        };
        spawn_local(async move {
            self.report.set(match create.await {
                Ok(notes) => (!notes.is_empty()).then_some(Report::Notes { name, notes }),
                Err(cause) => Some(Report::Failed { name, cause }),
            });
        });
    }
}

fn cause(error: ReadError) -> String {
    format!("{error}. {}", error.hint.as_deref().unwrap_or_default()).trim_end().into()
}

#[component]
pub fn ImportButton() -> impl IntoView {
    let (opener, picker) = (Opener::current(), NodeRef::<html::Input>::new());
    let picked = move |event: ev::Event| {
        let input = event_target::<HtmlInputElement>(&event);
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            opener.file(file);
        }
        // So that picking the same file again, once mended, counts as a change.
        input.set_value("");
    };
    view! {
        <button class="button" title="Open a design file or a NoSQL Workbench model as a new workspace"
            on:click=move |_| _ = picker.get_untracked().map(|picker| picker.click())>"Import"</button>
        <input type="file" hidden node_ref=picker on:change=picked />
    }
}

/// Takes a file dropped anywhere on the page.
#[component]
pub fn DropZone() -> impl IntoView {
    let opener = Opener::current();
    let is_over = RwSignal::new(false);
    let has_files = |event: &ev::DragEvent| {
        event.data_transfer().is_some_and(|it| it.types().includes(&"Files".into(), 0))
    };
    let over = window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
            is_over.set(true);
        }
    });
    let left = window_event_listener(ev::dragleave, move |_| is_over.set(false));
    let dropped = window_event_listener(ev::drop, move |event| {
        is_over.set(false);
        if let Some(file) = event.data_transfer().and_then(|transfer| transfer.files()?.get(0)) {
            event.prevent_default();
            opener.file(file);
        }
    });
    on_cleanup(|| [over, left, dropped].into_iter().for_each(WindowListenerHandle::remove));
    view! { <div class="drop-zone" hidden=move || !is_over.get()>"Drop to open as a new workspace"</div> }
}

/// How the last opening went.
#[component]
pub fn OpeningReport() -> impl IntoView {
    let report = Opener::current().report;
    let card = move |role: &'static str, title: String, body: AnyView| {
        view! {
            <section class="toast report" role=role>
                <header><h2>{title}</h2><IconButton icon=Icon::Close label="Dismiss" on_press=move |()| report.set(None) /></header>
                {body}
            </section>
        }
        .into_any()
    };
    let note = |Note { kind, message }| view! { <li><span class="badge">{kind.to_string()}</span>{sentence(&message)}</li> };
    move || {
        Some(match report.get()? {
            Report::Opening(name) => {
                view! { <p class="toast" role="status">"Opening " {name} "…"</p> }.into_any()
            }
            Report::Failed { name, cause } => {
                card("alert", format!("Could not open {name}"), sentence(&cause))
            }
            Report::Notes { name, notes } => {
                let list = view! { <ul tabindex="0" aria-label="Notes">{notes.into_iter().map(note).collect_view()}</ul> };
                card("status", format!("Imported {name}"), list.into_any())
            }
        })
    }
}
