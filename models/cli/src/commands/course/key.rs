//! `poolproof course key`: makes the secret that variants are dealt by.

use std::path::PathBuf;

use crate::class::key::Key;
use crate::commands::Status;
use crate::console::Console;
use crate::error::Result;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The new file
    file: PathBuf,
}

pub fn run(options: &Options, console: &mut Console) -> Result<Status> {
    Key::create(&options.file)?;
    let advice = "Keep it from students, and out of version control.";
    super::print_written(&options.file, "a secret key", advice, console)
}
