//! More capacity, or warmer.

use super::{Change, HEADROOM, RemedyKind};
use crate::design::{Access, Data, Edit, Throughput, Units};
use crate::load::figures::amount;
use crate::load::{Cause, Direction, Limit, Problem, Provision};

pub(super) fn raise(access: Access<'_>, problem: &Problem) -> Change {
    let direction = problem.reason.direction;
    let (limits, ceiling) = (access.limits(), direction.ceiling());
    let enough = rounded_up(problem.needed * HEADROOM);
    let change = |verb: &str, units: u64, key: &str, value: Data| {
        let units = format!("{} {}", amount(units as f64), direction.unit());
        let owner = match access.index {
            Some(index) => format!("table.{}.index.{}", access.table.name(), index.name),
            None => format!("table.{}", access.name()),
        };
        Change {
            kind: RemedyKind::Capacity,
            title: format!("{verb} `{}` to {units}", access.name()),
            action: format!("Keep {units}"),
            spelling: format!("{owner}.{key} = {value}"),
            caveat: None,
            edits: vec![Edit::set(access.id, key, value)],
        }
    };
    match (problem.reason.limit, access.capacity()) {
        (Limit::Provisioned, Some(capacity)) => {
            let old = Units { read: Some(capacity.read), write: Some(capacity.write) };
            let mut raised = change("Raise", enough, "capacity", with(old, direction, enough));
            raised.edits.extend(
                scaling(capacity, direction, enough)
                    .map(|it| Edit::set(access.id, "auto_scaling", it)),
            );
            raised
        }
        (Limit::Maximum, _) => change(
            "Raise the maximum of",
            enough,
            "max_throughput",
            with(limits.max, direction, enough),
        ),
        (limit, _) => {
            let crowded = problem.cause == Cause::CrowdedPartition;
            let least = if crowded { problem.partitions * 2.0 } else { 0.0 };
            let units = ((enough as f64 / ceiling).ceil().max(least) * ceiling) as u64;
            let quota = if limit == Limit::Account {
                " AWS must raise the account's quota first."
            } else {
                ""
            };
            Change {
                caveat: Some(format!("Warming is charged once, which the bill leaves out.{quota}")),
                ..change("Warm", units, "warm_throughput", with(limits.warm, direction, units))
            }
        }
    }
}

/// The edits that give a table or a global index exactly this capacity.
pub fn provide(access: Access<'_>, provision: Provision) -> Vec<Edit> {
    let family = access.table.accesses().filter(|it| access.index.is_none() || it.id == access.id);
    match provision {
        Provision::OnDemand => family
            .flat_map(|it| ["capacity", "auto_scaling"].map(|key| Edit::unset(it.id, key)))
            .collect(),
        Provision::Provisioned { read, write } => {
            let units = Data::table([("read", i64::from(read)), ("write", i64::from(write))]);
            let own =
                [Edit::set(access.id, "capacity", units), Edit::unset(access.id, "auto_scaling")];
            family.map(|it| Edit::unset(it.id, "max_throughput")).chain(own).collect()
        }
    }
}

fn with(old: Units, direction: Direction, units: u64) -> Data {
    let new = direction.pick([Some(units), old.write], [old.read, Some(units)]);
    Data::table(
        ["read", "write"].into_iter().zip(new).filter_map(|(key, it)| Some((key, whole(it?)))),
    )
}

/// Auto scaling comes too late for a surge, so its floor is raised as well.
fn scaling(capacity: &Throughput, raised: Direction, units: u64) -> Option<Data> {
    let each = Direction::BOTH.into_iter().filter_map(|direction| {
        let scaling = direction.provisioned(capacity).1?;
        let floor = if direction == raised { units } else { 0 };
        let settings = [
            ("min", scaling.min.max(floor)),
            ("max", scaling.max.max(floor)),
            ("target", scaling.target.into()),
        ];
        Some((direction.noun(), Data::table(settings.map(|(key, it)| (key, whole(it))))))
    });
    Some(Data::table(each)).filter(|all| all.as_table().is_some_and(|it| !it.is_empty()))
}

fn whole(units: u64) -> Data {
    i64::try_from(units).unwrap_or(i64::MAX).into()
}

/// To two significant digits.
fn rounded_up(units: f64) -> u64 {
    let units = (units.ceil() as u64).clamp(1, 1 << 60);
    units.next_multiple_of(10_u64.pow(units.ilog10().saturating_sub(1)))
}
