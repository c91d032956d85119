//! The Review tab.

use keywright_e2e::{Result, expect};
use playwright_rs::{EmulateMediaOptions, Media};

use super::{UNSERVED, Visit, with_wrong_request};

#[tokio::test(flavor = "multi_thread")]
async fn the_sheet_lists_each_pattern_and_prints_alone() -> Result {
    let visit = Visit::to(&format!("{}{UNSERVED}", with_wrong_request())).await?;
    visit.click("Review").await?;
    visit.sees(".review-chart tbody", "ORDER#{placedAt}#{orderId}").await?;
    for text in ["Query on Shop", "PK = 'CUSTOMER#{customer}'", "refuted", "0.5 RCU", "200/s"] {
        visit.sees(".review-patterns tr:has-text('in-period')", text).await?;
    }
    visit.counts(".review-findings li", 2).await?;
    visit.tab.screenshots("review").await?;

    visit.tab.emulate_media(EmulateMediaOptions::builder().media(Media::Print).build()).await?;
    expect(visit.find(".bar")).to_be_hidden().await?;
    expect(visit.find(".review-patterns")).to_be_visible().await?;
    visit.tab.emulate_media(EmulateMediaOptions::builder().media(Media::Screen).build()).await?;

    visit.find(".review-findings .jump").first().click(None).await?;
    visit.counts(".inspector [aria-label=missing-items]", 1).await?;
    visit.browser.finish().await
}
