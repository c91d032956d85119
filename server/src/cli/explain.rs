//! `keywright explain`.

use keywright_engine::check::{self, RULES, Rule};
use keywright_engine::design::{Severity, nearest};

use super::{Failure, Outcome, output};

const EXAMPLES: &str = "\
Examples:
  keywright explain
  keywright explain wrong-order";

const WIDTH: usize = 88;

/// Say what a rule of `check` finds, why it matters and what to do
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// The rule's name [default: list them all]
    rule: Option<String>,
}

impl Explain {
    pub fn run(self) -> Result<Outcome, Failure> {
        let text = match &self.rule {
            None => RULES
                .iter()
                .map(|rule| format!("{:<22}{:<9}{}\n", rule.name, level(rule), rule.summary))
                .collect(),
            Some(name) => {
                let rule = check::rule(&name.to_ascii_lowercase()).ok_or_else(|| unknown(name))?;
                let [summary, explanation, remedy] = [rule.summary, rule.explanation, rule.remedy]
                    .map(|text| textwrap::fill(text, WIDTH));
                format!(
                    "{} ({})\n\n{summary}\n\n{explanation}\n\n{remedy}\n",
                    rule.name,
                    level(rule)
                )
            }
        };
        output::print(&text).map(|()| Outcome::Fine)
    }
}

fn level(rule: &Rule) -> &'static str {
    if rule.severity == Severity::Error { "error" } else { "warning" }
}

fn unknown(name: &str) -> Failure {
    let meant = nearest(name, RULES.iter().map(|rule| rule.name))
        .map(|meant| format!("Did you mean `{meant}`?"));
    Failure::new(format!("there is no rule `{name}`"))
        .hint(meant.unwrap_or_else(|| "`keywright explain` lists them.".into()))
}
