//! What people do with Keywright, in a real browser. One binary keeps linking short.

mod smoke;
mod workbench;
