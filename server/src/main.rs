//! The `keywright` binary.

fn main() -> std::process::ExitCode {
    keywright::cli::main()
}
