//! Keys and values that survive a crash. No other module names sled.
//!
//! sled 0.34 needs three workarounds to keep that promise: see [`Disk::sync`], [`CHUNK_BYTES`] and
//! [`remove_partial_snapshots`].

use std::{
    fs::{self, File, OpenOptions},
    io,
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
};

/// sled moves a tree node of over about 128 KiB to a file in `blobs/`, which it never syncs. A node
/// holds about 16 values, so values are stored in pieces of this size.
const CHUNK_BYTES: usize = 4096;
/// Follows the key in each chunk's name, before the chunk's number. Keys never contain it.
const SEPARATOR: u8 = 0;
const CACHE_BYTES: u64 = 32 << 20;

pub struct Disk {
    tree: sled::Db,
    /// Our own handle on sled's log.
    log: File,
    /// After a failed write, memory may hold what the disk does not, so nothing is trusted again.
    failed: AtomicBool,
}

/// Changes that reach the disk together or not at all.
#[derive(Default)]
pub struct Batch {
    /// Every key that starts with one of these is removed first.
    pub clear: Vec<String>,
    pub put: Vec<(String, Vec<u8>)>,
}

impl Disk {
    /// The caller keeps other processes out of `folder`.
    pub fn open(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        remove_partial_snapshots(folder)?;
        let tree = sled::Config::new().path(folder).cache_capacity(CACHE_BYTES).open()?;
        let open = |name| OpenOptions::new().write(true).open(folder.join(name));
        open("conf")?.sync_all()?;
        // Windows cannot open a folder, and journals its entries anyway.
        if cfg!(unix) {
            for created in folder.ancestors().take(2) {
                File::open(created)?.sync_all()?;
            }
        }
        Ok(Self { tree, log: open("db")?, failed: AtomicBool::new(false) })
    }

    pub fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.read(&chunk_prefix(key))?.pop())
    }

    /// The values of the keys that start with `prefix`, in key order.
    pub fn scan(&self, prefix: &str) -> io::Result<Vec<Vec<u8>>> {
        self.read(prefix.as_bytes())
    }

    /// Applies `batch`, which is durable only after the next [`Disk::sync`].
    pub fn write(&self, batch: &Batch) -> io::Result<()> {
        self.guarded(|| {
            let mut chunks = sled::Batch::default();
            let cleared = batch.clear.iter().map(|prefix| prefix.as_bytes().to_vec());
            for prefix in cleared.chain(batch.put.iter().map(|(key, _)| chunk_prefix(key))) {
                for name in self.tree.scan_prefix(prefix).keys() {
                    chunks.remove(name?);
                }
            }
            for (key, value) in &batch.put {
                let prefix = chunk_prefix(key);
                for (number, chunk) in (0u32..).zip(value.chunks(CHUNK_BYTES)) {
                    chunks.insert([&prefix, &number.to_be_bytes()[..]].concat(), chunk);
                }
            }
            Ok(self.tree.apply_batch(chunks)?)
        })
    }

    /// On Linux, sled's `flush` only calls `sync_file_range`, which a power cut can undo.
    pub fn sync(&self) -> io::Result<()> {
        self.guarded(|| {
            self.tree.flush()?;
            self.log.sync_all()
        })
    }

    fn read(&self, prefix: &[u8]) -> io::Result<Vec<Vec<u8>>> {
        self.check_health()?;
        let mut values: Vec<Vec<u8>> = Vec::new();
        for entry in self.tree.scan_prefix(prefix) {
            let (name, chunk) = entry?;
            match values.last_mut() {
                Some(value) if !name.ends_with(&0u32.to_be_bytes()) => value.extend(&*chunk),
                _ => values.push(chunk.to_vec()),
            }
        }
        Ok(values)
    }

    fn guarded(&self, change: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        self.check_health()?;
        change().inspect_err(|_| self.failed.store(true, Ordering::SeqCst))
    }

    fn check_health(&self) -> io::Result<()> {
        if self.failed.load(Ordering::SeqCst) {
            return Err(io::Error::other("an earlier write failed; free the disk and restart"));
        }
        Ok(())
    }
}

fn chunk_prefix(key: &str) -> Vec<u8> {
    [key.as_bytes(), &[SEPARATOR]].concat()
}

/// A crash can leave half of a `snap.*.generating` file, which sled then reads and calls corrupt.
/// It only summarises the log, so nothing is lost with it.
fn remove_partial_snapshots(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "generating") {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn put(key: &str, value: &[u8]) -> Batch {
        Batch { put: vec![(key.to_owned(), value.to_vec())], ..Batch::default() }
    }

    #[test]
    fn a_value_replaces_a_longer_one_and_spares_its_neighbours() {
        let folder = TempDir::new().unwrap();
        let disk = Disk::open(folder.path()).unwrap();
        disk.write(&put("a", &[1; 3 * CHUNK_BYTES])).unwrap();
        disk.write(&put("ab", &[2; CHUNK_BYTES + 1])).unwrap();
        disk.write(&put("a", b"short")).unwrap();
        assert_eq!(disk.get("a").unwrap().unwrap(), b"short");
        assert_eq!(disk.scan("a").unwrap(), [b"short".to_vec(), vec![2; CHUNK_BYTES + 1]]);

        disk.write(&Batch { clear: vec!["a".to_owned()], ..put("ac", b"new") }).unwrap();
        assert_eq!(disk.scan("").unwrap(), [b"new"]);
    }

    #[test]
    fn large_values_never_become_unsynced_blobs() {
        let folder = TempDir::new().unwrap();
        let disk = Disk::open(folder.path()).unwrap();
        for (round, bytes) in [3 << 20, 8192, 200_000, 2 << 20, 1 << 20].into_iter().enumerate() {
            let key = format!("key{}", round % 2);
            let value: Vec<u8> = (0..bytes).map(|index| (index % 251) as u8).collect();
            disk.write(&put(&key, &value)).unwrap();
            disk.sync().unwrap();
            assert!(disk.get(&key).unwrap() == Some(value));
            assert_eq!(fs::read_dir(folder.path().join("blobs")).unwrap().count(), 0);
        }
    }

    /// Linux refuses to sync `/dev/null`, which shows whether our own handle is synced.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_failed_sync_is_reported_and_hides_the_unsynced_write() {
        let folder = TempDir::new().unwrap();
        let log = File::open("/dev/null").unwrap();
        let disk = Disk { log, ..Disk::open(folder.path()).unwrap() };
        disk.write(&put("a", b"1")).unwrap();
        assert!(disk.sync().is_err());
        assert!(disk.get("a").is_err());
        assert!(disk.write(&put("b", b"2")).is_err());
    }

    #[test]
    fn half_a_snapshot_does_not_stop_it_opening() {
        let [running, crashed] = [(); 2].map(|()| TempDir::new().unwrap());
        let disk = Disk::open(running.path()).unwrap();
        disk.write(&put("a", b"kept")).unwrap();
        disk.sync().unwrap();
        for name in ["conf", "db"] {
            fs::copy(running.path().join(name), crashed.path().join(name)).unwrap();
        }
        fs::write(crashed.path().join("snap.00000000000FFFFF.generating"), [7; 40]).unwrap();
        assert_eq!(Disk::open(crashed.path()).unwrap().get("a").unwrap().unwrap(), b"kept");
    }
}
