//! What decided the fate of an item in a failed run, for the rules that explain one.

use itertools::Itertools;

use crate::check::search::Failure;
use crate::check::{Contrast, Counterexample, Role};
use crate::design::{Id, Record, exprs};
use crate::dynamo::syntax::{Comparator, Expr, ExprKind};
use crate::dynamo::{self, Item, Name, Request, Value};
use crate::plan::Plan;

/// One test of a request, on one attribute of an item.
pub(super) struct Decider {
    pub test: Expr,
    pub attribute: Name,
}

/// The tests that a read puts to an item: those of the call that comes closest to returning it.
pub(super) fn tests_on(failure: &Failure, item: &Item) -> Vec<Decider> {
    let of_request = |request: &Request| match request {
        Request::Query(query) => [&query.key_condition]
            .into_iter()
            .chain(&query.filter)
            .flat_map(Expr::conjuncts)
            .cloned()
            .collect_vec(),
        Request::Scan(scan) => scan.filter.iter().flat_map(Expr::conjuncts).cloned().collect(),
        Request::Get(get) => get
            .key
            .iter()
            .map(|(name, value)| {
                Expr::compare(
                    Comparator::Eq,
                    Expr::attribute(name.clone()),
                    Expr::literal(value.clone()),
                )
            })
            .collect(),
        _ => Vec::new(),
    };
    let passed = |tests: &Vec<Expr>| {
        tests.iter().take_while(|test| dynamo::holds(test, item) == Ok(true)).count()
    };
    let closest =
        failure.run.requests.iter().rev().map(of_request).max_by_key(passed).unwrap_or_default();
    let deciders = closest.into_iter().filter_map(|test| {
        let attribute = test.paths().next()?.root.name.clone();
        Some(Decider { attribute, test })
    });
    deciders.collect()
}

impl Decider {
    pub fn holds(&self, item: &Item) -> bool {
        dynamo::holds(&self.test, item) == Ok(true)
    }

    /// What the operand that matters is called, and its value. Of two bounds it is the one that the item
    /// lies beyond, or else the one that it shares more with.
    pub fn operand(&self, item: &Item) -> Option<(&'static str, &Value)> {
        let own = item.get(&self.attribute)?;
        let operands =
            exprs::test_parts(&self.test).into_iter().filter_map(Expr::as_literal).collect_vec();
        let shared = |bound: &Value| {
            Some(Contrast::new([("", own.as_str()?), ("", bound.as_str()?)]).shared)
        };
        match (&self.test.kind, &operands[..]) {
            (ExprKind::Between(..), [low, high])
                if own < *low || own <= *high && shared(low) > shared(high) =>
            {
                Some(("lower bound", low))
            }
            (ExprKind::Between(..), [_, high]) => Some(("upper bound", high)),
            (ExprKind::Call(..), [prefix]) => Some(("prefix", prefix)),
            (ExprKind::Compare(Comparator::Eq | Comparator::Ne, ..), [value]) => {
                Some(("value asked for", value))
            }
            (ExprKind::Compare(..), [bound]) => Some(("bound", bound)),
            _ => None,
        }
    }

    pub fn contrast(&self, item: &Item) -> Option<Contrast> {
        let (label, operand) = self.operand(item)?;
        Some(Contrast::new([
            (label, operand.as_str()?),
            (&self.attribute, item.get(&self.attribute)?.as_str()?),
        ]))
    }
}

/// The counterexample of a failed read or write, with `role` for its culprits.
pub(super) fn counterexample(plan: &Plan, failure: &Failure, role: Role) -> Counterexample {
    let is_culprit = |record: &Record| {
        failure
            .culprits
            .iter()
            .any(|it| it.entity.id == record.entity.id && it.identity() == record.identity())
    };
    let role = if plan.pattern.is_read() { role } else { Role::Wrong };
    let stored = failure
        .trial
        .records
        .iter()
        .map(|record| (record.clone(), if is_culprit(record) { role } else { Role::Stored }));
    let is_new = |culprit: &&Record| {
        !failure
            .trial
            .records
            .iter()
            .any(|it| it.entity.id == culprit.entity.id && it.identity() == culprit.identity())
    };
    let written =
        failure.culprits.iter().filter(is_new).map(|culprit| (culprit.clone(), Role::Written));
    Counterexample::new(
        plan.access().unwrap_or(Id::ROOT),
        stored.chain(written),
        failure.run.requests.clone(),
    )
    .given(&failure.trial.arguments)
}

/// The counterexample of a failed read, with the whole answer that was wanted beside the one that came.
pub(super) fn of_read(plan: &Plan, failure: &Failure, role: Role) -> Counterexample {
    let (records, arguments) = (&failure.trial.records, &failure.trial.arguments);
    let wanted = plan.pattern.intents.iter().flat_map(|intent| intent.answer(records, arguments));
    let is_item = |record: &&Record, item: &Item| {
        record.entity.table.definition.key_of(&record.item())
            == record.entity.table.definition.key_of(item)
    };
    let got = failure
        .run
        .response
        .items
        .iter()
        .filter_map(|item| records.iter().find(|record| is_item(record, item)));
    let got = failure
        .run
        .refusal
        .as_ref()
        .map_or_else(|| listed(got), |refusal| refusal.kind.name().to_owned());
    counterexample(plan, failure, role).outcome(listed(wanted), got)
}

/// The counterexample of a failed write, and the first attribute that is not as it should be.
pub(super) fn of_write(plan: &Plan, failure: &Failure) -> (Counterexample, Option<Name>) {
    let shown = counterexample(plan, failure, Role::Wrong);
    let Some(culprit) = failure.culprits.first() else { return (shown, None) };
    let wanted = culprit.item();
    let Some(stored) = failure
        .run
        .database
        .table(culprit.entity.table.name())
        .and_then(|table| table.get(&wanted))
    else {
        return (shown.outcome(culprit, "no such item"), None);
    };
    let Some((name, _)) =
        wanted.iter().chain(stored.iter()).find(|(name, _)| wanted.get(name) != stored.get(name))
    else {
        return (shown.outcome("no such item", culprit), None);
    };
    let value = |item: &Item| {
        item.get(name).map_or(format!("no {name}"), |value| format!("{name} = {value}"))
    };
    let contrast = Contrast::of_attribute(name, [("wanted", &wanted), ("stored", stored)]);
    (shown.outcome(value(&wanted), value(stored)).contrasting(contrast), Some(name.clone()))
}

fn listed<'a>(records: impl Iterator<Item = &'a Record>) -> String {
    Some(records.format(", then ").to_string())
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| "nothing".into())
}
