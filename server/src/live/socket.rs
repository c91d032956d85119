//! One browser tab's WebSocket.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use keywright_engine::sync::{Access, ClientMessage, Hello, ServerMessage, Transaction};
use tokio::{
    task::block_in_place,
    time::{Instant, interval_at, timeout},
};

use super::{
    Refusal, Workspace,
    workspace::{ConnectionId, Events},
};

/// Short enough that proxies keep a quiet connection open.
const PING_PERIOD: Duration = Duration::from_secs(20);
/// How long a client may stay silent, or take to receive one message.
const PATIENCE: Duration = Duration::from_secs(120);
const MAX_TABS: usize = 500;

/// Talks to one client until either side ends it.
pub async fn serve(socket: WebSocket, workspace: Workspace, access: Access) {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
    let mut connection = Connection { id, socket, workspace, access };
    let Err(end) = connection.converse().await;
    let farewell = match end {
        End::Gone => None,
        End::Because(reason) => {
            Some(CloseFrame { code: close_code::POLICY, reason: reason.into() })
        }
        End::Failed(reason) => {
            connection.tell(&ServerMessage::Failed { reason }).await.ok();
            None
        }
    };
    connection.send(Message::Close(farewell)).await.ok();
}

struct Connection {
    id: ConnectionId,
    socket: WebSocket,
    workspace: Workspace,
    access: Access,
}

enum End {
    Gone,
    /// The client broke the protocol or fell behind.
    Because(&'static str),
    /// The user should be told.
    Failed(String),
}

impl From<Refusal> for End {
    fn from(refusal: Refusal) -> Self {
        Self::Failed(refusal.to_string())
    }
}

impl Connection {
    async fn converse(&mut self) -> Result<std::convert::Infallible, End> {
        let first = timeout(PATIENCE, self.socket.recv()).await.map_err(|_| End::Gone)?;
        let Some(ClientMessage::Hello(hello)) = decode(first)? else {
            return Err(End::Because("the first message must be a hello"));
        };
        let mut events = self.greet(&hello).await?;
        let mut pings = interval_at(Instant::now() + PING_PERIOD, PING_PERIOD);
        let mut last_heard = Instant::now();
        loop {
            tokio::select! {
                // Events go first, so that a client with much to send cannot outrun its own replies.
                biased;
                event = events.recv() => {
                    let event = event.map_err(|_| End::Because("too far behind; connect again"))?;
                    if event.only_for.is_none_or(|id| id == self.id) {
                        self.send(Message::Text(event.json)).await?;
                    }
                }
                received = self.socket.recv() => {
                    last_heard = Instant::now();
                    match decode(received)? {
                        Some(ClientMessage::Submit(transaction)) => self.submit(transaction).await?,
                        Some(ClientMessage::Hello(_)) => return Err(End::Because("a second hello")),
                        None => {}
                    }
                }
                _ = pings.tick() => {
                    if last_heard.elapsed() > PATIENCE {
                        return Err(End::Gone);
                    }
                    self.send(Message::Ping(Default::default())).await?;
                }
            }
        }
    }

    async fn greet(&mut self, hello: &Hello) -> Result<Events, End> {
        if self.workspace.users() > MAX_TABS {
            return Err(End::Failed(format!("This workspace is open in {MAX_TABS} tabs already.")));
        }
        let (ledger, events) = self.workspace.open().await?;
        let greeting = ledger.greet(hello, self.access.clone());
        self.tell(&greeting).await?;
        match greeting {
            ServerMessage::Outdated { .. } => Err(End::Because("another protocol version")),
            _ => Ok(events),
        }
    }

    async fn submit(&mut self, transaction: Transaction) -> Result<(), End> {
        match self.access {
            Access::Edit { .. } => Ok(self.workspace.submit(self.id, transaction).await?),
            Access::View => {
                let Transaction { tab, counter, .. } = transaction;
                let reason = Refusal::ViewOnly.to_string();
                self.tell(&ServerMessage::Rejected { tab, counter, reason }).await
            }
        }
    }

    async fn tell(&mut self, message: &ServerMessage) -> Result<(), End> {
        let json = block_in_place(|| serde_json::to_string(message)).map_err(|_| End::Gone)?;
        self.send(Message::text(json)).await
    }

    async fn send(&mut self, message: Message) -> Result<(), End> {
        let sent = timeout(PATIENCE, self.socket.send(message)).await;
        sent.ok().and_then(Result::ok).ok_or(End::Gone)
    }
}

/// `None` for a ping or a pong.
fn decode(received: Option<Result<Message, axum::Error>>) -> Result<Option<ClientMessage>, End> {
    const MALFORMED: End = End::Because("a message is malformed or too large");
    match received.ok_or(End::Gone)?.map_err(|_| MALFORMED)? {
        Message::Text(json) => serde_json::from_str(&json).map(Some).map_err(|_| MALFORMED),
        Message::Binary(_) => Err(MALFORMED),
        Message::Ping(_) | Message::Pong(_) => Ok(None),
        Message::Close(_) => Err(End::Gone),
    }
}
