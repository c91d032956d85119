//! Counts, in words.

use itertools::Itertools;

/// `1 item`, `2,000 items`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// With commas between the thousands.
pub fn grouped(count: usize) -> String {
    count.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}
