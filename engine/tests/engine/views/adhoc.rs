//! The Query and Scan form.

use itertools::Itertools;
use keywright_engine::design::{Edit, Ids};
use keywright_engine::dynamo::{Response, syntax::Comparator};
use keywright_engine::plan::Planner;
use keywright_engine::workbench::adhoc::{Form, KeyInput, Operator};
use keywright_engine::workbench::grid::Listing;

use super::{access, edited, forum};

const EQUALS: Operator = Operator::Compare(Comparator::Eq);

/// `a..b` gives both bounds.
fn form(keys: &[(&str, Operator, &str)]) -> Form {
    let keys = keys.iter().map(|&(name, operator, text)| {
        let (value, upper) = text.split_once("..").unwrap_or((text, ""));
        (name.into(), KeyInput { operator, value: value.into(), upper: upper.into() })
    });
    Form { keys: keys.collect(), ..Form::default() }
}

fn outcome(name: &str, form: &Form) -> String {
    let sample = forum();
    let access = sample.schema().access(access(&sample, name)).unwrap();
    let response = match form.run(sample.database(), access, 1) {
        Ok(response) => response,
        Err(fault) => return fault.to_string(),
    };
    let part = form.to_pattern(sample.schema(), access).unwrap();
    let kept = edited(&sample, &[Edit::add(Ids::new(1).next_id(), part.clone())]);
    assert_eq!(kept.diagnostics().collect_vec(), []);
    let pattern = &kept.schema().patterns[0];
    let plan = Planner::new(kept.schema()).plan(pattern).unwrap();
    assert_eq!(
        plan.run(kept.database(), &pattern.example).unwrap().response,
        Response { last_key: None, ..response.clone() }
    );
    format!(
        "{} of {} read, {} RCU\n  {}",
        response.items.iter().filter_map(|item| item.get("SK")).join(" "),
        response.scanned,
        response.capacity.total(),
        part.properties().map(|(name, data)| format!("{name} = {data}")).join("\n  ")
    )
}

#[test]
fn a_form_is_answered_and_kept_or_refused() {
    let user = ("PK", EQUALS, "U#u1");
    let open = ("state", EQUALS, "open");
    let filtered = |filter: &str| Form { filter: filter.into(), ..form(&[user]) };
    let cases = [
        ("Forum", form(&[user])),
        ("Forum", Form { consistent: true, ..form(&[user, ("SK", EQUALS, "PROFILE")]) }),
        (
            "Forum",
            Form {
                descending: true,
                limit: "1".into(),
                ..form(&[user, ("SK", Operator::BeginsWith, "P#")])
            },
        ),
        ("Forum", form(&[user, ("SK", Operator::Between, "P#p1..P#p2")])),
        ("Forum", filtered("body = '{b}' OR votes > 11")),
        ("Open", Form { descending: true, ..form(&[open]) }),
        ("Open", form(&[open, ("votes", EQUALS, "9"), ("Tag", Operator::BeginsWith, "T#p")])),
        ("Open", Form { scan: true, filter: "votes = 9".into(), ..form(&[open]) }),
        ("Forum", form(&[])),
        ("Forum", form(&[user, ("SK", Operator::Between, "a")])),
        ("Forum", form(&[user, ("SK", Operator::Between, "b..a")])),
        ("Forum", filtered("SK = 'PROFILE'")),
        ("Forum", filtered("votes >")),
        ("Forum", Form { limit: "ten".into(), ..form(&[user]) }),
        ("Open", Form { consistent: true, ..form(&[open]) }),
        ("Open", form(&[open, ("votes", EQUALS, "nine")])),
        ("Open", form(&[open, ("Tag", EQUALS, "T#p1")])),
    ];
    insta::assert_snapshot!(cases.iter().map(|(name, form)| outcome(name, form)).join("\n"));
}

#[test]
fn later_pages_follow_on() {
    let sample = forum();
    let access = sample.schema().access(access(&sample, "Forum")).unwrap();
    let scan = Form { scan: true, limit: "2".into(), ..Form::default() };
    let read = |pages| {
        scan.run(sample.database(), access, pages).map(|it| (it.scanned, it.last_key.is_some()))
    };
    assert_eq!([1, 2, 9].map(read), [Ok((2, true)), Ok((4, true)), Ok((5, false))]);
}

#[test]
fn suggestions_come_from_the_items_selected_so_far() {
    let sample = forum();
    let suggested = |name, form: &Form, attribute: &str, typed| {
        let listing = Listing::new(&sample, access(&sample, name), None);
        let attribute = sample.schema().tables[0].key_attribute(attribute).unwrap();
        form.suggestions(&listing, attribute, typed).join(" ")
    };
    let user = form(&[("PK", EQUALS, "U#u1")]);
    assert_eq!(suggested("Forum", &form(&[]), "PK", ""), "U#u1 U#u2");
    assert_eq!(suggested("Forum", &user, "SK", ""), "P# PROFILE P#p1 P#p2");
    assert_eq!(suggested("Forum", &user, "SK", "PR"), "PROFILE");
    assert_eq!(suggested("Open", &form(&[("state", EQUALS, "open")]), "votes", ""), "9 10");
    assert_eq!(suggested("Open", &form(&[]), "votes", ""), "");
}
