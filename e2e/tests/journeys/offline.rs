//! Edits made while the server is down are never lost.

use std::time::Duration;

use keywright_e2e::{Browser, Result, Server, Tab, create_workspace, expect, serve, serve_with};

/// Longer than the slowest retry, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(30);
const DESIGN: &str = "format = 1\nname = \"First\"\n\n[table.Notes]\npartition_key = \"PK\"\n";

const FILL_STORAGE: &str = "() => {
    for (let size = 1 << 20, key = 0; size > 0; ) {
        try { localStorage.setItem(key++, 'x'.repeat(size)); } catch { size >>= 1; }
    }
}";
const QUEUED: &str =
    "() => Object.keys(localStorage).filter(key => key.startsWith('keywright.queue.')).length";

#[tokio::test(flavor = "multi_thread")]
async fn edits_are_sent_when_the_server_is_back() -> Result {
    let (mut server, browser) = (serve()?, Browser::launch().await?);
    let links = create_workspace(&server, DESIGN)?;
    let (editor, viewer) = (browser.open(&links.edit).await?, browser.open(&links.view).await?);
    expect_name(&viewer, "First").await?;
    cut_off(&editor, &mut server).await?;
    rename(&editor, "Second").await?;

    server.restart()?;
    expect_name(&viewer, "Second").await?;
    expect_status(&editor, "Saved").await?;
    browser.finish().await
}

/// Teammates use plain HTTP, where browsers withhold some of their storage and locks.
#[tokio::test(flavor = "multi_thread")]
async fn a_closed_tab_hands_its_edits_to_the_next_even_over_plain_http() -> Result {
    let public_url = format!("http://{}", Browser::TEAM_HOST);
    let mut server = serve_with(&["--public-url", &public_url])?;
    let link = create_workspace(&server, DESIGN)?.edit;
    let link = link.replace(&public_url, &format!("{public_url}:{}", server.port()));
    let browser = Browser::launch().await?;
    let closed = browser.open(&link).await?;
    cut_off(&closed, &mut server).await?;
    // More than nine, so that the order of the keys is not the order of the edits.
    for count in 1..=12 {
        rename(&closed, &format!("Draft {count}")).await?;
    }
    closed.close().await?;

    server.restart()?;
    let reopened = closed.open_beside(&link).await?;
    expect_status(&reopened, "Saved").await?;
    assert_eq!(reopened.evaluate::<(), u32>(QUEUED, None).await?, 0);
    expect_name(&browser.open(&link).await?, "Draft 12").await?;
    browser.finish().await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_browser_with_no_room_says_so_and_still_sends() -> Result {
    let (mut server, browser) = (serve()?, Browser::launch().await?);
    let links = create_workspace(&server, DESIGN)?;
    let editor = browser.open(&links.edit).await?;
    cut_off(&editor, &mut server).await?;
    editor.evaluate_expression(FILL_STORAGE).await?;
    rename(&editor, "Second").await?;
    expect(editor.locator("body")).to_contain_text("cannot store your latest edits").await?;

    server.restart()?;
    expect_status(&editor, "Saved").await?;
    expect_name(&browser.open(&links.view).await?, "Second").await?;
    browser.finish().await
}

async fn cut_off(tab: &Tab, server: &mut Server) -> Result {
    expect_status(tab, "Saved").await?;
    server.kill()?;
    expect_status(tab, "Offline").await
}

async fn rename(tab: &Tab, name: &str) -> Result {
    let input = tab.get_by_label("Design name", true);
    input.fill(name, None).await?;
    Ok(input.press("Enter", None).await?)
}

async fn expect_name(tab: &Tab, name: &str) -> Result {
    Ok(expect(tab.get_by_label("Design name", true))
        .with_timeout(PATIENCE)
        .to_have_value(name)
        .await?)
}

async fn expect_status(tab: &Tab, status: &str) -> Result {
    Ok(expect(tab.locator(".save-status")).with_timeout(PATIENCE).to_have_text(status).await?)
}
