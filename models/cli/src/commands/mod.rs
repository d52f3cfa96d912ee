//! One module for each subcommand, and what they share.

pub mod audit;
pub mod check;
pub mod compare;
pub mod course;
pub mod exercise;
pub mod list;
pub mod play;
pub mod replay;
pub mod show;
pub mod tour;
pub mod verify;

use std::io;

use crate::console::{BAD, Console};
use crate::error::Result;
use crate::json;
use crate::search::Search;

/// The exit code.
#[derive(Clone, Copy, Debug)]
pub enum Status {
    Success = 0,
    /// A model did not do what the catalogue expects, or an audited pool fails.
    Unexpected = 1,
    BadInput = 2,
    Inconclusive = 3,
}

impl Status {
    fn of(searches: &[Search]) -> Self {
        if searches.iter().all(Search::as_expected) {
            Self::Success
        } else {
            Self::Unexpected
        }
    }
}

/// Prints a search's report, under a warning if it is not the one that the catalogue expects.
fn print_report(search: &Search, console: &mut Console) -> io::Result<()> {
    if let Some(surprise) = search.surprise() {
        let name = search.model.name();
        console.paragraph(&format!(
            "{BAD}`{name}` is not as expected.{BAD:#} {surprise}"
        ))?;
    }
    console.report(&search.report)
}

/// Prints each search as JSON, as soon as it ends.
fn print_json(searches: impl Iterator<Item = Search>, console: &mut Console) -> Result<Status> {
    let mut done = Vec::new();
    for search in searches {
        json::print_outcome(&search, console)?;
        done.push(search);
    }
    Ok(Status::of(&done))
}
