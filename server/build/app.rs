//! Compiles the `app` crate to WebAssembly and generates its JavaScript glue.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use wasm_bindgen_cli_support::Bindgen;

use crate::Result;

const TARGET: &str = "wasm32-unknown-unknown";

/// Returns the folder that holds `app.js`, `app_bg.wasm` and the `start.js` that runs them.
pub fn build(root: &Path, out: &Path, release: bool) -> Result<PathBuf> {
    install_target()?;
    let wasm = compile(root, out, release)?;
    let folder = out.join("app");
    // Written last, so its time says when the glue was complete.
    let start = folder.join("start.js");
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified(&start) <= modified(&wasm) {
        Bindgen::new()
            .input_path(&wasm)
            .out_name("app")
            .web(true)?
            .omit_default_module_path(false)
            .remove_name_section(release)
            .remove_producers_section(release)
            .generate(&folder)?;
        fs::write(start, "import start from \"./app.js\";\nstart();\n")?;
    }
    Ok(folder)
}

fn install_target() -> Result<()> {
    let query = ["--print", "target-libdir", "--target", TARGET];
    let library = Command::new(env::var("RUSTC")?).args(query).output()?.stdout;
    if Path::new(String::from_utf8(library)?.trim()).exists() {
        return Ok(());
    }
    println!("cargo::warning=the browser app needs the {TARGET} target; adding it with rustup");
    let added = Command::new("rustup").args(["target", "add", TARGET]).status();
    if added.is_ok_and(|status| status.success()) {
        return Ok(());
    }
    Err(format!(
        "`rustup target add {TARGET}` failed. Install that target, or pass \
         --no-default-features to build the command line without the browser app."
    )
    .into())
}

fn compile(root: &Path, out: &Path, release: bool) -> Result<PathBuf> {
    let profile = if release { "wasm-release" } else { "wasm-dev" };
    // The outer cargo locks its own folder. `out` is `target/PROFILE/build/CRATE/out`.
    let target_dir = out.ancestors().nth(4).unwrap_or(out).join("app");
    let status = Command::new(env::var("CARGO")?)
        .current_dir(root)
        .args(["build", "--package", "keywright-app", "--target", TARGET, "--profile", profile])
        .arg("--target-dir")
        .arg(&target_dir)
        // These describe the server's build, not the app's.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("the browser app did not compile".into());
    }
    Ok(target_dir.join(TARGET).join(profile).join("keywright-app.wasm"))
}
