//! The one thread that writes. It syncs once for everyone who is waiting (group commit).

use std::{io, sync::Arc, thread};

use tokio::sync::{mpsc, oneshot};

use super::disk::{Batch, Disk};

const QUEUE_LENGTH: usize = 256;

type Job = (Batch, oneshot::Sender<io::Result<()>>);

pub struct Writer {
    queue: mpsc::Sender<Job>,
}

impl Writer {
    pub fn start(disk: Arc<Disk>) -> io::Result<Self> {
        let (queue, jobs) = mpsc::channel(QUEUE_LENGTH);
        thread::Builder::new().name("store".to_owned()).spawn(move || work(&disk, jobs))?;
        Ok(Self { queue })
    }

    /// Returns once `batch` is on disk.
    pub async fn commit(&self, batch: Batch) -> io::Result<()> {
        let stopped = || io::Error::other("the store's writer has stopped");
        let (answer, outcome) = oneshot::channel();
        self.queue.send((batch, answer)).await.map_err(|_| stopped())?;
        outcome.await.map_err(|_| stopped())?
    }
}

fn work(disk: &Disk, mut jobs: mpsc::Receiver<Job>) {
    let mut group = Vec::new();
    while jobs.blocking_recv_many(&mut group, QUEUE_LENGTH) > 0 {
        let written = group.iter().try_for_each(|(batch, _)| disk.write(batch));
        let outcome = written.and_then(|()| disk.sync());
        for (_, answer) in group.drain(..) {
            let copy = |error: &io::Error| io::Error::new(error.kind(), error.to_string());
            // Whoever asked may have left meanwhile.
            answer.send(outcome.as_ref().copied().map_err(copy)).ok();
        }
    }
}
