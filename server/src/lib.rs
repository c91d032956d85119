//! Keywright's command line and server. What they know of DynamoDB comes from the engine.

pub mod cli;
mod emulate;
pub mod http;
mod live;
pub mod store;
