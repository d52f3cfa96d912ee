//! `poolproof exercise list`.

use serde::Serialize;

use super::Study;
use crate::console::{BOLD, Console, DIM, GOOD, UNSURE, column_width};
use crate::course::{Exercise, Kind, Standing, Status};
use crate::error::Result;
use crate::json;

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    title: &'a str,
    kind: Kind,
    chapter: &'a str,
    minutes: u32,
    answer: String,
    status: &'static str,
    score: Option<u32>,
    max_score: u32,
}

pub fn run(study: &Study, console: &mut Console) -> Result<()> {
    let exercises = study.course.exercises();
    let width = column_width(exercises.iter().map(Exercise::name));
    for exercise in exercises {
        let (status, score) = match study.desk.standing(exercise)? {
            Standing::Untouched => ("not-started", None),
            Standing::Edited => ("not-checked", None),
            Standing::Checked(checked) => (checked.status.name(), Some(checked.score)),
        };
        let entry = Entry {
            name: exercise.name(),
            title: exercise.title(),
            kind: exercise.kind(),
            chapter: exercise.chapter(),
            minutes: exercise.minutes(),
            answer: study.desk.answer(exercise).display().to_string(),
            status,
            score,
            max_score: exercise.max_score(),
        };
        if console.wants_json() {
            json::print(&entry, console)?;
            continue;
        }
        let (style, state) = match score {
            None => (DIM, status.replace('-', " ")),
            Some(_) if status == Status::Pass.name() => (GOOD, "done".to_owned()),
            Some(score) => (UNSURE, format!("{score} of {}", entry.max_score)),
        };
        let Entry {
            name,
            title,
            minutes,
            ..
        } = entry;
        let state = format!("{style}{state:11}{style:#}");
        writeln!(
            console,
            "{BOLD}{name:width$}{BOLD:#}  {state}  {minutes:>3} min  {title}"
        )?;
    }
    if !console.wants_json() {
        writeln!(console, "\nThe times are estimates. {}", study.what_next()?)?;
    }
    Ok(())
}
