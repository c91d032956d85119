//! A counterexample as marked rows.

use crate::check::{Counterexample, Finding, Role};
use crate::design::Design;
use crate::workbench::grid::{Grid, Listing, Mark, Marks};

/// A counterexample whose records the checker made up.
pub struct Exhibit<'a>(&'a Counterexample);

impl<'a> Exhibit<'a> {
    /// `None` also for a finding about the design's own records, which its own grid shows.
    pub fn of(finding: &'a Finding, design: &Design) -> Option<Self> {
        let is_own =
            finding.rule.name == "expectation" || design.part(finding.subject)?.kind.is_row();
        finding.counterexample.as_ref().filter(|it| !is_own && !it.records.is_empty()).map(Self)
    }

    /// In the index where the fault shows, or in its table if a record is not in that index.
    pub fn grid(&self, design: &Design) -> Option<Grid> {
        let (sample, rows) = self.0.sample(design)?;
        let mut marks = Marks::default();
        marks.extend(rows.iter().filter_map(|(row, role)| Some((*row, mark(*role)?))));
        let access = sample.schema().access(self.0.access)?;
        let listings = [access.id, access.table.id].map(|id| Listing::new(&sample, id, None));
        let fullest = listings.iter().rev().max_by_key(|listing| listing.len())?;
        Some(Grid::new(fullest, &marks, false))
    }
}

fn mark(role: Role) -> Option<Mark> {
    match role {
        Role::Stored => None,
        Role::Missed => Some(Mark::Missed),
        Role::Extra => Some(Mark::Extra),
        Role::OutOfOrder => Some(Mark::Misordered),
        Role::Wrong => Some(Mark::Wrong),
        Role::Written => Some(Mark::Written),
    }
}
