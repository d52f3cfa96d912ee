//! The `poolproof` command.
//!
//! A subcommand is a variant of [`args::Command`] and a module of [`commands`], which holds its
//! options, its help and its `run`.

mod args;
mod audit;
mod capped;
mod class;
mod commands;
mod console;
mod course;
mod diff;
mod error;
mod harness;
mod json;
mod names;
mod parallel;
// It runs in the programs that `harness` builds. It is here only to be formatted and linted.
#[cfg(test)]
#[allow(dead_code, unused_imports)]
mod runner;
mod search;
// Both sides of the harness use it.
#[path = "runner/view.rs"]
#[allow(dead_code, clippy::duplicate_mod)]
mod view;

use std::process::ExitCode;

use args::Command;
use commands::{Status, check, compare, list, play, replay, show, tour};
use console::Console;

fn main() -> ExitCode {
    let args = args::parse();
    let console = &mut Console::new(args.json);
    let result = match &args.command {
        None => tour::run(console),
        Some(Command::List) => list::run(console),
        Some(Command::Show(options)) => show::run(options, console),
        Some(Command::Check(options)) => check::run(options, console),
        Some(Command::Replay(options)) => replay::run(options, console),
        Some(Command::Play(options)) => play::run(options, console),
        Some(Command::Compare(options)) => compare::run(options, console),
        Some(Command::CompareBatch(options)) => compare::batch::serve(options),
        Some(Command::Audit(options)) => commands::audit::run(options, console),
        Some(Command::Exercise(options)) => commands::exercise::run(options, console),
        Some(Command::Course(options)) => commands::course::run(options, console),
    };
    let status = match result {
        Ok(status) => status,
        // A reader such as `head` has seen enough. That is no error, but a check that stops there
        // must not look like one that passed.
        Err(error) if error.is_closed_pipe() => match args.command {
            Some(
                Command::Check(_) | Command::Audit(_) | Command::Course(_) | Command::Exercise(_),
            ) => Status::Unexpected,
            _ => Status::Success,
        },
        Err(error) => {
            console::print_error(&error);
            Status::BadInput
        }
    };
    ExitCode::from(status as u8)
}
