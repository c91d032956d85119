//! One workspace's history: a snapshot, and a log of the entries since.

use std::{io, sync::Arc};

use keywright_engine::sync::{Entry, Ledger};
use tokio::task::block_in_place;

use super::{Store, WorkspaceId, disk::Batch, log_prefix, snapshot_key};

/// A log this short replays in no time, however small the snapshot.
const SHORT_LOG_BYTES: usize = 64 << 10;

/// The only writer of its workspace's history.
pub struct Journal {
    store: Arc<Store>,
    workspace: WorkspaceId,
    snapshot_bytes: usize,
    log_bytes: usize,
}

impl Journal {
    pub fn open(store: Arc<Store>, workspace: WorkspaceId) -> io::Result<(Self, Ledger)> {
        let snapshot = store.disk.get(&snapshot_key(&workspace))?;
        let snapshot = snapshot.ok_or_else(|| io::Error::other("the snapshot is missing"))?;
        let mut ledger: Ledger = serde_json::from_slice(&snapshot)?;
        let log = store.disk.scan(&log_prefix(&workspace))?;
        for entry in &log {
            ledger.replay(&serde_json::from_slice(entry)?).map_err(io::Error::other)?;
        }
        let log_bytes = log.iter().map(Vec::len).sum();
        Ok((Self { store, workspace, snapshot_bytes: snapshot.len(), log_bytes }, ledger))
    }

    /// Returns once `entries`, which lead to `ledger`, are on disk.
    ///
    /// A log that outgrows its snapshot gives way to a new one. So the time to open a workspace
    /// follows its size and not its age, and snapshots cost a fixed share of what edits do.
    pub async fn append(&mut self, entries: &[Entry], ledger: &Ledger) -> io::Result<()> {
        let batch = block_in_place(|| self.batch(entries, ledger))?;
        self.store.writer.commit(batch).await
    }

    fn batch(&mut self, entries: &[Entry], ledger: &Ledger) -> io::Result<Batch> {
        let log = log_prefix(&self.workspace);
        let mut batch = Batch::default();
        for entry in entries {
            let json = serde_json::to_vec(entry)?;
            self.log_bytes += json.len();
            batch.put.push((format!("{log}{:020}", entry.sequence), json));
        }
        if self.log_bytes <= self.snapshot_bytes.max(SHORT_LOG_BYTES) {
            return Ok(batch);
        }
        let snapshot = serde_json::to_vec(ledger)?;
        (self.snapshot_bytes, self.log_bytes) = (snapshot.len(), 0);
        Ok(Batch { clear: vec![log], put: vec![(snapshot_key(&self.workspace), snapshot)] })
    }
}

#[cfg(test)]
mod tests {
    use keywright_engine::design::{Design, Edit, Id};
    use tempfile::TempDir;

    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    async fn the_log_stays_short_and_always_replays_to_the_same_ledger() {
        let folder = TempDir::new().unwrap();
        let store = Arc::new(Store::open(folder.path()).unwrap());
        let workspace = store.create(Design::default()).await.unwrap().workspace;
        let open = || Journal::open(store.clone(), workspace.clone()).unwrap();
        let (mut journal, mut ledger) = open();
        for round in 0..50 {
            let edit = Edit::set(Id::ROOT, "description", round.to_string().repeat(3000));
            let entry = ledger.submit_edits(vec![edit]).unwrap();
            journal.append(&[entry], &ledger).await.unwrap();
            let (reopened, replayed) = open();
            assert!(replayed == ledger);
            assert!(reopened.log_bytes <= SHORT_LOG_BYTES);
        }
    }
}
