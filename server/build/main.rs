//! Builds the browser app and lists the files that the server embeds, so that `cargo` is the only tool.

#[cfg(feature = "web")]
mod app;
#[cfg(feature = "web")]
mod bundle;

use std::{env, fs, path::PathBuf, process::ExitCode};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    // Cargo shows the nested build's diagnostics only if this script fails.
    match write_asset_list() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Writes the `&[Asset]` expression that `src/http/assets.rs` includes.
fn write_asset_list() -> Result<()> {
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // Linting the server needs no app.
    #[cfg(feature = "web")]
    let entries = if cfg!(clippy) { String::new() } else { bundle::entries(&out)? };
    #[cfg(not(feature = "web"))]
    let entries = "";
    Ok(fs::write(out.join("assets.rs"), format!("&[{entries}]"))?)
}
