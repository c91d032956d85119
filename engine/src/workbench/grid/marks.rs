//! What a request did to each row.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::design::{Access, Id, Record, Sample, Table};
use crate::dynamo::{Change, IndexEffect, Item, Response};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// With its place in the answer, from 1.
    Returned(usize),
    /// Read and paid for, then dropped by the filter.
    Discarded,
    /// Wanted, but not returned.
    Missed,
    /// Returned, but not wanted.
    Extra,
    /// Returned in the wrong place.
    Misordered,
    /// Read or left other than it should be.
    Wrong,
    /// Put by the requests of a counterexample.
    Written,
    Inserted,
    Changed,
    Removed,
}

/// Marks for the rows of one sample. They follow those rows into every index.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    rows: Arc<HashMap<Id, Mark>>,
    /// The last row that was marked, and the first.
    ends: Option<[Id; 2]>,
    /// What a write does differs from index to index, so [`Self::over`] works it out.
    writes: Vec<Write>,
}

#[derive(Clone, Debug)]
struct Write {
    change: Change,
    row: Option<Id>,
    record_after: Option<Record>,
}

/// The marks as one table or index shows them.
#[derive(Debug, Default)]
pub(super) struct Overlay {
    marks: Marks,
    /// Rows that a write leaves in place, with their new items.
    pub updated: HashMap<Id, Item>,
    pub arrivals: Vec<Arrival>,
}

/// An item that a write puts where the sample has no row.
#[derive(Debug)]
pub(super) struct Arrival {
    pub item: Item,
    pub record: Option<Record>,
}

impl Marks {
    /// What `response` read from the table or index `access`, and what it wrote anywhere.
    pub fn of(sample: &Sample, access: Option<Id>, response: &Response) -> Self {
        let mut marks = Self::default();
        let access = access.and_then(|id| sample.schema().access(id));
        if let Some(access) = access.filter(|_| response.changes.is_empty()) {
            let returned = response.items.iter().zip((1..).map(Mark::Returned));
            let discarded = response.discarded.iter().map(|item| (item, Mark::Discarded));
            let read = returned.chain(discarded);
            marks.extend(
                read.filter_map(|(item, mark)| Some((holder(sample, access.table, item)?, mark))),
            );
        }
        marks.writes =
            response.changes.iter().filter_map(|change| Write::of(sample, change)).collect();
        marks
    }

    /// How many entries of this table or index a write adds, changes or removes.
    pub fn writes_to(&self, access: Access<'_>) -> usize {
        self.writes.iter().filter_map(|write| write.effect(access)).count()
    }

    pub(super) fn over(&self, access: Access<'_>) -> Overlay {
        let marks = Self { rows: self.rows.clone(), ends: self.ends, writes: Vec::new() };
        let mut overlay = Overlay { marks, ..Overlay::default() };
        for write in &self.writes {
            let Some(effect) = write.effect(access) else { continue };
            let after = write.change.after.clone();
            let mark = match effect {
                IndexEffect::Inserted => None,
                IndexEffect::Updated => Some(Mark::Changed),
                IndexEffect::Removed | IndexEffect::Moved => Some(Mark::Removed),
            };
            overlay.marks.extend(write.row.zip(mark));
            match effect {
                IndexEffect::Updated => overlay.updated.extend(write.row.zip(after)),
                IndexEffect::Inserted | IndexEffect::Moved => {
                    let record = write.record_after.clone();
                    overlay.arrivals.extend(after.map(|item| Arrival { item, record }));
                }
                IndexEffect::Removed => {}
            }
        }
        overlay
    }
}

/// Of two marks for one row, the later wins.
impl Extend<(Id, Mark)> for Marks {
    fn extend<I: IntoIterator<Item = (Id, Mark)>>(&mut self, marks: I) {
        for (row, mark) in marks {
            self.ends = Some([row, self.ends.map_or(row, |[_, first]| first)]);
            Arc::make_mut(&mut self.rows).insert(row, mark);
        }
    }
}

impl Overlay {
    pub fn mark(&self, row: Id) -> Option<Mark> {
        self.marks.rows.get(&row).copied()
    }

    pub fn ends(&self) -> impl Iterator<Item = Id> {
        self.marks.ends.into_iter().flatten()
    }
}

impl Write {
    fn of(sample: &Sample, change: &Change) -> Option<Self> {
        let table = sample.schema().table(&change.table)?;
        let row = change.before.as_ref().and_then(|item| holder(sample, table, item));
        let record_after = change.after.as_ref().and_then(|item| {
            let records = sample.schema().entities_of(table.id).filter_map(|entity| {
                Some(Record { entity: entity.clone(), fields: entity.record(item)? })
            });
            // Keys alone may fit several entities; the one that derives the very item is the best.
            records.min_by_key(|record| record.item() != *item)
        });
        Some(Self { change: change.clone(), row, record_after })
    }

    fn effect(&self, access: Access<'_>) -> Option<IndexEffect> {
        let Change { table, before, after, indexes, .. } = &self.change;
        match (access.index, before, after) {
            _ if table != access.table.name() => None,
            (Some(index), ..) => {
                indexes.iter().find(|it| it.name == index.name).map(|it| it.effect)
            }
            (None, None, None) => None,
            (None, None, Some(_)) => Some(IndexEffect::Inserted),
            (None, Some(_), None) => Some(IndexEffect::Removed),
            (None, Some(_), Some(_)) => Some(IndexEffect::Updated),
        }
    }
}

fn holder(sample: &Sample, table: &Table, item: &Item) -> Option<Id> {
    sample.rows_at(table, item).first().map(|row| row.id)
}

impl Mark {
    pub fn name(self) -> &'static str {
        match self {
            Self::Returned(_) => "returned",
            Self::Discarded => "discarded",
            Self::Missed => "missed",
            Self::Extra => "extra",
            Self::Misordered => "misordered",
            Self::Wrong => "wrong",
            Self::Written => "written",
            Self::Inserted => "inserted",
            Self::Changed => "changed",
            Self::Removed => "removed",
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Returned(place) => write!(out, "returned #{place}"),
            Self::Discarded => out.write_str("read, discarded"),
            Self::Misordered => out.write_str("out of order"),
            _ => out.write_str(self.name()),
        }
    }
}
