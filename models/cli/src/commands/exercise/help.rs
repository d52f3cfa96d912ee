//! `poolproof exercise show` and `hint`.

use super::{Study, command, shown};
use crate::console::{BOLD, Console};
use crate::course::{Exercise, Kind};
use crate::error::Result;

pub fn show(study: &Study, exercise: &Exercise, console: &mut Console) -> Result<()> {
    state(exercise, console)?;
    let verb = if exercise.kind() == Kind::Schedule {
        "play"
    } else {
        "check"
    };
    writeln!(console, "Chapter: {}", exercise.chapter())?;
    writeln!(console, "Answer:  {}", shown(&study.desk.answer(exercise)))?;
    Ok(writeln!(console, "Run:     {}", command(verb, exercise))?)
}

/// The title and the statement, and the code of a schedule exercise.
pub fn state(exercise: &Exercise, console: &mut Console) -> Result<()> {
    console.heading(&format!("{}: {}", exercise.name(), exercise.title()))?;
    console.paragraph(exercise.statement())?;
    if let Some(pool) = exercise.pool() {
        for (number, line) in (1..).zip(pool.lines()) {
            writeln!(console, "{}", format!("{number:>4}  {line}").trim_end())?;
        }
        writeln!(console)?;
    }
    Ok(())
}

pub fn hint(study: &Study, exercise: &Exercise, console: &mut Console) -> Result<()> {
    let hints = exercise.hints();
    let seen = study
        .desk
        .record(exercise)?
        .hints
        .saturating_add(1)
        .min(hints.len());
    study.desk.update(exercise, |record| record.hints = seen)?;
    for (number, hint) in (1..).zip(&hints[..seen]) {
        console.paragraph(&format!(
            "{BOLD}Hint {number} of {}.{BOLD:#} {hint}",
            hints.len()
        ))?;
    }
    if seen < hints.len() {
        writeln!(console, "For another: {}", command("hint", exercise))?;
    } else {
        writeln!(console, "There are no more hints for {}.", exercise.name())?;
    }
    Ok(())
}
