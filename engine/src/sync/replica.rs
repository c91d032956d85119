//! A browser tab's side: edits show at once, and settle as the server confirms them.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::undo::{Direction, History};
use super::{
    Access, ClientMessage, Entry, Hello, PROTOCOL, Queue, ServerMessage, Snapshot, Tab,
    Transaction, Version,
};
use crate::design::{Design, Edit, EditError, Id};

/// One tab's copy of a workspace. After any call that changes it, send its [`Replica::outgoing`].
#[derive(Clone, Debug)]
pub struct Replica {
    tab: Tab,
    counter: u64,
    link: Link,
    /// Both are known from the first snapshot on.
    session: Option<(Version, Access)>,
    confirmed: Design,
    pending: Vec<Pending>,
    /// `confirmed` with `pending` on top.
    shown: Design,
    history: History,
}

#[derive(Clone, Debug)]
struct Pending {
    transaction: Transaction,
    /// Over the present connection.
    is_sent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Link {
    Down,
    Greeting,
    Up,
    Outdated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Connecting,
    /// Every edit is on the server's disk.
    Saved,
    Saving,
    Offline,
    /// The server runs another version. Pending edits are kept for after a reload.
    Outdated,
}

/// What a message from the server asks of the host.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Received {
    /// A sentence to show.
    pub notice: Option<String>,
    /// Close the connection and open another.
    pub reconnect: bool,
}

impl Replica {
    pub fn new(tab: Tab) -> Self {
        let (confirmed, shown, pending, history) = Default::default();
        Self {
            tab,
            counter: 0,
            link: Link::Down,
            session: None,
            confirmed,
            pending,
            shown,
            history,
        }
    }

    /// The design to show, with this tab's pending edits.
    pub fn design(&self) -> &Design {
        &self.shown
    }

    /// Known once the first snapshot has arrived.
    pub fn access(&self) -> Option<&Access> {
        self.session.as_ref().map(|(_, access)| access)
    }

    pub fn can_edit(&self) -> bool {
        matches!(self.access(), Some(Access::Edit { .. }))
    }

    pub fn status(&self) -> Status {
        match self.link {
            Link::Down => Status::Offline,
            Link::Greeting => Status::Connecting,
            Link::Up if self.pending.is_empty() => Status::Saved,
            Link::Up => Status::Saving,
            Link::Outdated => Status::Outdated,
        }
    }

    /// Makes one change. Changes in a row with the same `gesture`, such as the keystrokes in one
    /// input, undo as one.
    pub fn edit(&mut self, edits: Vec<Edit>, gesture: Option<&str>) -> Result<(), EditError> {
        let before = self.shown.clone();
        if self.commit(edits)? {
            self.history.record(before, self.shown.clone(), gesture);
        }
        Ok(())
    }

    /// Makes the next change a step of its own, as when an input loses focus.
    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    pub fn can_undo(&self) -> bool {
        self.history.can(Direction::Undo)
    }

    pub fn can_redo(&self) -> bool {
        self.history.can(Direction::Redo)
    }

    /// Reverts this tab's last change, except where someone else has changed the same thing since.
    pub fn undo(&mut self) -> Result<(), EditError> {
        self.travel(Direction::Undo)
    }

    pub fn redo(&mut self) -> Result<(), EditError> {
        self.travel(Direction::Redo)
    }

    fn travel(&mut self, direction: Direction) -> Result<(), EditError> {
        let Some(step) = self.history.take(direction) else { return Ok(()) };
        let before = self.shown.clone();
        if !self.commit(step.reversal(&before)?)? {
            let message = "Someone else has changed that since, so it stays as it is.";
            return Err(EditError::new(Id::ROOT, message));
        }
        self.history.record_reversal(direction, before, self.shown.clone());
        Ok(())
    }

    /// Queues the edits if they change anything, and says whether they do.
    fn commit(&mut self, edits: Vec<Edit>) -> Result<bool, EditError> {
        if !self.can_edit() {
            let reason = match self.access() {
                Some(_) => "This link is for viewing. Fork the design to edit a copy.",
                None => "The design is still loading.",
            };
            return Err(EditError::new(Id::ROOT, reason));
        }
        let edited = self.shown.apply(&edits)?;
        if edited == self.shown {
            return Ok(false);
        }
        self.shown = edited;
        self.counter += 1;
        let transaction = Transaction { tab: self.tab, counter: self.counter, edits: edits.into() };
        self.pending.push(Pending { transaction, is_sent: false });
        Ok(true)
    }

    /// The unconfirmed transactions, to store before they are sent.
    pub fn queue(&self) -> Queue {
        let transactions = self.pending.iter().map(|pending| pending.transaction.clone());
        Queue { format: PROTOCOL, transactions: transactions.collect() }
    }

    /// Takes over the queue of a closed tab. One in another format is handed back untouched.
    pub fn adopt(&mut self, queue: Queue) -> Result<(), Queue> {
        if queue.format != PROTOCOL {
            return Err(queue);
        }
        let identity = |transaction: &Transaction| (transaction.tab, transaction.counter);
        let held = std::mem::take(&mut self.pending);
        let adopted = (queue.transactions.into_iter())
            .map(|transaction| Pending { transaction, is_sent: false });
        self.pending =
            held.into_iter().chain(adopted).unique_by(|one| identity(&one.transaction)).collect();
        // A later counter sent first would make the server take the earlier ones for duplicates.
        let tabs = self.pending.iter().map(|one| one.transaction.tab).unique().collect_vec();
        self.pending.sort_by_key(|Pending { transaction, .. }| {
            (tabs.iter().position(|tab| *tab == transaction.tab), transaction.counter)
        });
        self.replay();
        Ok(())
    }

    /// The message with which to open a new connection.
    pub fn connect(&mut self) -> ClientMessage {
        self.link = Link::Greeting;
        let tabs = self.pending.iter().map(|pending| pending.transaction.tab);
        ClientMessage::Hello(Hello {
            protocol: PROTOCOL,
            known: self.session.as_ref().map(|(version, _)| *version),
            tabs: tabs.chain([self.tab]).unique().collect(),
        })
    }

    pub fn disconnect(&mut self) {
        if self.link != Link::Outdated {
            self.link = Link::Down;
        }
    }

    /// The transactions that this connection has not carried yet, in order.
    pub fn outgoing(&mut self) -> Vec<ClientMessage> {
        let is_up = self.link == Link::Up;
        let unsent = self.pending.iter_mut().filter(|pending| is_up && !pending.is_sent);
        let messages = unsent.map(|pending| {
            pending.is_sent = true;
            ClientMessage::Submit(pending.transaction.clone())
        });
        messages.collect()
    }

    pub fn receive(&mut self, message: ServerMessage) -> Received {
        let notice = match message {
            ServerMessage::Snapshot(snapshot) => return self.restart(snapshot),
            ServerMessage::Accepted(entry) => return self.advance(&entry),
            ServerMessage::Duplicate { tab, counter } => {
                self.withdraw(tab, counter);
                self.replay();
                None
            }
            ServerMessage::Rejected { tab, counter, reason } => {
                let own = self.withdraw(tab, counter);
                self.replay();
                own.map(|_| format!("A change was not saved. {reason}"))
            }
            ServerMessage::Failed { reason } => {
                return Received { notice: Some(reason), ..self.hang_up() };
            }
            ServerMessage::Outdated { .. } => {
                self.link = Link::Outdated;
                None
            }
        };
        Received { notice, reconnect: false }
    }

    fn restart(&mut self, Snapshot { version, design, counters, access }: Snapshot) -> Received {
        match design {
            Some(design) => self.confirmed = design,
            None if self.session.as_ref().is_some_and(|(held, _)| *held == version) => {}
            None => return self.hang_up(),
        }
        (self.session, self.link) = (Some((version, access)), Link::Up);
        self.pending.retain_mut(|Pending { transaction, is_sent }| {
            *is_sent = false;
            !counters
                .iter()
                .any(|(tab, last)| *tab == transaction.tab && transaction.counter <= *last)
        });
        self.replay();
        Received::default()
    }

    fn advance(&mut self, Entry { sequence, transaction }: &Entry) -> Received {
        let (Link::Up, Some((version, _))) = (self.link, &mut self.session) else {
            return Received::default();
        };
        if *sequence <= version.sequence {
            return Received::default();
        }
        if *sequence != version.sequence + 1 {
            return self.hang_up();
        }
        let Ok(next) = self.confirmed.apply(&transaction.edits) else {
            // This copy differs from the server's, so its version must not spare it a snapshot.
            version.epoch = !version.epoch;
            return self.hang_up();
        };
        version.sequence = *sequence;
        let before = std::mem::replace(&mut self.confirmed, next);
        let own = self.withdraw(transaction.tab, transaction.counter);
        // The first in line was already shown on top of the same design, so nothing moves. Replaying
        // here would make a long offline queue take quadratic time to confirm.
        if own != Some(0) {
            self.replay();
        }
        let notice = (own.is_some() && misses(&before, &transaction.edits))
            .then(|| "Someone else deleted what you were editing.".to_owned());
        Received { notice, reconnect: false }
    }

    /// Drops a pending transaction, and returns the place that it had in the queue.
    fn withdraw(&mut self, tab: Tab, counter: u64) -> Option<usize> {
        let index = (self.pending.iter())
            .position(|one| (one.transaction.tab, one.transaction.counter) == (tab, counter))?;
        self.pending.remove(index);
        Some(index)
    }

    fn hang_up(&mut self) -> Received {
        self.disconnect();
        Received { notice: None, reconnect: true }
    }

    /// A transaction that no longer applies is skipped here; whether it stands is the server's call.
    fn replay(&mut self) {
        self.shown = self.pending.iter().fold(self.confirmed.clone(), |design, pending| {
            design.apply(&pending.transaction.edits).unwrap_or(design)
        });
    }
}

/// Whether any of the edits is to a part that `design` no longer has.
fn misses(design: &Design, edits: &[Edit]) -> bool {
    let mut added = BTreeSet::new();
    edits.iter().any(|edit| {
        let needed = match edit {
            Edit::Remove { .. } => return false,
            Edit::Add { id, part } => {
                added.insert(*id);
                part.parent
            }
            _ => edit.id(),
        };
        design.part(needed).is_none() && !added.contains(&needed)
    })
}
