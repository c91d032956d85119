//! Capacity units: what a request costs, and who pays.

use std::ops::AddAssign;

use super::{IndexDefinition, Name};

/// The units that reading `bytes` in one piece costs.
pub fn read_units(bytes: usize, consistent: bool) -> f64 {
    let blocks = bytes.div_ceil(4096).max(1) as f64;
    if consistent { blocks } else { blocks / 2.0 }
}

/// The units that writing one item or index entry of `bytes` costs.
pub fn write_units(bytes: usize) -> f64 {
    bytes.div_ceil(1024).max(1) as f64
}

/// Consumed units, with one charge for each table and index that was touched.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Capacity(Vec<Charge>);

#[derive(Clone, Debug, PartialEq)]
pub struct Charge {
    pub table: Name,
    /// `None` for the table itself.
    pub index: Option<Name>,
    /// Whether `index` is local, and so draws on the table's throughput.
    pub local: bool,
    pub read: f64,
    pub write: f64,
}

impl Capacity {
    pub fn total(&self) -> f64 {
        self.reads() + self.writes()
    }

    pub fn reads(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, charge| sum + charge.read)
    }

    pub fn writes(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, charge| sum + charge.write)
    }

    pub fn charges(&self) -> &[Charge] {
        &self.0
    }

    /// The units charged to one index, or with `None` to the table alone.
    pub fn of(&self, table: &str, index: Option<&str>) -> f64 {
        (self.0.iter().find(|charge| *charge.table == *table && charge.index.as_deref() == index))
            .map_or(0.0, |charge| charge.read + charge.write)
    }

    pub(super) fn read(&mut self, table: &Name, index: Option<&IndexDefinition>, units: f64) {
        self.add(Charge { read: units, ..Charge::nothing(table, index) });
    }

    pub(super) fn write(&mut self, table: &Name, index: Option<&IndexDefinition>, units: f64) {
        self.add(Charge { write: units, ..Charge::nothing(table, index) });
    }

    fn add(&mut self, charge: Charge) {
        match self.0.iter_mut().find(|own| own.table == charge.table && own.index == charge.index) {
            Some(own) => {
                own.read += charge.read;
                own.write += charge.write;
            }
            None => self.0.push(charge),
        }
    }
}

impl Charge {
    fn nothing(table: &Name, index: Option<&IndexDefinition>) -> Self {
        Self {
            table: table.clone(),
            index: index.map(|index| index.name.clone()),
            local: index.is_some_and(|index| index.local),
            read: 0.0,
            write: 0.0,
        }
    }
}

impl AddAssign for Capacity {
    fn add_assign(&mut self, other: Self) {
        other.0.into_iter().for_each(|charge| self.add(charge));
    }
}

impl AddAssign<&Capacity> for Capacity {
    fn add_assign(&mut self, other: &Self) {
        *self += other.clone();
    }
}
