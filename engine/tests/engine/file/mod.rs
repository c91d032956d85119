//! The design file: reading, writing, locating and re-reading.

mod round_trip;

pub const SHOP: &str = include_str!("../../../../public/examples/shop.toml");
