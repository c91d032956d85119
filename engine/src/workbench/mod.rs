//! What the browser's views show and the edits that they make, free of any browser.

pub mod adhoc;
pub mod diagram;
pub mod grid;
pub mod records;
