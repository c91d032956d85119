//! One pattern: its plan, what could not be proved of it, and how it was seen to fail.

use std::sync::Arc;

use super::doubt::{self, Doubt};
use super::search::{self, Failure, Fault};
use super::{Context, doubt_write};
use crate::design::Pattern;
use crate::plan::{Obstacle, Plan};

pub(super) struct Examined {
    pub plan: Plan,
    /// Empty for a planned request, which the planner has proved.
    pub doubts: Vec<Doubt>,
    /// At most one of each fault.
    pub failures: Vec<Failure>,
}

impl Examined {
    pub fn of(context: &Context<'_>, pattern: &Arc<Pattern>) -> Option<Self> {
        let plan = context.planner.plan(pattern)?;
        let doubts = match (plan.is_written() && !pattern.intents.is_empty(), pattern.is_read()) {
            (false, _) => Vec::new(),
            (true, true) => doubt::about_read(context, &plan),
            (true, false) => doubt_write::about_writes(context, &plan),
        };
        // Such a request fails for every record, and its own rule says why.
        let is_hopeless = doubts.iter().any(|doubt| {
            matches!(doubt, Doubt::Inconsistent | Doubt::Unprojected(_) | Doubt::KeyUpdate(_))
        });
        let failures = match pattern.is_read() {
            _ if doubts.is_empty() || is_hopeless => Vec::new(),
            true => search::failing_reads(context, &plan, &doubts),
            false => search::failing_writes(context, &plan, &doubts),
        };
        Some(Self { plan, doubts, failures })
    }

    pub fn pattern(&self) -> &Arc<Pattern> {
        &self.plan.pattern
    }

    pub fn is_unserved(&self) -> bool {
        self.plan.obstacle().is_some_and(|obstacle| !matches!(obstacle, Obstacle::KeyUpdate { .. }))
    }

    pub fn failure(&self, fault: Fault) -> Option<&Failure> {
        self.failures.iter().find(|failure| failure.fault == fault)
    }
}
