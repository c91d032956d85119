//! Creating, reading and replacing a design over HTTP.

use insta::assert_snapshot;

use crate::support::{SHOP, TestApp};

const BROKEN: &str = "format = 1\n[table.Shop]\npartition_key = PK\n";

#[test]
fn a_design_comes_back_byte_for_byte_through_either_link() {
    let app = TestApp::start();
    let links = app.create(SHOP);
    assert_eq!(app.design(&links.edit).body, SHOP);
    assert_eq!(app.design(&links.view).body, SHOP);
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let app = TestApp::start();
    let marked = format!("\u{feff}{}", SHOP.replace('\n', "\r\n"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.as_bytes(), &utf16] {
        let reply = app.post(bytes).json();
        let token = reply["view_url"].as_str().unwrap().rsplit('/').next().unwrap();
        assert_eq!(app.design(token).body, SHOP);
    }
}

#[test]
fn if_match_refuses_a_replacement_based_on_an_old_version() {
    let app = TestApp::start();
    let token = app.create(SHOP).edit;
    let old = app.design(&token);
    let condition = [("if-match", old.header("etag"))];
    let first = format!("# First\n{SHOP}");

    let replaced = app.put(&token, &condition, &first);
    assert_eq!(replaced.status, 204);
    app.put(&token, &condition, SHOP).assert_error(412, "stale");
    let new = app.design(&token);
    assert_eq!((&new.body, new.header("etag")), (&first, replaced.header("etag")));

    assert_eq!(app.put(&token, &[("if-match", "*")], SHOP).status, 204);
    assert_eq!(app.design(&token).body, SHOP);
}

#[test]
fn an_unchanged_design_keeps_its_etag() {
    let app = TestApp::start();
    let token = app.create(SHOP).edit;
    let before = app.design(&token);
    assert_eq!(app.put(&token, &[], SHOP).header("etag"), before.header("etag"));
    let condition = [("if-none-match", before.header("etag"))];
    let again = app.request("GET", &format!("/api/workspaces/{token}/design"), &condition, "");
    assert_eq!(again.status, 304);
}

#[test]
fn a_broken_file_is_located_and_changes_nothing() {
    let app = TestApp::start();
    let token = app.create(SHOP).edit;
    let (created, replaced) = (app.post(BROKEN), app.put(&token, &[], BROKEN));
    created.assert_error(400, "bad-design");
    assert_eq!(created.body, replaced.body);
    assert_eq!(app.design(&token).body, SHOP);
    let replies = [created, app.post(""), app.post(b"format = 1\nname = \"Caf\xe9\"\n")];
    assert_snapshot!(replies.map(|reply| reply.body).join("\n"));
}

#[test]
fn a_view_token_neither_edits_nor_reveals_the_edit_token() {
    let app = TestApp::start();
    let links = app.create(SHOP);
    app.put(&links.view, &[], "format = 1\n").assert_error(403, "view-only");
    assert_eq!(app.design(&links.edit).body, SHOP);

    let told = |token| app.get(&format!("/api/workspaces/{token}"));
    assert_eq!(told(&links.edit).json()["edit_url"], app.server.url(&format!("/w/{}", links.edit)));
    assert_eq!(told(&links.view).json()["view_url"], app.server.url(&format!("/w/{}", links.view)));
    assert!(!told(&links.view).body.contains(&links.edit));
}

#[test]
fn a_wrong_link_is_not_found() {
    let app = TestApp::start();
    let token = app.create(SHOP).edit;
    for wrong in [&"0".repeat(32), &token[..31], "%ff"] {
        for route in ["", "/design", "/socket"] {
            app.get(&format!("/api/workspaces/{wrong}{route}")).assert_error(404, "not-found");
        }
        app.put(wrong, &[], SHOP).assert_error(404, "not-found");
    }
}

#[test]
fn every_other_refusal_has_the_same_shape() {
    let app = TestApp::start();
    let token = app.create(SHOP).edit;
    app.get("/api/workspaces").assert_error(405, "method");
    app.get("/api/nothing").assert_error(404, "not-found");
    app.get("/nothing.js").assert_error(404, "not-found");
    app.request("POST", "/", &[], "").assert_error(405, "method");
    app.get(&format!("/api/workspaces/{token}/socket")).assert_error(400, "bad-request");
}

#[cfg(feature = "web")]
#[test]
fn pages_get_the_shell_and_its_assets_are_cached_for_good() {
    let app = TestApp::start();
    let shell = app.get("/w/any.thing");
    assert_eq!((shell.status, shell.header("cache-control")), (200, "no-cache"));
    assert_eq!(app.request("GET", "/", &[("if-none-match", shell.header("etag"))], "").status, 304);
    let assets: Vec<_> = shell.body.split('"').filter(|url| url.starts_with("/assets/")).collect();
    assert!(assets.iter().any(|url| url.ends_with(".wasm")));
    for url in assets {
        assert!(app.get(url).header("cache-control").contains("immutable"), "{url}");
    }
}
