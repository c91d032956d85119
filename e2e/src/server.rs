//! A `keywright serve` process with a data folder of its own. The server's tests use this file too.

use std::{
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

/// Dropping it ends the process and deletes the data.
pub struct Server {
    binary: PathBuf,
    options: Vec<String>,
    process: Child,
    port: u16,
    data: TempDir,
}

impl Server {
    /// Returns once the server listens. `options` are further arguments of `serve`.
    pub fn start(binary: &Path, options: &[&str]) -> io::Result<Self> {
        let options: Vec<String> = options.iter().map(|&option| option.to_owned()).collect();
        let data = TempDir::new()?;
        let (process, port) = spawn(binary, &options, data.path(), 0)?;
        Ok(Self { binary: binary.to_owned(), options, process, port, data })
    }

    /// The full URL of `path`, which starts with a slash.
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn data_folder(&self) -> &Path {
        self.data.path()
    }

    pub fn process(&mut self) -> &mut Child {
        &mut self.process
    }

    /// Ends the process without warning, as a crash would.
    pub fn kill(&mut self) -> io::Result<()> {
        self.process.kill()?;
        self.process.wait().map(drop)
    }

    /// Kills the server if it runs, and starts it on the same port and data.
    pub fn restart(&mut self) -> io::Result<()> {
        self.kill()?;
        (self.process, _) = spawn(&self.binary, &self.options, self.data.path(), self.port)?;
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill().ok();
    }
}

fn spawn(binary: &Path, options: &[String], data: &Path, port: u16) -> io::Result<(Child, u16)> {
    let mut process = Command::new(binary)
        .args(["serve", "--port", &port.to_string(), "--data"])
        .arg(data)
        .args(options)
        .stdout(Stdio::piped())
        .spawn()?;
    let mut greeting = String::new();
    if let Some(output) = process.stdout.as_mut() {
        BufReader::new(output).read_line(&mut greeting)?;
    }
    match greeting.trim().rsplit(':').next().and_then(|port| port.parse().ok()) {
        Some(port) => Ok((process, port)),
        None => {
            process.kill()?;
            let status = process.wait()?;
            Err(io::Error::other(format!("the server printed no URL ({status}): {greeting}")))
        }
    }
}
