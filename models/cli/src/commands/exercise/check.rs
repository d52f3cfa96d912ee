//! `poolproof exercise check`.

use serde::Serialize;

use super::{Study, command, shown};
use crate::commands::Status;
use crate::console::{BAD, Console, GOOD};
use crate::course::{self, Exercise, Grade, Standing, grade_on_every_core};
use crate::error::Result;
use crate::harness::Kit;
use crate::json;

#[derive(Serialize)]
struct Line<'a> {
    exercise: &'a str,
    #[serde(flatten)]
    grade: &'a Grade,
}

pub fn run(study: &Study, exercise: &Exercise, console: &mut Console) -> Result<Status> {
    Ok(match check(study, &Kit::prepare()?, exercise, console)? {
        course::Status::Pass => Status::Success,
        _ => Status::Unexpected,
    })
}

/// Grades the answer, remembers how it did, and tells the student.
pub fn check(
    study: &Study,
    kit: &Kit,
    exercise: &Exercise,
    console: &mut Console,
) -> Result<course::Status> {
    let (file, name) = (study.desk.answer(exercise), exercise.name());
    let is_untouched = matches!(study.desk.standing(exercise)?, Standing::Untouched);
    if !console.wants_json() {
        console.heading(&format!("{name}: {}", shown(&file)))?;
    }
    let before = study.desk.fingerprint(exercise);
    let grade = grade_on_every_core(kit, exercise, &file)?;
    if let Some(answer) = before {
        study.desk.remember(exercise, answer, &grade)?;
    }
    if console.wants_json() {
        json::print(
            &Line {
                exercise: name,
                grade: &grade,
            },
            console,
        )?;
        return Ok(grade.status);
    }
    // One trace is enough to work on.
    writeln!(console, "{}", grade.tell(1))?;
    let (style, advice) = match grade.status {
        course::Status::Pass => (GOOD, study.what_next()?),
        _ if is_untouched => (BAD, format!("To begin: {}", command("show", exercise))),
        _ => (BAD, format!("For a hint: {}", command("hint", exercise))),
    };
    let (style, status) = (style.bold(), grade.status.words());
    let Grade {
        score, max_score, ..
    } = grade;
    writeln!(
        console,
        "{style}{status}{style:#}: {score} of {max_score} points. {advice}"
    )?;
    Ok(grade.status)
}
