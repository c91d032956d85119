//! `keywright check`.

use std::path::{Path, PathBuf};

use keywright_engine::design::{Sample, Severity};
use serde_json::json;

use super::{
    Failure, Outcome,
    input::DesignFile,
    output::{self, count},
    report::{self, Report, printable},
};

const EXAMPLES: &str = "\
Examples:
  keywright check shop.toml
  keywright check designs/*.toml --json
  git show main:shop.toml | keywright check -";

/// Report what is wrong in design files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// The design files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

struct Checked {
    outcome: Outcome,
    reports: Vec<Report>,
    summary: Option<String>,
}

impl Check {
    /// A file that cannot be read does not stop the others from being checked.
    pub fn run(self) -> Result<Outcome, Failure> {
        let (mut worst, mut all) = (Outcome::Fine, Vec::new());
        for path in &self.files {
            let Checked { outcome, reports, summary } = check(path).unwrap_or_else(|failure| {
                Checked { outcome: Outcome::BadInput, reports: failure.0, summary: None }
            });
            worst = worst.max(outcome);
            if self.json {
                all.extend(reports);
            } else {
                report::show(&reports);
                summary.as_deref().map_or(Ok(()), output::print)?;
            }
        }
        if self.json {
            let (errors, warnings) = tally(&all);
            output::print_json(
                &json!({ "errors": errors, "warnings": warnings, "diagnostics": all }),
            )?;
        }
        Ok(worst)
    }
}

fn check(path: &Path) -> Result<Checked, Failure> {
    let file = DesignFile::read(path)?;
    let sample = Sample::new(&file.design);
    let reports = file.reports(&Vec::from_iter(sample.diagnostics()));
    let (errors, warnings) = tally(&reports);
    let schema = sample.schema();
    let contents = [
        count(schema.tables.len(), "table", "tables"),
        count(schema.entities.len(), "entity", "entities"),
        count(schema.patterns.len(), "pattern", "patterns"),
        count(sample.rows().count(), "item", "items"),
    ];
    let summary = format!(
        "{}: {}, {} ({})\n",
        printable(&file.input.name),
        count(errors, "error", "errors"),
        count(warnings, "warning", "warnings"),
        contents.join(", "),
    );
    let outcome = if errors == 0 { Outcome::Fine } else { Outcome::ErrorsFound };
    Ok(Checked { outcome, reports, summary: Some(summary) })
}

/// How many errors, and how many warnings.
fn tally(reports: &[Report]) -> (usize, usize) {
    let errors = reports.iter().filter(|report| report.severity == Severity::Error).count();
    (errors, reports.len() - errors)
}
