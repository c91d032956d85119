//! A handle on a loaded workspace: what can be asked of its keeper.

use axum::extract::ws::Utf8Bytes;
use keywright_engine::{
    design::{EditError, file::ReadError},
    sync::{Ledger, Transaction, Version},
};
use tokio::sync::{broadcast, mpsc, oneshot};

#[derive(Clone)]
pub struct Workspace(mpsc::Sender<Command>);

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error(transparent)]
    Invalid(#[from] EditError),
    #[error("The design has changed since the version that If-Match names. Fetch it again.")]
    Stale,
    #[error("This link is for viewing. Use the edit link, or fork the design.")]
    ViewOnly,
    #[error("The server cannot use its data folder; the disk may be full. Its log has the cause.")]
    Storage,
}

pub(super) enum Command {
    Open(oneshot::Sender<(Ledger, Events)>),
    Submit { author: ConnectionId, transaction: Transaction },
    Replace { text: String, is_expected: Precondition, answer: Answer },
}

pub(super) type Precondition = Box<dyn FnOnce(Version) -> bool + Send>;
pub(super) type Answer = oneshot::Sender<Result<Version, Refusal>>;
pub(super) type ConnectionId = u64;
pub type Events = broadcast::Receiver<Event>;

/// A message, encoded once for everyone. Replies take the same channel to keep the ledger's order.
#[derive(Clone)]
pub struct Event {
    pub(super) only_for: Option<ConnectionId>,
    pub(super) json: Utf8Bytes,
}

impl Workspace {
    pub(super) fn new(queue_length: usize) -> (Self, mpsc::Receiver<Command>) {
        let (sender, commands) = mpsc::channel(queue_length);
        (Self(sender), commands)
    }

    pub(super) fn is_kept(&self) -> bool {
        !self.0.is_closed()
    }

    /// How many handles there are besides the one that keeps it loaded.
    pub(super) fn users(&self) -> usize {
        self.0.strong_count().saturating_sub(1)
    }

    /// What is on disk, and every event from there on.
    pub async fn open(&self) -> Result<(Ledger, Events), Refusal> {
        self.ask(Command::Open).await
    }

    /// Makes the design read as `text`, by edits that open tabs receive like any others.
    pub async fn replace(
        &self,
        text: String,
        is_expected: impl FnOnce(Version) -> bool + Send + 'static,
    ) -> Result<Version, Refusal> {
        let is_expected = Box::new(is_expected);
        self.ask(|answer| Command::Replace { text, is_expected, answer }).await?
    }

    /// The outcome arrives as an event.
    pub(super) async fn submit(
        &self,
        author: ConnectionId,
        transaction: Transaction,
    ) -> Result<(), Refusal> {
        self.0.send(Command::Submit { author, transaction }).await.map_err(|_| Refusal::Storage)
    }

    async fn ask<T>(
        &self,
        command: impl FnOnce(oneshot::Sender<T>) -> Command,
    ) -> Result<T, Refusal> {
        let (answer, answered) = oneshot::channel();
        self.0.send(command(answer)).await.map_err(|_| Refusal::Storage)?;
        answered.await.map_err(|_| Refusal::Storage)
    }
}
