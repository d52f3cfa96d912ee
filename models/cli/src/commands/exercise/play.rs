//! `poolproof exercise play`: the game of `poolproof play`, on an exercise's pool.

use super::{Study, command, help, shown, told};
use crate::commands::play::board::{Board, Moved};
use crate::commands::play::{saved, sitting};
use crate::console::Console;
use crate::course::{Exercise, Kind, Status, Table};
use crate::error::{Error, Result};
use crate::harness::Kit;
use crate::view::View;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The exercise, from `poolproof exercise list`
    name: String,

    /// Start after these moves: a schedule, or a file that holds one
    #[arg(long, value_name = "SCHEDULE|FILE")]
    from: Option<String>,
}

pub fn run(study: &Study, options: &Options, console: &mut Console) -> Result<()> {
    let exercise = study.course.exercise(&options.name)?;
    if exercise.kind() != Kind::Schedule {
        let problem = format!(
            "the answer to `{}` is code, not a schedule",
            exercise.name()
        );
        return Err(Error::usage(
            problem,
            format!("see `{}`", command("show", exercise)),
        ));
    }
    let from = options.from.as_deref().map(saved::read).transpose()?;
    let mut board = ExerciseBoard {
        study,
        exercise,
        table: Table::new(&Kit::prepare()?, exercise)?,
        view: View::default(),
        outcome: None,
    };
    board.obey(from.map(|it| it.to_string()).as_deref().as_slice())?;
    help::state(exercise, console)?;
    sitting::play(&mut board, console)
}

/// The pool runs in a child, which is started for each move and taken to the schedule so far.
struct ExerciseBoard<'a> {
    study: &'a Study,
    exercise: &'a Exercise,
    table: Table,
    view: View,
    /// What became of the answer, once the game has ended.
    outcome: Option<String>,
}

impl ExerciseBoard<'_> {
    fn obey(&mut self, orders: &[&str]) -> Result<()> {
        self.view = self.table.after(orders)?.map_err(|why| {
            let problem = format!("cannot play `{}`: {why}", self.exercise.name());
            Error::usage(problem, "a schedule fits only the pool that it was made on")
        })?;
        self.outcome = self.view.has_ended().then(|| self.settle()).transpose()?;
        Ok(())
    }

    /// Saves a win at once, so that no way of leaving can lose it.
    fn settle(&self) -> Result<String> {
        let (desk, answer) = (&self.study.desk, format!("{}\n", self.view.schedule));
        let grade = self.table.grade(self.exercise, &answer)?;
        if grade.status != Status::Pass {
            return Ok("That is not the goal. Type `undo` or `reset`.".to_owned());
        }
        let backup = desk.replace(self.exercise, &answer)?;
        if let Some(fingerprint) = desk.fingerprint(self.exercise) {
            desk.remember(self.exercise, fingerprint, &grade)?;
        }
        let kept = backup.map_or(String::new(), |backup| told(&backup) + "\n");
        let (file, next) = (shown(&desk.answer(self.exercise)), self.study.what_next()?);
        Ok(format!(
            "That is the goal. Your answer is saved in {file}.\n{kept}{next}"
        ))
    }

    fn go_on(&mut self, order: &str) -> Result<()> {
        let so_far = self.view.schedule.clone();
        self.obey(&[&so_far, order])
    }
}

impl Board for ExerciseBoard<'_> {
    fn view(&self) -> View {
        self.view.clone()
    }

    fn choose(&mut self, choice: usize) -> Result<Moved> {
        self.go_on(&(choice + 1).to_string()).map(|()| Moved::On)
    }

    fn undo(&mut self) -> Result<bool> {
        let before = self.view.schedule.clone();
        self.go_on("undo").map(|()| self.view.schedule != before)
    }

    fn reset(&mut self) -> Result<()> {
        self.obey(&[])
    }

    /// The search that `poolproof play` offers would do the whole exercise.
    fn hint(&self) -> Result<String> {
        Ok(format!(
            "For a hint, run `{}`.",
            command("hint", self.exercise)
        ))
    }

    fn footer(&self) -> String {
        let play = command("play", self.exercise);
        let resume = || format!("Go on from here: {play} --from {}", self.view.schedule);
        self.outcome.clone().unwrap_or_else(resume)
    }
}
