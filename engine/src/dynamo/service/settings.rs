//! What a table is configured with, apart from its keys and indexes.

use std::{collections::BTreeMap, num::NonZeroU32};

use crate::dynamo::Name;

/// Kept and reported. No request is throttled by them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// On demand when absent.
    pub provisioned: Option<Throughput>,
    pub provisioned_indexes: BTreeMap<Name, Throughput>,
    /// The ceilings of an on-demand table; zero where there is none.
    pub maximum: Throughput,
    pub warm: Option<Throughput>,
    pub class: Option<&'static str>,
    pub kms_key: Option<String>,
    /// Against deletion.
    pub protected: bool,
    pub tags: BTreeMap<String, String>,
}

/// Units a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Throughput {
    pub read: u64,
    pub write: u64,
}

impl Settings {
    /// What the table can serve at once.
    pub fn warm_throughput(&self) -> Throughput {
        self.warm.or(self.provisioned).unwrap_or(Throughput { read: 12_000, write: 4000 })
    }

    pub(super) fn partitions(&self) -> NonZeroU32 {
        let Throughput { read, write } = self.warm_throughput();
        let count = read.div_ceil(3000).max(write.div_ceil(1000));
        NonZeroU32::new(count.try_into().unwrap_or(u32::MAX)).unwrap_or(NonZeroU32::MIN)
    }
}
