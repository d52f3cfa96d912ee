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
    // It is shown whatever the visibility, so it gives no score.
    let output = match needs_review {
        true => "NEEDS REVIEW: the total leaves out an answer that a person must look at.",
        false => "Graded by poolproof.",
    };
    let results = json!({
        // A test may lack a score only if there is a total.
        "score": score,
        "output": output,
        // The default here is a kind of HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "extra_data": { "format": FORMAT, "student": sheet.student, "needs_review": needs_review },
        "tests": tests,
    });
    format!("{results}\n")
}

fn test(mark: &Mark, visibility: Visibility) -> Value {
    let Mark {
        exercise,
        variant,
        grade,
    } = mark;
    // A student should hear at once that a file is missing or does not compile.
    let is_unrun = grade.checks.iter().all(|it| it.status == Status::Skipped);
    let mut test = json!({
        "name": exercise,
        "output": printable(&grade.feedback),
        "visibility": if is_unrun { Visibility::Visible } else { visibility },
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
