//! Live editing, without the socket or the disk.
//!
//! The server puts transactions in one order with a [`Ledger`]. Each browser tab holds a [`Replica`]:
//! the design as far as the server has confirmed it, with the tab's own pending transactions on top.
//! The last write to each property wins.

mod ledger;
mod message;
mod outbox;
mod rebase;
mod replica;
mod undo;

pub use ledger::{Ledger, Outcome, ReplayError};
pub use message::{
    Access, ClientMessage, Entry, Hello, MAX_MESSAGE_BYTES, PROTOCOL, Queue, ServerMessage,
    Snapshot, Tab, Transaction, Version,
};
pub use replica::{Received, Replica, Status};
