//! `cargo mutate`.

use std::process::ExitCode;

fn main() -> ExitCode {
    match poolproof_mutants::run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
