//! Back-pressure: a global index that is too far behind throttles every write to its table.

use itertools::Itertools;

use super::Step;
use super::buffer::Drain;
use super::side::Side;
use super::store::Store;
use crate::load::{Assumptions, Direction, Limit, Reason};

const WRITES: usize = Direction::Write as usize;
/// How much wider a gate can open from one step to the next.
const FASTEST_OPENING: f64 = 2.0;
const NARROWEST: f64 = 1e-12;

/// The share of a table's writes that its indexes let by.
///
/// The share that fits depends on what the table's own partitions refuse, which depends on the share.
/// So each step starts from the last one's answer, and cuts what turns out not to fit.
pub struct Gate {
    /// Positions among the stores.
    table: usize,
    indexes: Vec<usize>,
    /// The flows that write to the table.
    writers: Vec<usize>,
    opening: f64,
    blamed: Option<Reason>,
    /// The filter on the table's writes in this step, and the share of the rest that fitted.
    applied: (f64, f64),
    /// Scratch space: rates by lane, and write units by partition.
    rates: Vec<f64>,
    inflow: Vec<f64>,
}

impl Gate {
    /// One for each table. A table's indexes follow it among the stores.
    pub fn all(stores: &[Store]) -> Vec<Self> {
        let gate = |table: usize| Self {
            table,
            indexes: (table + 1..stores.len())
                .take_while(|at| stores[*at].map.is_index())
                .collect(),
            writers: stores[table].sides[WRITES].lanes.iter().map(|it| it.flow).dedup().collect(),
            opening: 1.0,
            blamed: None,
            applied: (1.0, 1.0),
            rates: Vec::new(),
            inflow: Vec::new(),
        };
        stores.iter().positions(|store| !store.map.is_index()).map(gate).collect()
    }

    pub fn hold_back(
        &mut self,
        stores: &mut [Store],
        now: &mut Step,
        seconds: f64,
        assumptions: &Assumptions,
    ) {
        let table = &stores[self.table].sides[WRITES];
        let (unhindered, filter) = (table.filter, table.filter.min(self.opening));
        if let Some(reason) = self.blamed.filter(|_| filter < unhindered) {
            now.tighten(table, table.refused(unhindered), table.refused(filter), reason);
        }
        let mut fitting = FASTEST_OPENING;
        for at in 0..self.indexes.len() {
            let index = &mut stores[self.indexes[at]];
            index.sides[WRITES].offer(|lane| now.unhindered[lane.flow], seconds);
            if keeps_up(index) {
                continue;
            }
            let side = &index.sides[WRITES];
            self.take_inflow(side, now, seconds);
            let room = index.buffer.room(
                &self.inflow,
                drain(side, seconds),
                assumptions.index_buffer,
                fitting,
            );
            if room.multiple < fitting {
                fitting = room.multiple;
                let limit = if room.overall { side.allowance.limit() } else { Limit::KeyRange };
                self.blamed = Some(index.reason(Direction::Write, limit));
            }
        }
        if let Some(reason) = self.blamed.filter(|_| fitting < 1.0) {
            self.writers.iter().for_each(|flow| now.keep(*flow, fitting, reason));
        }
        self.applied = (filter, fitting.min(1.0));
        let opening = (filter * fitting).max(NARROWEST);
        self.opening = if opening < unhindered { opening } else { 1.0 };
    }

    /// Charges the table and its indexes for the writes that were served in the step ending at `end`.
    pub fn settle(&mut self, stores: &mut [Store], now: &Step, seconds: f64, end: u32) {
        let (filter, fitted) = self.applied;
        let own_reason = stores[self.table].capacity_reason(Direction::Write);
        let table = &mut stores[self.table].sides[WRITES];
        let held = self.blamed.filter(|_| filter * fitted < table.filter);
        table.note(filter, fitted, held.or((table.filter < 1.0).then_some(own_reason)));
        table.allowance.spend(fitted * table.served(filter), seconds, end);

        for at in 0..self.indexes.len() {
            let index = &mut stores[self.indexes[at]];
            let side = &index.sides[WRITES];
            let written = if keeps_up(index) {
                side.lanes.iter().map(|lane| now.served[lane.flow] * lane.units).sum()
            } else {
                self.take_inflow(side, now, seconds);
                index.buffer.absorb(&self.inflow, drain(side, seconds)) / seconds
            };
            let reason = index.capacity_reason(Direction::Write);
            let side = &mut index.sides[WRITES];
            side.note(side.filter, 1.0, (side.filter < 1.0).then_some(reason));
            side.allowance.spend(written, seconds, end);
        }
    }

    fn take_inflow(&mut self, side: &Side, now: &Step, seconds: f64) {
        self.rates.clear();
        self.rates.extend(side.lanes.iter().map(|lane| now.served[lane.flow] * seconds));
        side.distribute(&self.rates, &mut self.inflow);
    }
}

fn keeps_up(index: &Store) -> bool {
    index.buffer.total() == 0.0 && index.sides[WRITES].is_calm()
}

fn drain(side: &Side, seconds: f64) -> Drain {
    let (each_partition, overall) = (Direction::Write.ceiling(), side.allowance.available(seconds));
    Drain { each_partition: each_partition * seconds, overall: overall * seconds }
}
