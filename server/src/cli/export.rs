//! `keywright export`.

use std::{path::PathBuf, sync::Arc};

use clap::ValueEnum;
use keywright_engine::{
    design::{Diagnostic, Sample, Schema, Severity, Table},
    exchange::{create_table, items},
};
use serde_json::Value as Json;

use super::{
    Failure, Outcome,
    input::DesignFile,
    output::Output,
    report::{self, Report},
};

const EXAMPLES: &str = "\
Examples:
  keywright export shop.toml --to create-table -o table.json
  aws dynamodb create-table --cli-input-json file://table.json
  keywright export shop.toml --to items --table Shop";

/// Write a design in another format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    /// The design file
    file: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,
    /// Only this table [default: all]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The input of DynamoDB's CreateTable
    CreateTable,
    /// The sample items in typed JSON, one {"Item": …} a line
    Items,
}

impl Export {
    pub fn run(self) -> Result<Outcome, Failure> {
        let file = DesignFile::read(&self.file)?;
        let sample = Sample::new(&file.design);
        // What has an error is left out of the sample, and would be missing from the export.
        file.refuse_errors(sample.diagnostics().filter(|one| self.to.depends_on(&file, one)))?;
        let tables = self.tables(sample.schema())?;
        let text = match (self.to, tables) {
            (Format::Items, _) => tables.iter().map(|table| items::write(&sample, table)).collect(),
            (Format::CreateTable, [table]) => format!("{:#}\n", create_table::write(table)),
            (Format::CreateTable, _) => {
                format!(
                    "{:#}\n",
                    Json::from_iter(tables.iter().map(|table| create_table::write(table)))
                )
            }
        };
        self.output.write(&text)?;
        if tables.len() > 1 {
            let message =
                format!("this holds {} tables, and DynamoDB takes one at a time", tables.len());
            report::show(&[Report::new(Severity::Warning, message).hint("--table chooses one.")]);
        }
        Ok(Outcome::Fine)
    }

    fn tables<'a>(&self, schema: &'a Schema) -> Result<&'a [Arc<Table>], Failure> {
        if schema.tables.is_empty() {
            return Err(Failure::new("the design has no table"));
        }
        let Some(name) = &self.table else { return Ok(&schema.tables) };
        let known = schema.tables.iter().map(|table| table.name());
        let table = schema.table(name).ok_or_else(|| Failure::unknown("table", name, known))?;
        Ok(std::slice::from_ref(table))
    }
}

impl Format {
    fn depends_on(self, file: &DesignFile, diagnostic: &Diagnostic) -> bool {
        match self {
            Self::CreateTable => file.is_about_tables(diagnostic),
            Self::Items => file.is_about_items(diagnostic),
        }
    }
}
