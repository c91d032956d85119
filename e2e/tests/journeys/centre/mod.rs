//! The centre of the Design view: items, the key chart, the diagram and ad hoc queries.

mod items;
mod keys;
mod marks;

use std::time::{Duration, Instant};

use keywright_e2e::{Browser, Links, Locator, Result, Server, Tab, create_workspace, serve};

const LIBRARY: &str = include_str!("library.toml");
const TABLE_KEYS: [&str; 6] = ["L#l1", "L#l2", "PROFILE", "L#l3", "L#l4", "PROFILE"];
const SORT_KEYS: &str = ".grid-sort .grid-key";

/// One person with one design open.
struct Visit {
    tab: Tab,
    browser: Browser,
    links: Links,
    _server: Server,
}

impl Visit {
    async fn to(design: &str) -> Result<Self> {
        let (server, browser) = (serve()?, Browser::launch().await?);
        let links = create_workspace(&server, design)?;
        Ok(Self { tab: browser.open(&links.edit).await?, browser, links, _server: server })
    }

    /// Within the centre.
    fn find(&self, selector: &str) -> Locator {
        self.tab.locator(".centre").locator(selector)
    }

    fn input(&self, label: &str) -> Locator {
        self.tab.locator(".centre").get_by_label(label, true)
    }

    fn cell(&self, sort_key: &str, name: &str) -> Locator {
        self.find(&format!(".grid-line:has(.grid-sort [title='{sort_key}']) [data-name={name}]"))
            .first()
    }

    async fn click(&self, button: &str) -> Result {
        Ok(self.find(&format!("role=button[name='{button}']")).first().click(None).await?)
    }

    async fn press(&self, keys: &[&str]) -> Result {
        for key in keys {
            self.tab.keyboard().press(key, None).await?;
        }
        Ok(())
    }

    /// Waits until the elements that match have these texts, in this order.
    async fn sees(&self, selector: &str, expected: &[&str]) -> Result {
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            let texts = self.find(selector).all_text_contents().await?;
            if texts.iter().map(|text| text.trim()).eq(expected.iter().copied()) {
                return Ok(());
            } else if Instant::now() > deadline {
                return Err(format!("{selector} reads {texts:?}, not {expected:?}").into());
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
}
