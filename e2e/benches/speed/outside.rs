//! The rows for the command line and for HTTP.

use std::{
    io,
    process::{Command, Stdio},
    time::Instant,
};

use keywright_e2e::{Result, create_workspace};

use crate::Subject;

const ROUNDS: usize = 5;

pub const ROWS: [Row; 6] = [
    Row { name: "`keywright check`", action: |it, _| command(it, "check", &[]) },
    Row { name: "`keywright run`", action: |it, _| command(it, "run", &["p0"]) },
    Row {
        name: "`keywright export --to items`",
        action: |it, _| command(it, "export", &["--to", "items"]),
    },
    Row {
        name: "HTTP: create a workspace",
        action: |it, _| create_workspace(&it.server, &it.text).map(drop),
    },
    Row { name: "HTTP: get the design", action: |it, _| get_design(it) },
    Row { name: "HTTP: put the design with one change", action: put_design },
];

pub struct Row {
    pub name: &'static str,
    /// Takes the number of the round.
    action: fn(&Subject, usize) -> Result,
}

impl Row {
    pub fn measure(&self, subject: &Subject) -> Result<Vec<f64>> {
        let timed = |round| {
            let start = Instant::now();
            (self.action)(subject, round)?;
            Ok(start.elapsed().as_secs_f64() * 1000.0)
        };
        (0..ROUNDS).map(timed).collect()
    }
}

fn command(subject: &Subject, verb: &str, options: &[&str]) -> Result {
    let output = Command::new(&subject.binary)
        .arg(verb)
        .arg(&subject.file)
        .args(options)
        .stdout(Stdio::null())
        .output()?;
    if output.status.success() {
        Ok(())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into())
    }
}

fn design_url(subject: &Subject) -> String {
    format!("{}/design", subject.link.replace("/w/", "/api/workspaces/"))
}

fn get_design(subject: &Subject) -> Result {
    let body = ureq::get(design_url(subject)).call()?.into_body();
    io::copy(&mut body.into_reader(), &mut io::sink())?;
    Ok(())
}

fn put_design(subject: &Subject, round: usize) -> Result {
    ureq::put(design_url(subject)).send(subject.text.replacen(
        "Benchmark",
        &format!("Round {round}"),
        1,
    ))?;
    Ok(())
}
