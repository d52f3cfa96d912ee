//! `poolproof course handout`: writes what the students are given.

use std::path::PathBuf;

use super::selection::Selection;
use crate::class::handout::Handout;
use crate::class::key::Key;
use crate::class::record::{self, Record, Seat};
use crate::class::tool::Tool;
use crate::class::{deal, files, roster};
use crate::commands::Status;
use crate::console::{Console, count};
use crate::course::Exercise;
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  poolproof course handout --out unit                             One folder for everybody
  poolproof course handout --out unit --only build-fixed-pool     Just one exercise
  poolproof course handout --out unit --roster class.csv --key class.key
                                                                  A folder for each student";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    selection: Selection,

    /// The class as CSV, with a column headed `id`, `email` or `name`
    #[arg(long, value_name = "FILE", requires = "key")]
    roster: Option<PathBuf>,

    /// The file that `course key` made
    #[arg(long, value_name = "FILE", requires = "roster")]
    key: Option<PathBuf>,

    /// An earlier handout, whose students keep their variants
    #[arg(long, value_name = "DIR", requires = "roster")]
    keep: Option<PathBuf>,
}

pub fn run(options: &Options, console: &mut Console) -> Result<Status> {
    files::must_be_empty(&options.out)?;
    let course = &options.selection.course()?;
    let only = &options.selection.only;
    let (exercises, earlier) = match options.keep.as_deref().map(Record::of_class).transpose()? {
        Some(record) => (record.choose(course, only)?, record.students),
        None => (course.choose(only)?, Vec::new()),
    };
    let (exercises, tool) = (&exercises, Tool::beside(course)?);
    let seats = options.seats(exercises, &earlier)?;
    let mut what = count(exercises.len() as u64, "exercise");
    let mut advice = "Give each student a copy. Its README.md says how to start.".to_owned();
    if !seats.is_empty() {
        what += &format!(" for {}", count(seats.len() as u64, "student"));
        advice = format!(
            "Give each student only their own folder. Keep {}: grade with `--handout`.",
            record::FILE
        );
    }
    Handout {
        course,
        exercises,
        tool,
    }
    .write(seats, &options.out)?;
    super::print_written(&options.out, &what, &advice, console)
}

impl Options {
    fn seats(&self, exercises: &[Exercise], earlier: &[Seat]) -> Result<Vec<Seat>> {
        let (Some(roster), Some(key)) = (&self.roster, &self.key) else {
            return Ok(Vec::new());
        };
        deal::seats(roster::read(roster)?, exercises, &Key::read(key)?, earlier)
    }
}
