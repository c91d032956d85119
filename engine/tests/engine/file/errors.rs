//! What people are told about a file that is not a design.

use insta::assert_snapshot;
use keywright_engine::design::file::read;

fn explain(text: &str) -> String {
    let error = read(text).map(|_| ()).expect_err(text);
    let shown: String = text.chars().take(60).collect();
    let hint = error.hint.as_deref().map_or(String::new(), |hint| format!("\n  hint: {hint}"));
    let at: String = text[error.span.clone()].chars().take(20).collect();
    format!("{shown:?}\n  {error}\n  at: {at:?}{hint}\n\n")
}

#[test]
fn messages() {
    let deep = |open: &str, close: &str, levels| {
        format!("format = 1\na = {}1{}", open.repeat(levels), close.repeat(levels))
    };
    let texts = [
        "",
        "# Only a comment.\n",
        "{\n  \"ModelName\": \"Shop\"\n}",
        "[\n  { \"PK\": 1 }\n]",
        "[package]\nname = \"x\"",
        "format = 2\nentity = 5",
        "format = \"1\"",
        "format = 1\rname = \"A\"",
        "\u{feff}format = 1\r\nname = \"é\" oops\r\n",
        "format = 1\nname = \"Shop",
        "format = 1\nname = Shop",
        "format = 1\n[table.A\n",
        "format = 1\n[table.A]\n[table.A]",
        "format = 1\n[entity.A]\nrecords = [{ a = 1, a = 2 }]",
        "format = 1\n[entity.A]\nrecords = [\n  { a = 1 },",
        "format = 1\n[entity.A]\nrecords = [1]",
        "format = 1\n[entity.A.records]",
        "format = 1\n[entity.A]\nfields = [\"id\"]",
        "format = 1\n[[entity]]",
        "format = 1\n[table]\npartition_key = \"PK\"",
        "format = 1\n[entity.\"\"]",
        "format = 1\na = nan",
        "format = 1\na = 1e200",
        "format = 1\na = 1.23456789012345678901234567890123456789",
        "format = 1\na = 2026-13-01",
        &deep("[", "]", 81),
        &deep("[", "]", 100_000),
        &deep("{a=", "}", 100_000),
        &format!("format = 1\n{}a = 1", "a.".repeat(100_000)),
    ];
    assert_snapshot!(texts.map(explain).concat());
}
