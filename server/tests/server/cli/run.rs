//! `keywright run`.

use insta::assert_snapshot;
use serde_json::json;

use super::{Folder, LIBRARY};

/// Each command with what it prints.
fn transcript(design: &str, commands: &[&[&str]]) -> String {
    let folder = Folder::new().with("library.toml", design);
    let run = |arguments: &&[&str]| {
        let ran = folder.run(&[&["run", "library.toml"], *arguments].concat());
        format!("$ {}\n{ran}\n", arguments.join(" "))
    };
    let transcript = commands.iter().map(run).collect();
    assert_eq!(folder.read("library.toml"), design);
    transcript
}

#[test]
fn reads() {
    let design =
        format!("{LIBRARY}[pattern.shelf]\nintent = \"SELECT * FROM Loan WHERE shelf = :n\"\n");
    let commands: &[&[&str]] =
        &[&["loans"], &["loans", "member=bob"], &["loans", "member=eve"], &["shelf", "n=4"]];
    assert_snapshot!(transcript(&design, commands));
}

#[test]
fn writes() {
    assert_snapshot!(transcript(LIBRARY, &[&["borrow"], &["borrow", "book=b1"]]));
}

#[test]
fn statements() {
    let statements = [
        "SELECT SK, due FROM Library.ByTitle WHERE title = 'Emma' AND due > '2026-03-15'",
        "UPDATE Library SET due = '2027-01-01' WHERE PK = 'MEMBER#bob' AND SK = 'LOAN#b1'",
        "SELECT * FROM Libary",
        "SELECT * FORM Library",
    ];
    let commands = statements.map(|statement| ["--statement", statement]);
    assert_snapshot!(transcript(LIBRARY, &commands.each_ref().map(|command| &command[..])));
}

#[test]
fn mistakes() {
    let design = format!("{LIBRARY}[pattern.broken]\nintent = \"SELECT * FROM Lone\"\n");
    let design = design.replace("example = { member = \"ann\" }", "");
    let commands: &[&[&str]] = &[
        &["lones"],
        &["loans"],
        &["loans", "membr=ann"],
        &["loans", "ann"],
        &["borrow", "shelf=top"],
        &["broken"],
    ];
    assert_snapshot!(transcript(&design, commands));
}

#[test]
fn an_answer_from_flawed_data_says_so() {
    assert_snapshot!(transcript(&LIBRARY.replace("\"b2\"", "\"b1\""), &[&["loans"]]));
}

#[test]
fn json_follows_dynamodb() {
    let run = |arguments: &[&str]| {
        let ran = Folder::new().pipe(LIBRARY, &[&["run", "-", "--json"], arguments].concat());
        (ran.status, ran.json())
    };
    let (status, read) = run(&["--statement", "SELECT SK FROM Library WHERE shelf = 4"]);
    assert_eq!((status, &read["Items"]), (0, &json!([{ "SK": { "S": "LOAN#b2" } }])));
    assert_eq!([&read["Count"], &read["ScannedCount"]], [1, 3]);
    assert_eq!(read["ConsumedCapacity"]["CapacityUnits"], 0.5);

    let (status, refused) = run(&["borrow", "book=b1"]);
    assert_eq!((status, &refused["Requests"][0]["operation"]), (1, &json!("PutItem")));
    assert_eq!(refused["Error"]["Code"], "ConditionalCheckFailedException");

    let (status, unknown) = run(&["loan"]);
    assert_eq!((status, &unknown["Diagnostics"][0]["hint"]), (2, &json!("Did you mean `loans`?")));
}
