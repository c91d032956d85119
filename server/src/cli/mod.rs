//! The command line: one file for each command.

mod serve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A workbench for DynamoDB single-table design
#[derive(Parser)]
#[command(name = "keywright", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let Command::Serve(serve) = cli.command.unwrap_or(Command::Serve(cli.serve));
    match serve.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
