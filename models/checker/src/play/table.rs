//! Runs a game's moves on the model, and says where they lead.

use super::{Choice, End, PlayError, Position, Step, folding};
use crate::explain::{self, Scene, Snapshot};
use crate::runtime::{self, Action, Move, Moves, Refinement, World, mix};
use crate::search::state_hash::{Hash, StateHash, stir};
use crate::search::{Found, Session, Stop, Task};
use crate::{Reason, Schedule, Trace, Verdict};

/// In preemptions. A hint that takes a needless fault would teach the wrong cause.
const SURPRISE_OF_A_FAULT: usize = 3;

/// The model, and how finely it is cut into choices.
#[derive(Clone)]
pub(super) struct Setup {
    pub(super) task: Task,
    lives_matter: bool,
}

/// Why moves led nowhere.
pub(super) enum Upset {
    /// The set-up must be finer, and the game must start again.
    Needs(Need),
    Failed(PlayError),
}

pub(super) enum Need {
    Lens(Refinement),
    Lives,
}

/// A place where the player has a choice, or the execution has ended.
pub(super) struct Stand {
    pub(super) key: Hash,
    pub(super) schedule: Schedule,
    pub(super) position: Position,
    pub(super) moves: Moves,
    pub(super) choices: Vec<Choice>,
    /// For each choice, how far it is from the dullest.
    pub(super) surprises: Vec<usize>,
    /// How many moves had been made at the last choice before this one.
    pub(super) last_choice: Option<usize>,
    /// The steps since the point that was asked for, and their rows.
    pub(super) steps: Vec<Step>,
    pub(super) trace: Trace,
    pub(super) found: Option<Found>,
    reached: Vec<String>,
}

/// Lives on the real thread that runs the model.
pub(super) struct Table {
    session: Session,
    lives_matter: bool,
    made: Vec<Move>,
    hash: StateHash,
    last_choice: Option<usize>,
}

impl Setup {
    pub(super) fn new(mut task: Task) -> Self {
        task.recording = true;
        Self {
            task,
            lives_matter: false,
        }
    }

    pub(super) fn refine(&mut self, need: Need) {
        match need {
            Need::Lens(refinement) => self.task.lens.refine(refinement),
            Need::Lives => self.lives_matter = true,
        }
    }

    /// Runs `work` at a new table, on a real thread of its own.
    pub(super) fn at_table<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Table) -> Result<T, Upset> + Send + 'static,
    ) -> Result<T, Upset> {
        let lives_matter = self.lives_matter;
        let done = self.task.supervise(move |task| {
            work(&mut Table {
                session: Session::new(task),
                lives_matter,
                made: Vec::new(),
                hash: StateHash::default(),
                last_choice: None,
            })
        });
        done.unwrap_or_else(|verdict| Err(Upset::Failed(error_of(verdict))))
    }

    /// How the execution came out at `stand`, with the diagnosis that a search would give.
    pub(super) fn end(&self, stand: &Stand) -> Result<Option<End>, PlayError> {
        let failure = match stand.found.clone() {
            None if !stand.moves.is_empty() => return Ok(None),
            None => None,
            Some(found) => match self.task.supervise(move |t| explain::found(t, &found)) {
                Ok(Verdict::Fail(failure)) => Some(*failure),
                Ok(other) | Err(other) => return Err(error_of(other)),
            },
        };
        let reached = stand.reached.clone();
        Ok(Some(End { failure, reached }))
    }
}

pub(super) fn error_of(verdict: Verdict) -> PlayError {
    match verdict {
        Verdict::Fail(failure) => PlayError::Aborted(failure),
        Verdict::Inconclusive(reason) => PlayError::Inconclusive(reason),
        Verdict::Pass(_) => unreachable!("only a search passes"),
    }
}

impl Table {
    /// A model's thread that is abandoned in a panic spoils the real thread for a new execution.
    pub(super) fn can_reach(&self, moves: &[Move]) -> bool {
        self.is_on_the_way_to(moves) || !std::thread::panicking()
    }

    /// Makes `moves` from the start, and then every move that is no real choice. The stand tells
    /// what happened from move number `first` on, where 0 is what comes before any move.
    pub(super) fn play(&mut self, moves: &[Move], first: usize) -> Result<Stand, Upset> {
        if !self.is_on_the_way_to(moves) {
            self.session.begin();
            self.made.clear();
            self.hash.truncate(0);
            self.last_choice = None;
        }
        let mut given = moves[self.made.len()..].iter().copied();
        let mut choices = Moves::new();
        while !self.session.is_over() {
            if !self.lives_matter && runtime::with(|world| folding::asks_about_a_life(world)) {
                return Err(Upset::Needs(Need::Lives));
            }
            choices = runtime::with(|world| folding::choices(world));
            let unasked = runtime::with(|w| folding::unasked(w, &choices, self.lives_matter));
            let Some(next) = given.next().or(unasked) else {
                break;
            };
            if unasked.is_none() {
                self.last_choice = Some(self.made.len());
            }
            self.make(next)?;
            choices.clear();
        }
        let found = match self.session.take_stop() {
            None => None,
            Some(Stop::Failed(found)) => Some(found),
            Some(Stop::Refine(refinement)) => return Err(Upset::Needs(Need::Lens(refinement))),
            Some(Stop::Inconclusive(why)) => {
                return Err(Upset::Failed(PlayError::Inconclusive(why)));
            }
        };
        Ok(runtime::with(|world| {
            self.stand(world, choices, first, found)
        }))
    }

    fn is_on_the_way_to(&self, moves: &[Move]) -> bool {
        !self.session.is_over() && moves.starts_with(&self.made)
    }

    fn make(&mut self, next: Move) -> Result<(), Upset> {
        if !runtime::with(|world| world.moves().contains(&next)) {
            let difference = "a move that was open once is not open now".into();
            let reason = Reason::NotDeterministic { difference };
            return Err(Upset::Failed(PlayError::Inconclusive(reason)));
        }
        let objects = runtime::with(|world| world.objects.len());
        self.session.apply(next);
        self.made.push(next);
        runtime::with(|world| {
            // A schedule numbers threads and objects as they appear, so one state, one numbering.
            let numbers_some = world.objects.len() > objects;
            let detail = if numbers_some { objects as u64 } else { 0 };
            self.hash.add(world, mix(detail, next.thread as u64));
        });
        Ok(())
    }

    fn stand(&self, world: &mut World, moves: Moves, first: usize, found: Option<Found>) -> Stand {
        let mut trail = self.session.trail();
        // A schedule leaves the last word unsaid.
        if let [before @ .., last] = trail
            && last.made == Move::END
        {
            trail = before;
        }
        let schedule = Schedule::of(trail, &world.lens, false);
        let marks = schedule.spin_marks.iter().chain([&0]);
        let marks = marks.chain(&schedule.watch_marks);
        let scene = Scene::new(world, trail);
        let mut reached = world.labels.clone();
        reached.sort_unstable();
        let surprises = |open: &Move| match open.action.fault() {
            Some(_) => SURPRISE_OF_A_FAULT,
            None => usize::from(world.preempts(*open)),
        };
        Stand {
            key: marks.fold(self.hash.state(), |key, &mark| stir(key, mark as u64)),
            surprises: moves.iter().map(surprises).collect(),
            choices: moves.iter().map(|&open| choice(&scene, open)).collect(),
            position: Snapshot::new(world).position(&scene),
            last_choice: self.last_choice,
            steps: trail
                .iter()
                .skip(first.saturating_sub(1))
                .map(Step::new)
                .collect(),
            trace: explain::trace_from(scene, first),
            schedule,
            moves,
            found,
            reached,
        }
    }
}

fn choice(scene: &Scene, open: Move) -> Choice {
    let text = match open.action {
        Action::Tick => "let time pass".into(),
        Action::End => "let the program end".into(),
        _ => explain::offer(scene, open),
    };
    Choice {
        thread: (!open.action.is_global()).then_some(open.thread),
        text,
        is_fault: open.action.fault().is_some(),
    }
}
