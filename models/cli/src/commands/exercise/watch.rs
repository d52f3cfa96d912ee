//! `poolproof exercise watch`.
//!
//! It polls, since that sees every editor's way of saving, on every kind of disk.

use std::thread;
use std::time::Duration;

use super::Study;
use super::check::check;
use crate::console::{Console, DIM};
use crate::course::Exercise;
use crate::error::Result;
use crate::harness::Kit;

const POLL: Duration = Duration::from_millis(200);

pub fn run(study: &Study, first: &Exercise, console: &mut Console) -> Result<()> {
    let exercises = study.course.exercises();
    let look = || -> Vec<_> {
        exercises
            .iter()
            .map(|it| study.desk.fingerprint(it))
            .collect()
    };
    let kit = Kit::prepare()?;
    let mut checked = look();
    let mut report = |exercise| -> Result<()> {
        check(study, &kit, exercise, console)?;
        Ok(writeln!(
            console,
            "\n{DIM}Save any answer to check it. Ctrl-C stops.{DIM:#}\n"
        )?)
    };
    report(first)?;
    let mut before = look();
    loop {
        thread::sleep(POLL);
        let now = look();
        for (index, exercise) in exercises.iter().enumerate() {
            // A file that is gone, or still changing, is in the middle of being saved.
            let is_saved = now[index].is_some() && now[index] == before[index];
            if is_saved && now[index] != checked[index] {
                checked[index].clone_from(&now[index]);
                report(exercise)?;
            }
        }
        before = now;
    }
}
