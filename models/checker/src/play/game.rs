//! One game in progress.

use std::fmt;

use super::explorer::{Explorer, Goal};
use super::table::{Need, Setup, Stand, Upset, error_of};
use super::{Choice, End, Map, PlayError, Position, map};
use crate::runtime::{Lens, Move};
use crate::search::Task;
use crate::{Faults, Schedule, Trace, explain};

/// How many states a new game looks at, to learn which steps the model can notice.
const STATES_SCOUTED: usize = 500;

/// A model that waits to be told who moves. [`Checker::play`](crate::Checker::play) starts one.
///
/// ```
/// use poolproof_check::{Checker, choose};
///
/// let mut game = Checker::new().play(|| assert_eq!(choose(2), 0))?;
/// game.choose(0)?;
/// assert!(game.end().unwrap().failure.is_none());
/// game.undo()?;
/// game.choose(1)?;
/// assert!(game.end().unwrap().failure.is_some());
/// # Ok::<(), poolproof_check::play::PlayError>(())
/// ```
pub struct Game {
    setup: Setup,
    stand: Stand,
    end: Option<End>,
}

/// What [`Game::hint`] found.
///
/// ```
/// use poolproof_check::{Checker, choose, play::Hint};
///
/// let mut game = Checker::new().play(|| assert_ne!(choose(3), 2))?;
/// assert_eq!(game.hint(100)?, Hint::Take(2));
/// game.choose(2)?;
/// assert_eq!(game.hint(100)?, Hint::Over);
/// # Ok::<(), poolproof_check::play::PlayError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// The choice with this index can lead to a failure.
    Take(usize),
    /// No choice can. It looked at every state that is left, which is this many.
    NoFailure(usize),
    /// It stopped after this many states, with no failure so far.
    GaveUp(usize),
    /// The game has ended.
    Over,
}

impl Game {
    pub(crate) fn new(task: Task) -> Result<Self, PlayError> {
        Self::start(Setup::new(task))
    }

    fn start(mut setup: Setup) -> Result<Self, PlayError> {
        loop {
            match Explorer::run(&setup, Vec::new(), Goal::EveryStand, STATES_SCOUTED) {
                Ok(mut explorer) => return Self::at(setup, explorer.nodes.swap_remove(0).stand),
                Err(Upset::Needs(need)) => setup.refine(need),
                Err(Upset::Failed(error)) => return Err(error),
            }
        }
    }

    fn at(setup: Setup, stand: Stand) -> Result<Self, PlayError> {
        let end = setup.end(&stand)?;
        Ok(Self { setup, stand, end })
    }

    /// Where the threads are now.
    #[must_use]
    pub fn position(&self) -> &Position {
        &self.stand.position
    }

    /// What may happen next: two things or more, or none once the game has ended.
    #[must_use]
    pub fn choices(&self) -> &[Choice] {
        &self.stand.choices
    }

    /// The bad luck that the whole game may have.
    #[must_use]
    pub fn faults(&self) -> Faults {
        self.setup.task.faults
    }

    /// What has happened so far.
    #[must_use]
    pub fn trace(&self) -> &Trace {
        &self.stand.trace
    }

    /// How it came out, once the game has ended.
    #[must_use]
    pub fn end(&self) -> Option<&End> {
        self.end.as_ref()
    }

    /// The moves so far. [`resume`](Self::resume) takes any such schedule, and
    /// [`replay`](crate::Checker::replay) that of a game that has ended.
    #[must_use]
    pub fn schedule(&self) -> &Schedule {
        let failure = self.end().and_then(|end| end.failure.as_ref());
        (failure.and_then(|failure| failure.schedule())).unwrap_or(&self.stand.schedule)
    }

    /// Takes the choice with this index, and goes on to the next real one.
    ///
    /// # Errors
    /// If there is no such choice, or the checker cannot follow the model. The game is then as it
    /// was, unless the error is [`PlayError::Restarted`].
    pub fn choose(&mut self, choice: usize) -> Result<(), PlayError> {
        let next = self
            .stand
            .moves
            .get(choice)
            .ok_or(PlayError::NoSuchChoice)?;
        self.go_to([&self.stand.schedule.moves[..], &[*next]].concat())
    }

    /// Goes back to the last choice. Returns false if there was none.
    ///
    /// # Errors
    /// If the model does not repeat itself.
    pub fn undo(&mut self) -> Result<bool, PlayError> {
        let Some(moves) = self.stand.last_choice else {
            return Ok(false);
        };
        self.go_to(self.stand.schedule.moves[..moves].to_vec())?;
        Ok(true)
    }

    /// Goes back to the first choice.
    ///
    /// # Errors
    /// If the model does not repeat itself.
    pub fn reset(&mut self) -> Result<(), PlayError> {
        self.go_to(Vec::new())
    }

    /// Goes to the end of `schedule`, which may come from a game or from a search.
    ///
    /// # Errors
    /// If it does not fit the model and the game's fault budgets. The game is then as it was.
    pub fn resume(&mut self, schedule: &Schedule) -> Result<(), PlayError> {
        // A search may have cut the model into other steps than this game has.
        let own = self.setup.task.lens.clone();
        let lens = self.fit(schedule, own);
        let lens = lens.or_else(|_| self.fit(schedule, schedule.lens()))?;
        let mut setup = self.setup.clone();
        setup.task.lens = lens;
        loop {
            let moves = schedule.moves.clone();
            match setup.at_table(move |table| table.play(&moves, 0)) {
                Ok(stand) => return Self::at(setup, stand).map(|game| *self = game),
                Err(Upset::Needs(need @ Need::Lives)) => setup.refine(need),
                Err(upset) => return Err(self.recover(upset)),
            }
        }
    }

    /// Searches on from here for a failure, through at most about `limit` states.
    ///
    /// # Errors
    /// If the checker cannot follow the model.
    pub fn hint(&self, limit: usize) -> Result<Hint, PlayError> {
        if self.end.is_some() {
            return Ok(Hint::Over);
        }
        let moves = self.stand.schedule.moves.clone();
        match Explorer::run(&self.setup, moves, Goal::AFailure, limit) {
            Ok(explorer) => Ok(match explorer.failure() {
                Some(node) => Hint::Take(node.first_choice),
                None if explorer.is_complete() => Hint::NoFailure(explorer.nodes.len()),
                None => Hint::GaveUp(explorer.nodes.len()),
            }),
            // What lies beyond cannot be searched without starting the game again.
            Err(Upset::Needs(_)) => Ok(Hint::GaveUp(0)),
            Err(Upset::Failed(error)) => Err(error),
        }
    }

    /// Every state of this game from its start, if it meets at most `limit` before merging any.
    ///
    /// # Errors
    /// If there are more, an execution never ends, or the checker cannot follow the model.
    pub fn map(&self, limit: usize) -> Result<Map, PlayError> {
        map::draw(self.setup.clone(), limit)
    }

    fn go_to(&mut self, moves: Vec<Move>) -> Result<(), PlayError> {
        match self.setup.at_table(move |table| table.play(&moves, 0)) {
            Ok(stand) => Self::at(self.setup.clone(), stand).map(|game| *self = game),
            Err(upset) => Err(self.recover(upset)),
        }
    }

    fn recover(&mut self, upset: Upset) -> PlayError {
        let mut setup = self.setup.clone();
        match upset {
            Upset::Needs(need) => setup.refine(need),
            Upset::Failed(error) => return error,
        }
        match Self::start(setup) {
            Ok(game) => *self = game,
            Err(error) => return error,
        }
        PlayError::Restarted
    }

    /// Checks that `schedule` fits under `lens`. Returns that lens, with its marks made lines.
    fn fit(&self, schedule: &Schedule, lens: Lens) -> Result<Lens, PlayError> {
        let (mut task, schedule) = (self.setup.task.clone(), schedule.clone());
        task.lens = lens;
        let fitted = task.supervise(move |task| explain::fit(task, &schedule));
        fitted.map_err(error_of)?.map_err(PlayError::Misfit)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("schedule", &self.schedule().to_string())
            .field("choices", &self.choices())
            .finish_non_exhaustive()
    }
}
