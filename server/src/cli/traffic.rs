//! What `simulate` and `cost` share: the design's model, the choice of traffic, and columns of text.

use std::path::Path;

use itertools::Itertools;
use keywright_engine::{
    design::Diagnostic,
    load::{LoadError, Model, Settings},
};
use unicode_width::UnicodeWidthStr;

use super::{Failure, Outcome, input::DesignFile, output, report::printable};

#[derive(clap::Args)]
pub struct Traffic {
    /// One of the design's scenarios [default: an hour at the patterns' rates]
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Multiply every rate
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, allow_negative_numbers = true)]
    scale: f64,
}

/// A design without errors, and how to run it.
pub struct Loaded {
    file: DesignFile,
    pub model: Model,
    pub settings: Settings,
}

impl Traffic {
    pub fn load(&self, path: &Path) -> Result<Loaded, Failure> {
        let file = DesignFile::read(path)?;
        let model = Model::new(&file.design);
        let schema = model.schema();
        // A part that has an error would be missing from the figures.
        file.refuse_errors(schema.diagnostics.iter().cloned())?;
        if schema.tables.is_empty() {
            return Err(Failure::new("the design has no table"));
        }
        let mut settings = Settings::default();
        settings.overrides.scale = self.scale;
        if let Some(name) = &self.scenario {
            let known = schema.scenarios.iter().map(|scenario| &scenario.name);
            let found = schema.scenarios.iter().find(|scenario| *scenario.name == **name);
            settings.scenario = found.ok_or_else(|| Failure::unknown("scenario", name, known))?.id;
        }
        Ok(Loaded { file, model, settings })
    }
}

impl Loaded {
    pub fn failure(&self, error: LoadError) -> Failure {
        match error.place {
            Some(place) => Failure(self.file.reports([&Diagnostic::error(place, error.message)])),
            None => Failure::new(error.message),
        }
    }
}

/// With `--json`, a failure is one JSON object too.
pub fn finish(json: bool, ended: Result<(), Failure>) -> Result<Outcome, Failure> {
    match ended {
        Err(Failure(reports)) if json => {
            output::print_json(&serde_json::json!({ "diagnostics": reports }))?;
            Ok(Outcome::BadInput)
        }
        ended => ended.map(|()| Outcome::Fine),
    }
}

/// Lines up rows: the first column to the left, and the figures to the right.
pub fn columns<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows = [heading.map(str::to_owned)].into_iter().chain(rows);
    let rows = rows.map(|row| row.map(|cell| printable(&cell))).collect_vec();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let mut cells = row.iter().zip(widths).enumerate().map(|(at, (cell, width))| {
            let gap = " ".repeat(width - cell.width());
            if at == 0 { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
        });
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// One sentence a line, after `margin`.
pub fn lines(margin: &str, sentences: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    sentences.into_iter().map(|it| [margin, &printable(it.as_ref()), "\n"].concat()).collect()
}
