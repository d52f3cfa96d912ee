//! `poolproof course`: the instructor's commands.

use super::{Status, verify};
use crate::console::Console;
use crate::error::Result;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Show that each starter fails, each solution passes and each wrong answer fails
    Verify(verify::Options),
}

pub fn run(options: &Options, console: &mut Console) -> Result<Status> {
    match &options.command {
        Command::Verify(options) => verify::run(options, console),
    }
}
