//! `poolproof course grade`: grades a folder of submissions.

use std::fs;
use std::path::{self, PathBuf};

use super::selection::Selection;
use crate::class::files::cannot;
use crate::class::report::Format;
use crate::class::resume::Resume;
use crate::class::sheet::Sheet;
use crate::class::{feedback, inbox, marker};
use crate::commands::Status;
use crate::console::{Console, count, print_note};
use crate::error::{Error, Result};
use crate::parallel;

const EXAMPLES: &str = "\
Grading compiles and runs the students' code, with your rights. Do it in a container.
After an interruption, run the same command again.

Exit codes:
  0  Every answer has a score
  2  Wrong usage, or a file that cannot be read or written
  3  A person must look at some answer

Examples:
  poolproof course grade inbox --only build-fixed-pool
  poolproof course grade inbox --handout unit --format csv > grades.csv";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// Holds a folder for each student, with EXERCISE.rs or EXERCISE.schedule at any depth
    dir: PathBuf,

    /// How to print the grades
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// What `course handout` wrote. It gives the exercises, the roster and the variants
    #[arg(long, value_name = "DIR")]
    handout: Option<PathBuf>,

    #[command(flatten)]
    selection: Selection,

    /// Where the feedback and the resume file go [default: DIR-grades]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// How many answers to grade at once [default: the cores, up to 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    jobs: Option<u8>,
}

pub fn run(options: &Options, console: &mut Console) -> Result<Status> {
    if console.wants_json() && options.format != Format::Json {
        return Err(Error::usage(
            "`--json` and `--format` disagree",
            "give only one",
        ));
    }
    let assignment = options.selection.assignment(options.handout.as_deref())?;
    let entrants = inbox::read(&options.dir, &assignment.seats)?;
    let out = options.make_out()?;
    let resume = Resume::open(&out.join("resume.jsonl"))?;
    let jobs = options.jobs.map_or(parallel::cores(), usize::from);
    let sheets = marker::mark(&entrants, &assignment.exercises, jobs, Some(&resume))?;
    feedback::write(&sheets, &out)?;
    write!(console, "{}", options.format.render(&sheets))?;
    let status = print_flags(&sheets);
    let (students, folder) = (
        count(sheets.len() as u64, "student"),
        out.join(feedback::FOLDER),
    );
    print_note(&format!(
        "the feedback for {students} is in {}",
        folder.display()
    ));
    Ok(status)
}

impl Options {
    fn make_out(&self) -> Result<PathBuf> {
        let dir = fs::canonicalize(&self.dir).map_err(cannot("read", &self.dir))?;
        let out = self.out.clone().unwrap_or_else(|| {
            let mut beside = dir.clone().into_os_string();
            beside.push("-grades");
            beside.into()
        });
        let whole = path::absolute(&out).map_err(cannot("write", &out))?;
        let nearest = whole.ancestors().find_map(|it| fs::canonicalize(it).ok());
        if nearest.is_some_and(|nearest| nearest.starts_with(&dir)) {
            let problem = format!("{} is among the submissions", out.display());
            return Err(Error::usage(problem, "give an `--out` outside them"));
        }
        fs::create_dir_all(&out).map_err(|error| {
            let problem = format!("cannot write {}: {error}", out.display());
            Error::usage(problem, "give an `--out` where you can write")
        })?;
        Ok(out)
    }
}

fn print_flags(sheets: &[Sheet]) -> Status {
    let mut status = Status::Success;
    for Sheet { student, marks } in sheets {
        for mark in marks.iter().filter(|mark| mark.needs_review()) {
            let (exercise, reason) = (&mark.exercise, &mark.grade.reason);
            print_note(&format!("{student} {exercise} needs review: {reason}"));
            status = Status::Inconclusive;
        }
    }
    status
}
