//! JSON and CSV, which have a row for each student and exercise.

use serde::Serialize;

use super::{FORMAT, printable};
use crate::class::sheet::{Mark, Sheet};
use crate::course::Status;

#[derive(Serialize)]
struct Row<'a> {
    student: &'a str,
    exercise: &'a str,
    score: Option<u32>,
    max_score: u32,
    status: Status,
    reason: &'a str,
    variant: Option<u64>,
    checks: Vec<Check<'a>>,
    format: u32,
}

#[derive(Serialize)]
struct Check<'a> {
    name: &'a str,
    score: Option<u32>,
    max_score: u32,
    status: Status,
    reason: &'a str,
    hidden: bool,
}

impl<'a> Row<'a> {
    fn new(student: &'a str, mark: &'a Mark) -> Self {
        let checks = mark.grade.checks.iter().map(|check| Check {
            name: &check.name,
            score: mark.score_of(check),
            max_score: check.max_score,
            status: check.status,
            reason: &check.reason,
            hidden: check.hidden,
        });
        Row {
            student,
            exercise: &mark.exercise,
            score: mark.score(),
            max_score: mark.grade.max_score,
            status: mark.grade.status,
            reason: &mark.grade.reason,
            variant: mark.variant,
            checks: checks.collect(),
            format: FORMAT,
        }
    }
}

fn rows(sheets: &[Sheet]) -> impl Iterator<Item = Row<'_>> {
    sheets
        .iter()
        .flat_map(|Sheet { student, marks }| marks.iter().map(|it| Row::new(student, it)))
}

pub fn json(sheets: &[Sheet]) -> String {
    let line = |row: Row| serde_json::to_string(&row).expect("a row is plain data") + "\n";
    rows(sheets).map(line).collect()
}

pub fn csv(sheets: &[Sheet]) -> String {
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::new());
    let heading = "student exercise score max_score status reason variant format".split(' ');
    writer.write_record(heading).expect("memory takes any row");
    for row in rows(sheets) {
        let Row {
            exercise,
            score,
            max_score,
            status,
            variant,
            ..
        } = row;
        let (student, reason) = (inert(row.student), inert(row.reason));
        let cells = (
            student, exercise, score, max_score, status, reason, variant, row.format,
        );
        writer.serialize(cells).expect("memory takes any row");
    }
    String::from_utf8(writer.into_inner().expect("memory takes it all")).expect("it is all text")
}

/// Puts an apostrophe before what a spreadsheet would take for a formula.
///
/// One that splits at semicolons or tabs starts a cell there too. And a cell that began with an
/// apostrophe gets another, so that two names never read alike.
fn inert(text: &str) -> String {
    let cell = |cell: &str| {
        let start = cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_live = start.starts_with(['=', '+', '-', '@', '\'', '＝', '＋', '－', '＠']);
        format!("{}{cell}", if is_live { "'" } else { "" })
    };
    printable(text)
        .split_inclusive([';', '\t', '\n'])
        .map(cell)
        .collect()
}
