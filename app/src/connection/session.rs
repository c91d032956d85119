//! Keeps a replica connected: dials, carries its messages, and dials again after a failure.

use std::time::Duration;

use keywright_engine::sync::{self, ClientMessage, Replica, Tab};
use leptos::{prelude::set_timeout, task::spawn_local};

use super::{
    Connection, Status,
    api::{self, Links},
    random_seed,
    shelf::Shelf,
    socket::{Happening, Socket},
};

const FIRST_RETRY: Duration = Duration::from_millis(200);
const SLOWEST_RETRY: Duration = Duration::from_secs(3);
/// A laptop that slept or changed network holds a socket that looks open and carries nothing. One
/// that owes an acknowledgement is given up after two of these periods without a sign of life.
const WATCH_PERIOD: Duration = Duration::from_secs(10);

const STRANDED: &str = "This browser holds unsaved edits from another version of Keywright. They \
    are kept, but this version cannot send them.";
const NO_ROOM: &str =
    "This browser cannot store your latest edits. Keep this tab open until they are saved.";

pub struct Session {
    pub replica: Replica,
    pub links: Option<Links>,
    /// For the connection to pass on.
    pub notice: Option<String>,
    token: String,
    shelf: Shelf,
    socket: Option<Socket>,
    /// Attempts that have failed since everything was last saved.
    failures: u32,
    is_not_found: bool,
    has_warned_of_room: bool,
    /// How much was still to send at the last check, if an answer was owed and none has come.
    stalled_at: Option<u32>,
}

/// Connects now, and whenever the connection is lost.
pub fn connect(connection: Connection) {
    dial(connection);
    watch_for_stalls(connection);
}

/// Asks for the links first, since a refused WebSocket does not say why.
fn dial(connection: Connection) {
    let Some(token) = connection.update(|session| session.token.clone()) else { return };
    spawn_local(async move {
        let answer = api::links(&token).await;
        connection.update(|session| match answer {
            Ok(links) => {
                session.links = Some(links);
                session.open_socket(connection);
            }
            Err(api::Error::NotFound(_)) => session.is_not_found = true,
            Err(api::Error::Refused(message)) => {
                session.notice = Some(message);
                session.hang_up(connection);
            }
            Err(api::Error::Unreachable) => session.hang_up(connection),
        });
    });
}

fn watch_for_stalls(connection: Connection) {
    let check = move || {
        if connection.update(|session| session.check_for_stall(connection)).is_some() {
            watch_for_stalls(connection);
        }
    };
    set_timeout(check, WATCH_PERIOD);
}

impl Session {
    pub fn new(token: String) -> Self {
        Self {
            replica: Replica::new(Tab(random_seed().max(1))),
            links: None,
            notice: None,
            shelf: Shelf::new(&token),
            token,
            socket: None,
            failures: 0,
            is_not_found: false,
            has_warned_of_room: false,
            stalled_at: None,
        }
    }

    pub fn status(&self) -> Status {
        match self.replica.status() {
            _ if self.is_not_found => Status::NotFound,
            sync::Status::Saved => Status::Saved,
            sync::Status::Saving => Status::Saving,
            sync::Status::Outdated => Status::Outdated,
            sync::Status::Connecting | sync::Status::Offline if self.failures > 0 => {
                Status::Offline
            }
            sync::Status::Connecting | sync::Status::Offline => Status::Connecting,
        }
    }

    pub fn would_lose_work(&self) -> bool {
        !self.shelf.is_complete()
    }

    /// Edits are stored before they are sent, and forgotten once acknowledged.
    pub fn save_and_send(&mut self) {
        self.shelf.keep(self.replica.queue());
        for message in self.replica.outgoing() {
            self.send(&message);
        }
        let status = self.status();
        if status == Status::Saved {
            (self.failures, self.has_warned_of_room) = (0, false);
        } else if status != Status::Saving && self.would_lose_work() && !self.has_warned_of_room {
            (self.notice, self.has_warned_of_room) = (Some(NO_ROOM.to_owned()), true);
        }
    }

    fn open_socket(&mut self, connection: Connection) {
        let path = format!("{}/socket", api::workspace_path(&self.token));
        self.socket = Socket::open(&path, move |happening| {
            connection.update(|session| match happening {
                Happening::Opened => session.greet(),
                Happening::Text(json) => session.receive(&json, connection),
                Happening::Closed => session.hang_up(connection),
            });
        });
        if self.socket.is_none() {
            self.hang_up(connection);
        }
    }

    fn greet(&mut self) {
        if !self.shelf.hand_over(&mut self.replica) {
            self.notice = Some(STRANDED.to_owned());
        }
        let hello = self.replica.connect();
        self.send(&hello);
    }

    fn receive(&mut self, json: &str, connection: Connection) {
        self.stalled_at = None;
        let received = match serde_json::from_str(json) {
            Ok(message) => self.replica.receive(message),
            Err(error) => {
                let notice = format!("The server sent what this page cannot read ({error}).");
                sync::Received { notice: Some(notice), reconnect: true }
            }
        };
        self.notice = received.notice;
        if received.reconnect {
            self.hang_up(connection);
        }
    }

    fn send(&self, message: &ClientMessage) {
        if let (Some(socket), Ok(json)) = (&self.socket, serde_json::to_string(message)) {
            socket.send(&json);
        }
    }

    fn check_for_stall(&mut self, connection: Connection) {
        let is_owed = self.status() == Status::Saving;
        let unsent = self.socket.as_ref().filter(|_| is_owed).map(Socket::unsent_bytes);
        // More to send than before means that the user typed on, not that any of it left.
        if self.stalled_at.zip(unsent).is_some_and(|(before, now)| now >= before) {
            self.hang_up(connection);
        } else {
            self.stalled_at = unsent;
        }
    }

    fn hang_up(&mut self, connection: Connection) {
        (self.socket, self.stalled_at) = (None, None);
        self.replica.disconnect();
        if self.status() == Status::Outdated {
            return;
        }
        let delay = FIRST_RETRY.saturating_mul(2u32.saturating_pow(self.failures));
        // The jitter spreads out the tabs that one restart dropped together.
        let delay = delay.min(SLOWEST_RETRY).mul_f64(0.5 + js_sys::Math::random() / 2.0);
        self.failures = self.failures.saturating_add(1);
        set_timeout(move || dial(connection), delay);
    }
}
