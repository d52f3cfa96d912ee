//! Starts the `poolproof` command with the arguments given, and builds it first if need be.

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};

/// Where its source is, in a handout and in a checkout.
const WORKSPACES: [&str; 2] = ["tool", "../.."];

fn main() -> ExitCode {
    let mut command = poolproof();
    match command.args(env::args_os().skip(1)).status() {
        Ok(status) => ExitCode::from(status.code().map_or(2, |code| code as u8)),
        Err(error) => {
            let program = command.get_program().display();
            eprintln!("error: cannot run `{program}`: {error}");
            eprintln!("\n  tip: install poolproof, or set POOLPROOF to its path");
            ExitCode::from(2)
        }
    }
}

fn poolproof() -> Command {
    if let Some(path) = env::var_os("POOLPROOF") {
        return Command::new(path);
    }
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let [handout, checkout] = WORKSPACES.map(|folder| here.join(folder));
    let checkout = checkout.join("models/cli").is_dir().then_some(checkout);
    let Some(workspace) = handout.is_dir().then_some(handout).or(checkout) else {
        return Command::new("poolproof");
    };
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["run", "--bin=poolproof", "--manifest-path"]);
    cargo.arg(workspace.join("Cargo.toml")).arg("--");
    cargo
}
