//! Orders one workspace's changes, and tells of each only once it is on disk.

use std::{io, sync::Arc};

use keywright_engine::{
    design::{Ids, file},
    sync::{Entry, Ledger, Outcome, ServerMessage, Transaction, Version},
};
use tokio::{sync::broadcast, task::block_in_place};

use super::workspace::{Answer, Command, ConnectionId, Event, Precondition, Refusal};
use crate::store::{Journal, Store, WorkspaceId};

/// A connection that falls this far behind is closed, and catches up from a snapshot.
const EVENT_BACKLOG: usize = 512;

pub struct Keeper {
    id: WorkspaceId,
    /// Always what the disk holds.
    ledger: Ledger,
    journal: Journal,
    events: broadcast::Sender<Event>,
}

/// A group of changes that nobody has been told of yet.
struct Draft {
    ledger: Ledger,
    entries: Vec<Entry>,
    messages: Vec<(Option<ConnectionId>, ServerMessage)>,
    authors: Vec<ConnectionId>,
    answers: Vec<(Answer, Result<Version, Refusal>)>,
}

impl Keeper {
    pub fn load(store: Arc<Store>, id: WorkspaceId) -> io::Result<Self> {
        let (journal, ledger) = Journal::open(store, id.clone())?;
        Ok(Self { id, ledger, journal, events: broadcast::Sender::new(EVENT_BACKLOG) })
    }

    /// Carries out the commands with one write. Whoever sent one may have left by now, so no
    /// failure to answer matters.
    pub async fn carry_out(&mut self, commands: Vec<Command>) {
        let mut draft = block_in_place(|| self.draft(commands));
        match self.save(&draft).await {
            Ok(()) => self.ledger = draft.ledger,
            Err(error) => {
                tracing::error!(workspace = %self.id, %error, "cannot save");
                draft.fail();
            }
        }
        for (only_for, message) in draft.messages {
            if let Ok(json) = block_in_place(|| serde_json::to_string(&message)) {
                self.events.send(Event { only_for, json: json.into() }).ok();
            }
        }
        for (answer, outcome) in draft.answers {
            answer.send(outcome).ok();
        }
    }

    fn draft(&self, commands: Vec<Command>) -> Draft {
        let (entries, messages, authors, answers) = Default::default();
        let mut draft = Draft { ledger: self.ledger.clone(), entries, messages, authors, answers };
        for command in commands {
            match command {
                Command::Open(answer) => {
                    answer.send((self.ledger.clone(), self.events.subscribe())).ok();
                }
                Command::Submit { author, transaction } => draft.submit(author, transaction),
                Command::Replace { text, is_expected, answer } => {
                    let outcome = draft.replace(&text, is_expected);
                    draft.answers.push((answer, outcome));
                }
            }
        }
        draft
    }

    async fn save(&mut self, draft: &Draft) -> io::Result<()> {
        if draft.entries.is_empty() {
            return Ok(());
        }
        self.journal.append(&draft.entries, &draft.ledger).await
    }
}

impl Draft {
    fn submit(&mut self, author: ConnectionId, transaction: Transaction) {
        self.authors.push(author);
        match self.ledger.submit(transaction) {
            Outcome::Accepted(entry) => self.accept(entry),
            Outcome::Reply(message) => self.messages.push((Some(author), message)),
        }
    }

    fn replace(&mut self, text: &str, is_expected: Precondition) -> Result<Version, Refusal> {
        let version = self.ledger.version();
        if !is_expected(version) {
            return Err(Refusal::Stale);
        }
        // The epoch is random and no two replacements share a sequence number.
        let mut ids = Ids::new(version.epoch.wrapping_add(version.sequence));
        let edits = file::reread(text, self.ledger.design(), &mut ids)?.edits;
        if !edits.is_empty() {
            let entry = self.ledger.submit_edits(edits)?;
            self.accept(entry);
        }
        Ok(self.ledger.version())
    }

    fn accept(&mut self, entry: Entry) {
        self.messages.push((None, ServerMessage::Accepted(entry.clone())));
        self.entries.push(entry);
    }

    /// The store refuses every write after a failed one, so no later change overtakes these.
    fn fail(&mut self) {
        let failed = ServerMessage::Failed { reason: Refusal::Storage.to_string() };
        self.messages = self.authors.iter().map(|&author| (Some(author), failed.clone())).collect();
        for (_, outcome) in &mut self.answers {
            *outcome = Err(Refusal::Storage);
        }
    }
}
