//! The built binary serves an app that starts.

use keywright_e2e::{Browser, Result, expect, serve};

#[tokio::test(flavor = "multi_thread")]
async fn the_app_starts_without_errors() -> Result {
    let server = serve()?;
    let browser = Browser::launch().await?;
    let tab = browser.open(&server.url("/")).await?;
    expect(tab.locator("body > :not(noscript)").first()).to_be_visible().await?;
    tab.screenshots("start").await?;
    browser.finish().await
}
