//! One search's run of executions: makes the moves that an engine picks, and judges each ending.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::overrun;
use crate::Faults;
use crate::report::{Reason, Verdict};
use crate::runtime::{
    self, Action, Ending, Execution, Lens, Model, Move, Op, Refinement, State, Verb, World, mix,
};
use crate::settings::Settings;
use crate::sources::Place;
use crate::watchdog::{self, Pulse};

/// All that is needed to run a model on any thread.
#[derive(Clone)]
pub(crate) struct Task {
    pub(crate) model: Model,
    pub(crate) settings: Arc<Settings>,
    pub(crate) lens: Lens,
    pub(crate) faults: Faults,
    /// How many more schedules to try after a failure, in case one fails sooner.
    pub(crate) linger: u64,
    pub(crate) recording: bool,
    pulse: Arc<Pulse>,
}

impl Task {
    pub(crate) fn new(settings: Settings, model: Model) -> Self {
        Self {
            model,
            faults: settings.faults,
            lens: Lens {
                fine: !settings.reduce,
                spin_rounds: settings.spin_rounds,
                ..Lens::default()
            },
            settings: Arc::new(settings),
            linger: 0,
            recording: false,
            pulse: Arc::default(),
        }
    }

    pub(crate) fn supervise<T: Send + 'static>(
        &self,
        work: impl FnOnce(Self) -> T + Send + 'static,
    ) -> Result<T, Verdict> {
        let task = self.clone();
        watchdog::supervise(&self.settings, &self.pulse, move || work(task))
    }
}

/// Why a search ends before it has run out of schedules.
pub(crate) enum Stop {
    Failed(Found),
    /// It must start again with a finer lens.
    Refine(Refinement),
    Inconclusive(Reason),
}

/// A failing execution.
#[derive(Clone)]
pub(crate) struct Found {
    pub(crate) moves: Vec<Move>,
    pub(crate) preemptions: usize,
    /// It is a livelock, which was cut off at the step limit.
    pub(crate) endless: bool,
    /// The step after which it changed nothing.
    pub(crate) last_progress: usize,
}

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) schedules: u64,
    pub(crate) reached: BTreeSet<String>,
    pub(crate) outcomes: BTreeSet<String>,
    /// Some spin loop was cut short.
    pub(crate) spun: bool,
}

/// A move that was made, with enough around it to tell whether it went the same way last time.
pub(crate) struct Footstep {
    pub(crate) made: Move,
    pub(crate) op: Option<Op>,
    pub(crate) locks_held: usize,
    aftermath: u64,
}

pub(crate) struct Session {
    pub(crate) task: Task,
    execution: Execution,
    /// This execution's steps so far. While `retracing`, the rest of the last one's follow.
    trail: Vec<Footstep>,
    steps: usize,
    retracing: bool,
    is_second_run: bool,
    opening: Option<u64>,
    preemptions: usize,
    schedules: u64,
    tally: Tally,
    stop: Option<Stop>,
    over: bool,
}

impl Session {
    pub(crate) fn new(task: Task) -> Self {
        Self {
            task,
            execution: Execution::default(),
            trail: Vec::new(),
            steps: 0,
            retracing: false,
            is_second_run: false,
            opening: None,
            preemptions: 0,
            schedules: 0,
            tally: Tally::default(),
            stop: None,
            over: true,
        }
    }

    /// Runs one schedule twice. Even a model that has no other then shows whether it repeats
    /// itself, and whether a lock of its outlives the execution.
    pub(super) fn rehearse(&mut self) {
        let mut outcomes = Vec::new();
        while outcomes.len() < 2 && self.stop.is_none() {
            self.begin();
            while !self.over {
                self.apply(runtime::with(|world| world.steady_move()));
            }
            outcomes.push(runtime::with(|world| world.labels.clone()));
        }
        if self.stop.is_none() {
            (self.schedules, self.tally) = (0, Tally::default());
            if outcomes[0] != outcomes[1] {
                let difference = "one schedule, run twice, reached different outcomes".into();
                self.give_up(Reason::NotDeterministic { difference });
            }
        }
    }

    /// Whether the engine should start another execution, given that it has one left to try.
    pub(crate) fn wants_more(&mut self) -> bool {
        let limit = self.task.settings.max_schedules;
        if self.schedules >= limit && self.stop.is_none() {
            self.give_up(Reason::TooManySchedules { limit });
        }
        match self.stop {
            None => true,
            // A thread that was abandoned while unwinding has spoilt this real thread.
            Some(Stop::Failed(_)) if !std::thread::panicking() => {
                self.schedules < self.tally.schedules + self.task.linger
            }
            Some(_) => false,
        }
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.stop.is_some()
    }

    /// Whether the current execution has ended.
    pub(crate) fn is_over(&self) -> bool {
        self.over
    }

    pub(crate) fn trail(&self) -> &[Footstep] {
        &self.trail[..self.steps]
    }

    pub(crate) fn preemptions(&self) -> usize {
        self.preemptions
    }

    pub(crate) fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    pub(super) fn close(self) -> (Option<Stop>, Tally) {
        (self.stop, self.tally)
    }

    /// Ends the execution and the search.
    pub(crate) fn give_up(&mut self, reason: Reason) {
        self.over = true;
        self.stop.get_or_insert(Stop::Inconclusive(reason));
    }

    pub(crate) fn begin(&mut self) {
        let Task {
            model,
            settings,
            lens,
            faults,
            recording,
            pulse,
            ..
        } = &self.task;
        pulse.new_schedule();
        self.schedules += 1;
        if self.stop.is_none() {
            self.tally.schedules = self.schedules;
        }
        self.trail.truncate(self.steps);
        (self.steps, self.preemptions, self.retracing, self.over) = (0, 0, true, false);
        let mut world = Box::new(World::new(settings.clone(), lens.clone(), *faults));
        world.log = recording.then(Vec::new);
        self.execution.restart(model, world);
        let opening = runtime::with(|world| aftermath(world));
        let repeats = *self.opening.get_or_insert(opening) == opening;
        self.after_move(repeats);
    }

    pub(crate) fn apply(&mut self, made: Move) {
        let (op, locks_held) = runtime::with(|world| {
            self.preemptions += usize::from(world.preempts(made));
            let thread = &world.threads[made.thread];
            match thread.state {
                State::Pending(op) if !made.action.is_global() => (Some(op), thread.locks_held),
                _ => (None, 0),
            }
        });
        self.task.pulse.step(op.map(|op| op.site));
        self.execution.apply(made);

        let aftermath = runtime::with(|world| aftermath(world));
        let last_time = self
            .trail
            .get(self.steps)
            .filter(|step| self.retracing && step.made == made);
        let repeats = last_time.is_none_or(|step| step.aftermath == aftermath);
        if last_time.is_none() {
            self.retracing = false;
            self.trail.truncate(self.steps);
            self.trail.push(Footstep {
                made,
                op,
                locks_held,
                aftermath,
            });
        }
        self.steps += 1;
        if made == Move::END && repeats && self.needs_second_run() {
            return self.run_again();
        }
        self.after_move(repeats);
    }

    /// A static's idle threads are no leak, but only a second use shows that a cell is a static.
    fn needs_second_run(&self) -> bool {
        !self.is_second_run
            && !std::thread::panicking()
            && runtime::with(|world| world.may_serve_a_new_static())
    }

    fn run_again(&mut self) {
        let moves: Vec<_> = self.trail().iter().map(|step| step.made).collect();
        self.schedules -= 1;
        self.is_second_run = true;
        self.begin();
        for made in moves {
            if !self.over {
                self.apply(made);
            }
        }
        self.is_second_run = false;
    }

    fn after_move(&mut self, repeats: bool) {
        let stop = runtime::with(|world| match &world.ending {
            Some(Ending::Refused(reason)) => Some(Stop::Inconclusive(reason.clone())),
            _ if !repeats => Some(Stop::Inconclusive(self.divergence(world))),
            Some(ending) => {
                self.over = true;
                let ending = ending.clone();
                self.judge(world, &ending)
            }
            None => None,
        });
        let Some(stop) = stop else { return };
        self.over = true;
        match (&self.stop, &stop) {
            (None, _) => self.stop = Some(stop),
            (Some(Stop::Failed(old)), Stop::Failed(new)) if new.moves.len() < old.moves.len() => {
                self.stop = Some(stop);
            }
            // The engine's idea of where it is can no longer be trusted.
            (_, Stop::Inconclusive(_)) => self.task.linger = 0,
            _ => {}
        }
    }

    fn divergence(&self, world: &World) -> Reason {
        let step = self.trail().last().and_then(|step| step.op);
        let after = step.map_or("its start".into(), |op| Place::from(op.site).to_string());
        let thread = world.name_of(world.event.made.thread);
        let difference =
            format!("under the same schedule, {thread} went another way after {after}");
        world
            .escape()
            .unwrap_or(Reason::NotDeterministic { difference })
    }

    fn judge(&mut self, world: &World, ending: &Ending) -> Option<Stop> {
        if let Some(reason) = world.escape() {
            return Some(Stop::Inconclusive(reason));
        }
        let dead = world
            .threads
            .iter()
            .any(|t| (t.died_unnoticed && !world.is_abandoned()) || t.unwinding);
        match ending {
            Ending::Needs(refinement) => return Some(Stop::Refine(*refinement)),
            // The joiner is stuck, and might have gone on had the twins traded places.
            _ if world.twins.are_half_joined() => return Some(Stop::Refine(Refinement::NoTwins)),
            Ending::Quiet if !dead && (world.all_finished() || world.is_abandoned()) => {
                self.count(world, false);
                return None;
            }
            // A failure's schedule must not hold the twins' cues.
            _ if world.twins.exist() => return Some(Stop::Refine(Refinement::NoTwins)),
            Ending::Quiet if !dead && self.task.settings.collect_outcomes => {
                self.count(world, true);
                return None;
            }
            Ending::OutOfSteps => {
                if let Some(stop) = overrun::unless_livelock(world, self.trail()) {
                    return Some(stop);
                }
            }
            _ => {}
        }
        let moves = self.trail().iter().map(|step| step.made);
        Some(Stop::Failed(Found {
            moves: moves.filter(|made| made.action != Action::End).collect(),
            preemptions: self.preemptions,
            endless: matches!(ending, Ending::OutOfSteps),
            last_progress: world.last_progress,
        }))
    }

    fn count(&mut self, world: &World, stuck: bool) {
        self.tally.spun |= world.lens.spins.any_met();
        for label in &world.labels {
            if !self.tally.reached.contains(label) {
                self.tally.reached.insert(label.clone());
            }
        }
        if self.task.settings.collect_outcomes {
            let mut labels: Vec<&str> = world.labels.iter().map(String::as_str).collect();
            labels.sort_unstable();
            labels.extend(stuck.then_some("stuck"));
            self.tally.outcomes.insert(labels.join(" "));
        }
    }
}

/// A hash of what the last move left its threads about to do.
fn aftermath(world: &World) -> u64 {
    let event = &world.event;
    let of_op = |op: &Op| {
        let answers = if let Verb::Choose(answers) = op.verb {
            answers
        } else {
            0
        };
        let numbers = [
            op.site.line().into(),
            op.site.column().into(),
            op.needs.into(),
        ];
        let more = [op.object.unwrap_or(0) as u64, answers as u64];
        numbers.into_iter().chain(more).fold(0, mix)
    };
    let threads = std::iter::once(&event.made.thread).chain(&event.enabled);
    let start = mix(world.ending.is_some().into(), world.threads.len() as u64);
    threads.fold(start, |hash, &thread| match &world.threads[thread].state {
        State::Pending(op) | State::Spinning(op) => mix(hash, of_op(op)),
        State::Asleep(sleep) => mix(hash, sleep.deadline.map_or(0, |at| at.as_nanos() as u64)),
        State::Running | State::Finished => hash,
    })
}
