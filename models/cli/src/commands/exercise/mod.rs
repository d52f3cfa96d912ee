//! `poolproof exercise`: the student's commands.

mod check;
mod help;
mod list;
mod play;
mod watch;

use std::env;
use std::path::Path;

use super::Status;
use crate::console::{Console, program};
use crate::course::{self, Course, Desk, Exercise, Standing};
use crate::error::{Error, Result};

const EXAMPLES: &str = "\
Run these in a checkout or a handout. Your work is in its `answers` folder.

Exit codes of `check`:
  0  The answer passes
  1  It does not, whatever the cause
  2  The usage is wrong, or the machine is at fault

Examples:
  poolproof exercise list                  See the exercises, and which are done
  poolproof exercise show fix-stop-flag    Read what one asks for
  poolproof exercise watch                 Check each answer as you save it
  poolproof exercise play break-counter    Find a schedule, and keep it as your answer";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// List the exercises in order, and how far each has come
    List,
    /// Print an exercise's statement
    Show(Choice),
    /// Check an answer
    Check(Choice),
    /// Check each answer when it is saved, until Ctrl-C
    Watch(Choice),
    /// Print the next hint, and those before it
    Hint(Choice),
    /// Play a schedule exercise. A win is saved as the answer
    Play(play::Options),
    /// Put the starter back. Your work is kept as a backup
    Reset {
        /// The exercise, from `poolproof exercise list`
        name: String,
    },
}

#[derive(Debug, clap::Args)]
struct Choice {
    /// The exercise. With none, the first that is not done
    name: Option<String>,
}

/// A course, and one student's work on it.
struct Study {
    course: Course,
    desk: Desk,
}

pub fn run(options: &Options, console: &mut Console) -> Result<Status> {
    if console.wants_json() && !matches!(options.command, Command::List | Command::Check(_)) {
        let problem = "of the `exercise` commands, only `list` and `check` print JSON";
        return Err(Error::usage(problem, "leave out --json"));
    }
    let course = Course::find()?;
    let desk = Desk::open(&course)?;
    let study = &Study { course, desk };
    match &options.command {
        Command::List => list::run(study, console)?,
        Command::Show(choice) => help::show(study, study.chosen(choice)?, console)?,
        Command::Check(choice) => return check::run(study, study.chosen(choice)?, console),
        Command::Watch(choice) => watch::run(study, study.chosen(choice)?, console)?,
        Command::Hint(choice) => help::hint(study, study.chosen(choice)?, console)?,
        Command::Play(options) => play::run(study, options, console)?,
        Command::Reset { name } => reset(study, study.course.exercise(name)?, console)?,
    }
    Ok(Status::Success)
}

impl Study {
    /// When all are done, no name means the last.
    fn chosen(&self, choice: &Choice) -> Result<&Exercise> {
        if let Some(name) = &choice.name {
            return self.course.exercise(name);
        }
        let exercise = self.next()?.or(self.course.exercises().last());
        exercise.ok_or_else(|| Error::usage("this course has no exercises", "list some in it"))
    }

    /// The first exercise that is not known to pass.
    fn next(&self) -> Result<Option<&Exercise>> {
        for exercise in self.course.exercises() {
            match self.desk.standing(exercise)? {
                Standing::Checked(checked) if checked.status == course::Status::Pass => {}
                _ => return Ok(Some(exercise)),
            }
        }
        Ok(None)
    }

    fn what_next(&self) -> Result<String> {
        Ok(match self.next()? {
            Some(next) => format!("Next: {}", command("show", next)),
            None => "Every exercise is done.".to_owned(),
        })
    }
}

fn reset(study: &Study, exercise: &Exercise, console: &mut Console) -> Result<()> {
    let file = shown(&study.desk.answer(exercise));
    match study.desk.replace(exercise, &exercise.starter())? {
        Some(kept) => writeln!(console, "{file} is the starter again.\n{}", told(&kept))?,
        None => writeln!(console, "{file} is the starter already.")?,
    }
    Ok(())
}

fn told(backup: &Path) -> String {
    format!("What it held is now in {}.", shown(backup))
}

fn command(verb: &str, exercise: &Exercise) -> String {
    format!("{} exercise {verb} {}", program(), exercise.name())
}

/// A path from the current folder, if it lies below it.
fn shown(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here)
        .unwrap_or(path)
        .display()
        .to_string()
}
