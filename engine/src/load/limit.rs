//! What DynamoDB refuses a request for.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::design::{Id, Scaling, Throughput, Units};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Read,
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    /// The ceiling of one partition.
    KeyRange,
    /// Provisioned capacity, once its burst is spent.
    Provisioned,
    /// What an on-demand table has grown to so far.
    Growth,
    /// The configured on-demand maximum.
    Maximum,
    /// The account's quota for one on-demand table.
    Account,
}

/// A limit of one table or index. It displays as DynamoDB's throttling reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Reason {
    pub access: Id,
    pub index: bool,
    pub direction: Direction,
    pub limit: Limit,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Read, Self::Write];

    /// The units that one partition serves in a second.
    pub fn ceiling(self) -> f64 {
        self.pick(3_000.0, 1_000.0)
    }

    pub fn unit(self) -> &'static str {
        self.pick("RCU", "WCU")
    }

    pub fn noun(self) -> &'static str {
        self.pick("read", "write")
    }

    pub fn pick<T>(self, read: T, write: T) -> T {
        match self {
            Self::Read => read,
            Self::Write => write,
        }
    }

    pub(super) fn of(self, units: Units) -> Option<f64> {
        self.pick(units.read, units.write).map(|units| units as f64)
    }

    pub(super) fn provisioned(self, capacity: &Throughput) -> (f64, Option<&Scaling>) {
        let scaling = self.pick(&capacity.read_scaling, &capacity.write_scaling);
        (self.pick(capacity.read, capacity.write) as f64, scaling.as_ref())
    }
}

impl Limit {
    pub fn words(self) -> &'static str {
        match self {
            Self::KeyRange => "partition limit",
            Self::Provisioned => "provisioned capacity",
            Self::Growth => "warm throughput",
            Self::Maximum => "on-demand maximum",
            Self::Account => "account quota",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.limit {
            // DynamoDB has no reason of its own for growing too fast: the partitions run out.
            Limit::KeyRange | Limit::Growth => "KeyRangeThroughputExceeded",
            Limit::Provisioned => "ProvisionedThroughputExceeded",
            Limit::Maximum => "MaxOnDemandThroughputExceeded",
            Limit::Account => "AccountLimitExceeded",
        };
        let resource = if self.index { "Index" } else { "Table" };
        write!(out, "{resource}{}{cause}", self.direction.pick("Read", "Write"))
    }
}
