//! `keywright check` on designs with findings, and `keywright explain`.

use insta::assert_snapshot;

use super::Folder;

const INVOICES: &str = r#"format = 1

[table.Invoices]
partition_key = "PK"
sort_key = "SK"

[entity.Invoice]
identity = ["customerId", "number"]
records = [{ customerId = "c1", number = 7, issuedOn = "2026-03-31" }]

[entity.Invoice.fields]
customerId = "id"
number = { type = "int", max = 9999 }
issuedOn = "date"

[entity.Invoice.keys]
PK = "CUSTOMER#{customerId}"
SK = "INVOICE#{number}" # the number comes from the ledger

[pattern.invoice]
intent = "SELECT * FROM Invoice WHERE customerId = :customer AND number = :number"
# Asked on every page.
request = "SELECT * FROM Invoices WHERE PK = 'CUSTOMER#{customer}' AND begins_with(SK, 'INVOICE#{number}')"

[pattern.latest]
intent = "SELECT * FROM Invoice WHERE customerId = :customer ORDER BY number DESC LIMIT 1"
request = "SELECT * FROM Invoices WHERE PK = 'CUSTOMER#{customer}' ORDER BY SK DESC"

[pattern.everything]
request = "SELECT * FROM Invoices"
"#;

fn folder() -> Folder {
    Folder::new().with("invoices.toml", INVOICES)
}

#[test]
fn findings_read_like_a_compiler_s() {
    assert_snapshot!(folder().run(&["check", "invoices.toml"]));
}

#[test]
fn json_holds_verdicts_and_counterexamples_as_on_the_wire() {
    let json = folder().run(&["check", "invoices.toml", "--json"]).json();
    assert_eq!(json["patterns"]["latest"]["verdict"], "refuted");
    assert_eq!(json["patterns"]["everything"]["verdict"], "unchecked");
    assert_snapshot!(format!("{:#}", json["findings"][0]));
}

#[test]
fn fix_keeps_stored_keys_unless_told_otherwise() {
    let folder = folder();
    let cautious = folder.run(&["check", "invoices.toml", "--fix"]);
    assert_eq!(cautious.status, 1);
    let fixed = INVOICES.replace("begins_with(SK, 'INVOICE#{number}')", "SK = 'INVOICE#{number}'");
    assert_eq!(folder.read("invoices.toml"), fixed);

    let bold = folder.run(&["check", "invoices.toml", "--fix", "--rekey"]);
    assert_snapshot!(format!("{}\n{}", bold.stdout, folder.read("invoices.toml")));
    assert_eq!(bold.status, 0);
}

#[test]
fn fix_keeps_windows_line_endings_and_refuses_standard_input() {
    let folder = Folder::new().with("invoices.toml", INVOICES.replace('\n', "\r\n"));
    folder.run(&["check", "invoices.toml", "--fix"]);
    let fixed = folder.read("invoices.toml");
    assert!(
        !fixed.contains("begins_with") && fixed.matches("\r\n").count() == INVOICES.lines().count()
    );
    assert_eq!(folder.pipe(INVOICES, &["check", "-", "--fix"]).status, 2);
}

#[test]
fn warnings_fail_only_when_denied_and_not_once_accepted() {
    let folder = folder();
    folder.run(&["check", "invoices.toml", "--fix", "--rekey"]);
    let text = folder.read("invoices.toml");
    let accepted = format!("{text}allow = [\"scan\"]\n");
    let status = |text: &str, option| folder.pipe(text, &["check", "-", option]).status;
    assert_eq!(
        [
            status(&text, "--json"),
            status(&text, "--deny-warnings"),
            status(&accepted, "--deny-warnings")
        ],
        [0, 1, 0]
    );
    let json = folder.pipe(&accepted, &["check", "-", "--json"]).json();
    assert_eq!(
        (&json["findings"], &json["accepted"][0]["rule"]),
        (&serde_json::json!([]), &"scan".into())
    );
}

#[test]
fn github_actions_get_annotations() {
    let folder =
        Folder::new().with("a,b.toml", format!("{INVOICES}\"100%\\n::stop-commands::x\" = 1\n"));
    let output =
        folder.command(&["check", "a,b.toml"]).env("GITHUB_ACTIONS", "true").output().unwrap();
    assert_snapshot!(String::from_utf8(output.stdout).unwrap());
}

#[test]
fn explain_gives_a_rule_or_the_nearest_name() {
    let folder = Folder::new();
    assert_snapshot!(format!(
        "{}{}",
        folder.run(&["explain", "wrong-order"]),
        folder.run(&["explain", "wrong-ordre"])
    ));
    assert!(folder.run(&["explain"]).stdout.starts_with("key-collision"));
}
