//! The built-in prices, or a file of the user's own that this browser remembers.

use keywright_engine::exchange::text;
use keywright_engine::load::Prices;
use leptos::{ev, html, prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement};

use crate::controls::{Menu, MenuItem, sentence};
use crate::download;
use crate::library::storage;
use crate::workspace::Workspace;

const KEY: &str = "keywright.prices";
const MOST_BYTES: f64 = 65_536.0;

#[derive(Clone, Copy)]
pub struct PriceSource {
    pub prices: RwSignal<Prices>,
    /// Why the last file was not taken.
    refusal: RwSignal<Option<String>>,
}

impl PriceSource {
    pub fn restore() -> Self {
        let source =
            Self { prices: RwSignal::new(Prices::default()), refusal: RwSignal::new(None) };
        if let Some(json) = storage().and_then(|storage| storage.get_item(KEY).ok()?) {
            source.refusal.set(source.adopt(&json).err());
        }
        source
    }

    fn adopt(self, json: &str) -> Result<(), String> {
        self.prices.try_set(Prices::read(json).map_err(|error| error.message)?);
        // Without storage, the prices last as long as the tab is open.
        let _ = storage().map(|storage| storage.set_item(KEY, json));
        Ok(())
    }

    fn forget(self) {
        self.prices.set(Prices::default());
        self.refusal.set(None);
        let _ = storage().map(|storage| storage.remove_item(KEY));
    }
}

#[component]
pub fn PriceList(source: PriceSource) -> impl IntoView {
    let (workspace, picker) = (Workspace::current(), NodeRef::<html::Input>::new());
    let label = Memo::new(move |_| {
        let prices = source.prices.get();
        let whose = if prices == Prices::default() { "Prices" } else { "Your prices" };
        format!("{whose}: {}, {}", prices.region, prices.date)
    });
    let take = move |event: ev::Event| {
        let input = event_target::<HtmlInputElement>(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        input.set_value("");
        spawn_local(async move {
            let refusal = read(&file).await.and_then(|json| source.adopt(&json)).err();
            source
                .refusal
                .try_set(refusal.map(|why| format!("`{}` was not used: {why}", file.name())));
        });
    };
    let pick = move |()| {
        if let Some(picker) = picker.get_untracked() {
            picker.click();
        }
    };
    let save = move |()| {
        if download::text("prices.json", Prices::FILE).is_err() {
            workspace.announce("The browser refused the download.");
        }
    };
    view! {
        <Menu label>
            <MenuItem label="Download the built-in prices" detail="A JSON file to start from" on_press=save />
            <MenuItem label="Use my own prices" detail="Any part of that file. It stays in this browser." on_press=pick />
            <MenuItem label="Use the built-in prices" on_press=move |()| source.forget() />
        </Menu>
        <input class="cost-picker" type="file" accept=".json,application/json" hidden node_ref=picker on:change=take />
        {move || source.refusal.get().map(|why| view! { <p class="callout bad" role="alert">{sentence(&why)}</p> })}
    }
}

async fn read(file: &File) -> Result<String, String> {
    if file.size() > MOST_BYTES {
        return Err("it is too large to be a list of prices".into());
    }
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| "it cannot be read")?;
    let bytes = js_sys::Uint8Array::new(&buffer).to_vec();
    text::decode(&bytes).map_err(|(error, _)| error.message)
}
