//! `keywright check`.

use insta::assert_snapshot;

use super::{Folder, LIBRARY};

fn flawed() -> String {
    (LIBRARY.replace("stream =", "straem ="))
        .replace("{book}", "{book}#{shelv}")
        .replace("member = :member", "membr = :member")
}

#[test]
fn a_sound_design() {
    assert_snapshot!(Folder::new().pipe(LIBRARY, &["check", "-"]));
}

#[test]
fn mistakes_are_located_and_the_nearest_name_is_offered() {
    assert_snapshot!(Folder::new().pipe(&flawed(), &["check", "-"]));
}

#[test]
fn a_duplicate_key_and_an_oversized_item() {
    let text = (LIBRARY.replace("\"b2\"", "\"b1\""))
        .replace(
            "\"bob\", book = \"b1\"",
            &format!("\"bob\", note = \"{}\", book = \"b1\"", "x".repeat(401 << 10)),
        )
        .replace("due = \"date\"", "due = \"date\"\nnote = { type = \"text\", optional = true }");
    assert_snapshot!(Folder::new().pipe(&text, &["check", "-"]));
}

#[test]
fn a_file_saved_on_windows_gets_the_same_report() {
    let folder = Folder::new();
    let windows = format!("\u{feff}{}", flawed().replace('\n', "\r\n"));
    for arguments in [&["check", "-"][..], &["check", "-", "--json"]] {
        let [unix, windows] = [&flawed(), &windows].map(|text| folder.pipe(text, arguments));
        assert_eq!(unix.to_string(), windows.to_string());
    }
}

#[test]
fn unreadable_files_do_not_stop_the_rest() {
    let folder = (Folder::new().with("cut.toml", &LIBRARY[..50]))
        .with("latin.toml", b"name = \"Caf\xe9\"")
        .with("model.json", "{\"ModelName\": \"Library\"}")
        .with("empty.toml", "");
    let files = ["check", "cut.toml", "latin.toml", "model.json", "empty.toml", "library.toml"];
    assert_snapshot!(folder.run(&files));
    let missing = folder.run(&["check", "missing.toml"]);
    assert!(missing.status == 2 && missing.stderr.contains("cannot read missing.toml"));
}

#[test]
fn what_pasting_leaves_behind_is_named() {
    let pasted = [
        "```toml\nformat = 1\n```\n",
        "format =\u{a0}1\n",
        "format\u{a0}= 1\n",
        "name = “Library”\n",
    ];
    let reports = pasted.map(|text| Folder::new().pipe(text, &["check", "-"]).stderr);
    assert_snapshot!(reports.concat());
}

#[test]
fn json_is_one_object_for_all_files() {
    let folder = Folder::new().with("flawed.toml", flawed()).with("empty.toml", "");
    let ran = folder.run(&["check", "flawed.toml", "empty.toml", "library.toml", "--json"]);
    assert_eq!(ran.json()["errors"], 4);
    assert_snapshot!(ran);
}

#[test]
fn a_design_cannot_command_the_terminal() {
    let text = format!("{LIBRARY}\"\\u001b[2J\" = 1\n");
    let folder = Folder::new().with("odd.toml", text);
    let mut command = folder.command(&["check", "odd.toml"]);
    let output = command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    let shown = String::from_utf8(output.stderr).unwrap();
    assert!(shown.contains("\\u{1b}[2J") && !shown.contains("\u{1b}[2J"), "{shown}");
}
