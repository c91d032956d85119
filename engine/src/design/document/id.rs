//! The identities of parts.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Names a part for as long as it lives, whatever it is renamed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(u64);

impl Id {
    /// The design itself.
    pub const ROOT: Self = Self(0);
    pub(super) const MAX: Self = Self(u64::MAX);
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl FromStr for Id {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

/// A source of fresh ids, all below 2^53 so that JavaScript holds them exactly.
///
/// It counts up from a point that the seed picks among 2^52, so editors need not coordinate.
#[derive(Clone, Debug)]
pub struct Ids {
    last: u64,
}

impl Ids {
    pub fn new(seed: u64) -> Self {
        // Multiplying by 2^64 over the golden ratio sends neighbouring seeds far apart.
        let start = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 12;
        Self { last: (1 << 32) + start }
    }

    /// The ids of a freshly read file, which no seed reaches.
    pub(in crate::design) fn from_one() -> Self {
        Self { last: 0 }
    }

    pub fn next_id(&mut self) -> Id {
        self.last += 1;
        Id(self.last)
    }
}
