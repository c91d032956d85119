//! The data folder: private to its user, held by one server at a time, and of a known format.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::{self, Write},
    path::Path,
};

use tempfile::NamedTempFile;

/// Changes whenever an older Keywright could misread what is stored.
const FORMAT: &str = "1";

/// Creates `folder` if need be. Other servers are kept out until the returned file is dropped.
pub fn claim(folder: &Path) -> io::Result<File> {
    let mut builder = DirBuilder::new();
    // The folder holds every workspace's edit link.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;

    let lock = File::create(folder.join("keywright.lock"))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => io::Error::other("another Keywright server is using it"),
        TryLockError::Error(error) => error,
    })?;
    check_format(folder)?;
    Ok(lock)
}

fn check_format(folder: &Path) -> io::Result<()> {
    let path = folder.join("keywright.format");
    if !path.try_exists()? {
        let mut file = NamedTempFile::new_in(folder)?;
        writeln!(file, "{FORMAT}")?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
    }
    match fs::read_to_string(path)?.trim() {
        FORMAT => Ok(()),
        other => Err(io::Error::other(format!(
            "it has format {other}, and this Keywright reads format {FORMAT}; upgrade Keywright"
        ))),
    }
}
