//! One failing execution, frame by frame.

use anyhow::{Context, Result};
use poolproof_check::Report;
use serde::Serialize;

use super::stage::{Diagnosis, Position, Stage};

#[derive(Serialize)]
pub struct Film {
    stage: Stage,
    names: Vec<String>,
    rows: Vec<usize>,
    /// How many rows have happened, and the position then.
    frames: Vec<(usize, Position)>,
    diagnosis: Diagnosis,
    /// What the report says under its trace.
    foot: String,
}

pub fn export(report: &Report) -> Result<Film> {
    let failure = report.failure().context("only a failure has a trace")?;
    let (trace, mut stage) = (failure.trace(), Stage::default());
    let frames = trace.frames().iter();
    let frames = frames.map(|frame| (frame.rows, stage.position(&frame.position)));
    let text = report.to_string();
    let (_, foot) = (text.split_once(&trace.to_string())).context("the report has no trace")?;
    Ok(Film {
        frames: frames.collect(),
        names: trace.threads().to_vec(),
        rows: stage.rows(trace.rows()),
        diagnosis: Diagnosis::of(failure),
        foot: foot.trim().to_owned(),
        stage,
    })
}
