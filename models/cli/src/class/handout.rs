//! Writes a handout: one folder for everybody, or a folder for each student.

use std::path::Path;

use super::files;
use super::record::{Record, Seat};
use super::tool::Tool;
use crate::course::{Audience, Course, Exercise};
use crate::error::Result;

pub struct Handout<'a> {
    pub course: &'a Course,
    pub exercises: &'a [Exercise],
    pub tool: Tool,
}

impl Handout<'_> {
    /// The record comes last, so a handout that has one is whole.
    pub fn write(&self, seats: Vec<Seat>, out: &Path) -> Result<()> {
        files::must_be_empty(out)?;
        if seats.is_empty() {
            self.write_copy(self.exercises, out)?;
        }
        for seat in &seats {
            let own = self.exercises.iter().map(|it| seat.variant_of(it));
            let folder = out.join(&seat.folder);
            self.write_copy(&own.collect::<Result<Vec<_>>>()?, &folder)?;
            let mut record = Record::new(self.exercises, Vec::new());
            record.copy_for = Some(seat.student.id.clone());
            record.write(&folder)?;
        }
        Record::new(self.exercises, seats).write(out)
    }

    fn write_copy(&self, exercises: &[Exercise], folder: &Path) -> Result<()> {
        self.course
            .write_copy(exercises, Audience::Student, folder)?;
        files::write(&folder.join(".gitignore"), "target\n")?;
        self.tool.write(folder)
    }
}
