//! Gradescope's `results.json`, with a test for each exercise.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{FORMAT, printable};
use crate::class::sheet::{Mark, Sheet};
use crate::course::Status;

/// When a student sees a grade and its feedback. These are Gradescope's own words.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    AfterDueDate,
    AfterPublished,
    Hidden,
}

/// One line of JSON.
pub fn results(sheet: &Sheet, visibility: Visibility) -> String {
    let (score, _) = sheet.total();
    let needs_review = sheet.marks.iter().any(Mark::needs_review);
    let tests: Vec<_> = sheet.marks.iter().map(|it| test(it, visibility)).collect();
    let results = json!({
        // A test may lack a score only if there is a total.
        "score": score,
        "output": notices(sheet),
        // The default here is a kind of HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "extra_data": { "format": FORMAT, "student": sheet.student, "needs_review": needs_review },
        "tests": tests,
    });
    format!("{results}\n")
}

/// What a student sees whatever the visibility, so it tells nothing of the checks.
fn notices(sheet: &Sheet) -> String {
    let mut text = "Graded by poolproof.\n".to_owned();
    for mark in &sheet.marks {
        let (name, grade) = (&mark.exercise, &mark.grade);
        if mark.needs_review() {
            text += &format!("{name}: NEEDS REVIEW. It is left out of the total until then.\n");
        }
        if grade.checks.iter().all(|it| it.status == Status::Skipped) {
            text += &format!("{name} was not run: {}\n", printable(&grade.reason));
        }
    }
    text
}

fn test(mark: &Mark, visibility: Visibility) -> Value {
    let Mark {
        exercise,
        variant,
        grade,
    } = mark;
    let mut test = json!({
        "name": exercise,
        "output": printable(&grade.feedback),
        "visibility": visibility,
        "tags": [grade.status],
        "extra_data": { "variant": variant },
    });
    match mark.score() {
        Some(score) => {
            test["score"] = score.into();
            test["max_score"] = grade.max_score.into();
        }
        None => test["name"] = format!("{exercise} (NEEDS REVIEW)").into(),
    }
    test
}
