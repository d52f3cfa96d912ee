//! The options that say which exercises a command is about.

use std::path::{Path, PathBuf};

use crate::class::record::{self, Record, Seat};
use crate::console::print_note;
use crate::course::{Course, Exercise};
use crate::error::{Error, Result};

#[derive(Debug, clap::Args)]
pub struct Selection {
    /// Only these exercises
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub only: Vec<String>,

    /// Add the exercises in a folder of your own
    #[arg(long, value_name = "DIR")]
    private: Vec<PathBuf>,
}

/// What a class is to be graded on.
pub struct Assignment {
    pub course: Course,
    pub exercises: Vec<Exercise>,
    pub seats: Vec<Seat>,
}

impl Selection {
    pub fn course(&self) -> Result<Course> {
        let mut course = Course::find()?;
        for folder in &self.private {
            course.add_private(folder)?;
        }
        if course.exercises().is_empty() {
            let problem = format!("{} has no exercises", course.folder().display());
            return Err(Error::usage(problem, "list them in its course.toml"));
        }
        Ok(course)
    }

    pub fn assignment(&self, handout: Option<&Path>) -> Result<Assignment> {
        let course = self.course()?;
        if course.folder().join(record::FILE).exists() {
            print_note("this is a handout, so its hidden checks are missing and do not count");
        }
        let (exercises, seats) = match handout.map(Record::of_class).transpose()? {
            Some(record) => (record.choose(&course, &self.only)?, record.students),
            None => (course.choose(&self.only)?, Vec::new()),
        };
        if handout.is_none() && exercises.iter().any(Exercise::has_variants) {
            print_note("no student has a variant. If you handed out by roster, give `--handout`");
        }
        Ok(Assignment {
            course,
            exercises,
            seats,
        })
    }
}
