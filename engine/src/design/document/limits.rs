//! The most that a design may hold.

/// Parts of every kind, records included.
pub const PARTS: usize = 1_000_000;
/// Bytes of names, values and comments in a whole design.
pub const DESIGN_BYTES: usize = 256 << 20;
/// The same for one part: ten times DynamoDB's largest item.
pub const PART_BYTES: usize = 4 << 20;
/// Properties of one part.
pub const PROPERTIES: usize = 10_000;
/// Bytes in a part's name.
pub const NAME_BYTES: usize = 1024;
/// Levels of lists and tables in a value. DynamoDB's 32 levels take 64 in typed form.
pub const NESTING: usize = 80;
