//! Requests and capacity as they look in DynamoDB's JSON protocol.

mod input;
mod print;
mod read;
mod write;
