//! `keywright import`: other tools' files to a design.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use keywright_engine::{
    design::{Design, Ids, file},
    exchange::{self, Imported},
};

use super::{
    Outcome,
    input::Input,
    output::Output,
    report::{Failure, printable},
};

const EXAMPLES: &str = "\
Examples:
  keywright import model.json -o shop.toml
  keywright import orders.json billing.json -o all.toml

What was repaired, flagged, guessed or left out is listed on standard error.";

/// Turn NoSQL Workbench models into a design, with entities, key templates and patterns
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Import {
    /// NoSQL Workbench models or design files; several are merged
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Import {
    pub fn run(self) -> Result<Outcome, Failure> {
        // Any seed will do but the importer's own, which is zero.
        let mut ids = Ids::new(1);
        let mut merged: Option<Design> = None;
        for path in &self.files {
            let (name, design) = read(path)?;
            merged = Some(match merged {
                None => design,
                Some(earlier) => exchange::merge(&earlier, &design, &mut ids).map_err(|error| {
                    Failure::new(format!("cannot merge {name} with the files before it: {error}"))
                        .hint("Import each file by itself, rename what they share, then import the two designs.")
                })?,
            });
        }
        self.output.write(&file::write(&merged.unwrap_or_default()))?;
        Ok(Outcome::Fine)
    }
}

/// Imports one file and prints its notes.
fn read(path: &Path) -> Result<(String, Design), Failure> {
    let input = Input::read(path)?;
    let Imported { design, notes } =
        exchange::import(&input.text).map_err(|error| Failure::unreadable(error, &input))?;
    for note in notes {
        // With standard error closed, there is nowhere left to complain.
        writeln!(anstream::stderr(), "{}", printable(&format!("{}: {note}", input.name))).ok();
    }
    Ok((input.name, design))
}
