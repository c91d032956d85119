//! Finds what the browser tests need, and installs what is missing.

use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use which::which;

use crate::Result;

/// The release that `playwright-rs` speaks to.
const DRIVER: &str = "playwright-core@1.64.0";

const BROWSERS: [&str; 7] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];

/// A package manager's install command, and its names for the two programs.
struct Manager {
    install: &'static [&'static str],
    needs_root: bool,
    node: &'static [&'static str],
    browser: &'static [&'static str],
}

const MANAGERS: [Manager; 5] = [
    Manager::linux(&["apt-get", "install", "--yes"]),
    Manager::linux(&["dnf", "install", "--assumeyes"]),
    Manager::linux(&["pacman", "--sync", "--noconfirm"]),
    Manager {
        install: &["brew", "install"],
        needs_root: false,
        node: &["node"],
        browser: &["--cask", "google-chrome"],
    },
    Manager {
        install: &["winget", "install", "--exact", "--id"],
        needs_root: false,
        node: &["OpenJS.NodeJS.LTS"],
        browser: &["Google.Chrome"],
    },
];

/// Makes Playwright's driver ready, once for all tests, and returns the browser to drive.
pub fn prepare() -> Result<PathBuf> {
    static PREPARED: LazyLock<Result<PathBuf>> = LazyLock::new(|| {
        install_driver()?;
        match env::var_os("KEYWRIGHT_BROWSER") {
            Some(browser) => Ok(browser.into()),
            None => find_or_install(&BROWSERS, |manager| manager.browser),
        }
    });
    PREPARED.as_ref().cloned().map_err(|error| error.to_string().into())
}

/// `.cargo/config.toml` tells both this function and Playwright where the driver goes.
fn install_driver() -> Result {
    let script = env::var_os("PLAYWRIGHT_CLI_JS").ok_or("run the tests through cargo")?;
    let script = Path::new(&script);
    if script.exists() {
        return Ok(());
    }
    let prefix = script.ancestors().nth(3).ok_or("PLAYWRIGHT_CLI_JS is not in node_modules")?;
    let npm = find_or_install(&["npm"], |manager| manager.node)?;
    run(Command::new(npm).args(["install", "--no-audit", DRIVER, "--prefix"]).arg(prefix))
}

fn find_or_install(names: &[&str], packages: fn(&Manager) -> &[&str]) -> Result<PathBuf> {
    let find = || names.iter().find_map(|name| which(name).ok());
    if let Some(program) = find() {
        return Ok(program);
    }
    let missing = format!("the browser tests need {}", names[0]);
    let manager = MANAGERS.iter().find(|manager| which(manager.install[0]).is_ok());
    let manager = manager.ok_or_else(|| format!("{missing}: please install it"))?;
    manager.install(packages(manager)).map_err(|error| format!("{missing}, and {error}"))?;
    find().ok_or_else(|| format!("{missing}: it is installed now, so open a new terminal").into())
}

impl Manager {
    const fn linux(install: &'static [&'static str]) -> Self {
        Self { install, needs_root: true, node: &["nodejs", "npm"], browser: &["chromium"] }
    }

    fn install(&self, packages: &[&str]) -> Result {
        // A new machine's package lists are empty, or name versions that are gone.
        if self.install[0] == "apt-get" {
            run(self.command().arg("update"))?;
        }
        run(self.command().args(&self.install[1..]).args(packages))
    }

    fn command(&self) -> Command {
        let program = OsStr::new(self.install[0]);
        let Some(sudo) = which("sudo").ok().filter(|_| self.needs_root) else {
            return Command::new(program);
        };
        let mut command = Command::new(sudo);
        command.arg(program);
        command
    }
}

fn run(command: &mut Command) -> Result {
    if command.status()?.success() { Ok(()) } else { Err(format!("{command:?} failed").into()) }
}
