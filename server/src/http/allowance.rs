//! How many workspaces one address may create.

use std::{
    collections::HashMap,
    net::IpAddr,
    time::{Duration, Instant},
};

const PERIOD: Duration = Duration::from_secs(60);

/// Counts start again every minute, which also bounds their memory.
pub struct Allowance {
    per_minute: u32,
    since: Instant,
    used: HashMap<IpAddr, u32>,
}

impl Allowance {
    pub fn new(per_minute: u32) -> Self {
        Self { per_minute, since: Instant::now(), used: HashMap::new() }
    }

    /// Uses up one creation, if `address` has any left.
    pub fn take(&mut self, address: IpAddr, now: Instant) -> bool {
        if now.duration_since(self.since) >= PERIOD {
            self.used.clear();
            self.since = now;
        }
        let used = self.used.entry(address).or_default();
        *used = used.saturating_add(1);
        *used <= self.per_minute
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_address_has_its_own_and_gets_it_back_after_a_minute() {
        let mut allowance = Allowance::new(1);
        let [first, second] = [1, 2].map(|last| IpAddr::from([127, 0, 0, last]));
        let now = Instant::now();
        assert!(allowance.take(first, now));
        assert!(!allowance.take(first, now));
        assert!(allowance.take(second, now));
        assert!(allowance.take(first, now + PERIOD));
    }
}
