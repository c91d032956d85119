//! Parsing and printing.

use itertools::Itertools;
use keywright_engine::dynamo::{syntax::*, *};
use proptest::prelude::*;

use super::fixtures::*;

#[test]
fn statements_print_as_they_are_written() {
    for text in [
        "SELECT * FROM Order WHERE at BETWEEN :from AND :to ORDER BY date(at) DESC, limit LIMIT 20",
        "SELECT from, value.order[0] FROM Customer, Order WHERE order = :order ORDER BY desc",
        "SELECT * FROM \"my-table\".\"GSI-1\" WHERE \"State#Date\" = 'it''s {x}' AND \"a\"\"b\" IS NOT MISSING",
        "INSERT INTO Order",
        "INSERT INTO Set SET set = :expected + 1",
        "UPSERT INTO Value VALUE {'pk': 'a', 'tags': <<'x'>>, 'list': [-1, true, NULL]} WHERE version = :v",
        "UPDATE Order SET value = value - (1 - -2), b = 2 REMOVE c, d SET e = 3 WHERE id = :id RETURNING MODIFIED NEW *",
        "DELETE FROM Order WHERE (a = 1 OR b = 2) AND NOT (c = 3 AND d IN (1, 2))",
    ] {
        assert_eq!(parse_statement(text).unwrap().to_string(), text);
    }
}

#[test]
fn other_spellings_mean_the_same() {
    for (text, usual) in [
        ("select *\r\n\tfrom \"T\" -- all of it\norder by a asc;", "SELECT * FROM T ORDER BY a"),
        (
            "DELETE FROM T WHERE a != +1.50e+1 AND b IN [?, ?]",
            "DELETE FROM T WHERE a <> 15 AND b IN (:1, :2)",
        ),
        (
            "DELETE FROM T WHERE a NOT IN (1) OR a NOT BETWEEN 1 AND 2",
            "DELETE FROM T WHERE NOT a IN (1) OR NOT a BETWEEN 1 AND 2",
        ),
        (
            "UPDATE T SET größe=a-1 SET b={'k':true}",
            "UPDATE T SET \"größe\" = a - 1, b = {'k': true}",
        ),
    ] {
        assert_eq!(parse_statement(text).unwrap().to_string(), usual);
    }
}

#[test]
fn spans_cover_what_was_written() {
    let text = " \"é\" = 'x' AND NOT pad(:n, -4) IN (a.b[0])";
    let spans =
        expr(text).walk().map(|part| text[part.span.clone()].to_owned()).skip(1).collect_vec();
    let expected = "\"é\" = 'x' | \"é\" | 'x' | NOT pad(:n, -4) IN (a.b[0]) | pad(:n, -4) IN (a.b[0]) | pad(:n, -4) | :n | -4 | a.b[0]";
    assert_eq!(spans.join(" | "), expected);
}

#[test]
fn errors_say_what_was_expected() {
    let texts = [
        "",
        "GET Order",
        "SELECT FROM Order",
        "SELECT * Order",
        "SELECT * FROM WHERE a = 1",
        "SELECT * FROM my-table",
        "SELECT * FROM T WHERE State#Date = 1",
        "SELECT * FROM T WHERE #a = 1",
        "SELECT * FROM T WHERE a = 'open",
        "SELECT * FROM T WHERE a = ‘open’",
        "SELECT * FROM T WHERE a = \"\"",
        "SELECT * FROM T WHERE `a` = 1",
        "SELECT * FROM T WHERE a == 1",
        "SELECT * FROM T WHERE a = 1 b = 2",
        "SELECT * FROM T WHERE a = 1.2.3",
        "SELECT * FROM T WHERE a LIKE 'x%'",
        "SELECT * FROM T WHERE a IS NULL",
        "SELECT * FROM T WHERE a IN ()",
        "SELECT * FROM T WHERE a BETWEEN 1, 2",
        "SELECT * FROM T WHERE f(a b)",
        "SELECT * FROM T LIMIT 0",
        "SELECT * FROM T; SELECT * FROM T",
        "INSERT INTO T VALUES (1)",
        "UPDATE T WHERE a = 1",
    ];
    let reports = texts.map(|text| {
        let SyntaxError { message, span } = parse_statement(text).unwrap_err();
        format!(
            "{}«{}»{}\n    {message}",
            &text[..span.start],
            &text[span.clone()],
            &text[span.end..]
        )
    });
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn nesting_is_bounded_well_within_a_browsers_megabyte_of_stack() {
    std::thread::Builder::new()
        .stack_size(768 * 1024)
        .spawn(nest_to_the_limits)
        .unwrap()
        .join()
        .unwrap();
}

fn nest_to_the_limits() {
    for (open, close) in [("(", ")"), ("NOT ", ""), ("f(", ")"), ("[", "]"), ("{a: ", "}")] {
        let nested =
            |depth| parse_expression(&format!("{}1{}", open.repeat(depth), close.repeat(depth)));
        let deepest = nested(MAX_DEPTH - 1).unwrap();
        assert_eq!(parse_expression(&deepest.to_string()).as_ref(), Ok(&deepest));
        assert!(holds(&deepest, &Item::default()).is_err());
        assert!(nested(MAX_DEPTH).unwrap_err().message.contains("levels deep"));
    }
    let longest = expr(&format!("0{}", " + 1".repeat(MAX_DEPTH)));
    assert_eq!(value(&longest.to_string()), (MAX_DEPTH as i64).into());
    assert!(parse_expression(&"1 + ".repeat(20_000)).unwrap_err().message.contains("operators"));
}

/// One of the words of `list`.
fn word(list: &'static str) -> impl Strategy<Value = &'static str> + Clone {
    prop::sample::select(list.split(' ').collect_vec())
}

fn tree() -> impl Strategy<Value = Expr> {
    let name = || word("a order and IN not Null where is a\"b it's 1st é #").prop_map(Ident::new);
    let step = prop_oneof![name().prop_map(Step::Key), (0..3usize).prop_map(Step::Index)];
    let leaf = prop_oneof![
        (name(), prop::collection::vec(step, 0..3))
            .prop_map(|(root, steps)| ExprKind::Path(Path { root, steps })),
        word("1 -1.5 '' 'it''s' true NULL `{{AA==}}`")
            .prop_map(|literal| ExprKind::Literal(value(literal))),
        Just(ExprKind::Parameter("from".into())),
    ];
    leaf.prop_map(Expr::new).prop_recursive(4, 24, 3, move |inner| {
        let one = || inner.clone().prop_map(Box::new);
        let some = |least| prop::collection::vec(inner.clone(), least..3);
        prop_oneof![
            (one(), one()).prop_map(|(left, right)| ExprKind::Compare(Comparator::Lt, left, right)),
            (one(), one(), one())
                .prop_map(|(subject, low, high)| ExprKind::Between(subject, low, high)),
            (one(), some(1)).prop_map(|(subject, choices)| ExprKind::In(subject, choices)),
            (one(), one()).prop_map(|(left, right)| ExprKind::Add(left, right)),
            (one(), one()).prop_map(|(left, right)| ExprKind::Subtract(left, right)),
            (name(), inner.clone()).prop_map(|entry| ExprKind::Map(vec![entry])),
            one().prop_map(ExprKind::Missing),
            one().prop_map(ExprKind::Not),
            some(0).prop_map(|operands| ExprKind::Call(Ident::new("size"), operands)),
            some(0).prop_map(ExprKind::List),
            some(0).prop_map(ExprKind::Set),
            some(2).prop_map(ExprKind::And),
            some(2).prop_map(ExprKind::Or),
        ]
        .prop_map(Expr::new)
    })
}

fn noise() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        8 => word("SET REMOVE ADD WHERE AND NOT IN IS BETWEEN ORDER BY LIMIT VALUE size pk ( ) [ ] { } << >> , . : ; = < - + * ' \" ` # ? :v #a 1 1e é -- 'a'").prop_map(String::from),
        4 => Just(" ".to_owned()),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..10).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn printed_trees_parse_back(tree in tree()) {
        let text = tree.to_string();
        prop_assert_eq!(parse_expression(&text), Ok(tree), "{}", text);
    }

    #[test]
    fn any_text_gives_a_tree_or_an_error_inside_it(text in noise()) {
        let visible = |text: &str| String::from_iter(text.split_whitespace());
        prop_assert_eq!(visible(&String::from_iter(tokens(&text).map(|token| &text[token.span]))), visible(&text));

        let placeholders = Placeholders::new(None, None).unwrap();
        let _ = (placeholders.condition("Filter", &text), placeholders.update(&text), placeholders.projection(&text));
        for opening in ["", "SELECT * FROM Things WHERE ", "UPDATE Things SET a = ", "INSERT INTO Things "] {
            let text = format!("{opening}{text}");
            let _ = partiql::run(&mut database("pk", [], []), &text);
            match parse_statement(&text) {
                Ok(statement) => prop_assert_eq!(parse_statement(&statement.to_string()), Ok(statement)),
                Err(error) => prop_assert!(text.get(error.span).is_some()),
            }
        }
    }
}
