//! From a model and its settings to a report: which searches run, and in what order.

mod bounded;
mod dpor;
mod history;
mod overrun;
mod path;
mod sample;
mod session;
pub(crate) mod state_hash;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use overrun::top_of_loop;
pub(crate) use session::{Footstep, Found, Session, Stop, Task};

use crate::engine::{self, Strategy};
use crate::report::{Coverage, Reason, Report, Trace, Verdict};
use crate::runtime::Model;
use crate::settings::Settings;
use crate::{Engine, Faults, Memory, Schedule, ScheduleError, explain};
use bounded::Bounded;
use dpor::Dpor;
use sample::Sampler;
use session::Tally;

/// How long a search for the simplest failure goes on after it has one, looking for a shorter.
const SCHEDULES_FOR_A_SHORTER_FAILURE: u64 = 300;

pub(crate) fn run(settings: Settings, model: Model) -> (Report, BTreeSet<String>) {
    let mut task = Task::new(settings, model);
    task.lens.twins = task.settings.uses_dpor();
    let mut tally = Tally::default();
    let verdict = decide(&mut task, &mut tally).unwrap_or_else(|verdict| verdict);
    let outcomes = std::mem::take(&mut tally.outcomes);
    (report(&task.settings, verdict, tally, None), outcomes)
}

pub(crate) fn replay(
    settings: Settings,
    model: Model,
    schedule: &Schedule,
) -> Result<Report, ScheduleError> {
    let mut task = Task::new(
        Settings {
            memory: Memory::Sc,
            ..settings
        },
        model,
    );
    task.lens = schedule.lens();
    let schedule = schedule.clone();
    let (verdict, trace, reached) =
        match task.supervise(move |task| explain::given(task, &schedule)) {
            Ok(replayed) => replayed?,
            Err(verdict) => (verdict, Trace::default(), BTreeSet::new()),
        };
    let tally = Tally {
        schedules: 1,
        reached,
        ..Tally::default()
    };
    Ok(report(&task.settings, verdict, tally, Some(trace)))
}

fn report(settings: &Settings, verdict: Verdict, tally: Tally, replayed: Option<Trace>) -> Report {
    Report {
        verdict,
        engine: settings.engine,
        memory: settings.memory,
        faults: settings.faults,
        schedules: tally.schedules,
        reached: tally.reached,
        caveats: settings.caveats.list(),
        replay_command: settings.replay_command.clone(),
        replayed,
    }
}

/// The error is a verdict too: one that cuts the work short.
fn decide(task: &mut Task, tally: &mut Tally) -> Result<Verdict, Verdict> {
    let settings = task.settings.clone();
    if let Some(message) = unsupported(&settings) {
        return Ok(Verdict::Inconclusive(Reason::Unsupported { message }));
    }
    loop {
        let (stop, found) = task.supervise(search)?;
        *tally = found;
        match stop {
            None => return Ok(pass(&settings, tally)),
            Some(Stop::Refine(refinement)) => task.lens.refine(refinement),
            Some(Stop::Inconclusive(reason)) => return Ok(Verdict::Inconclusive(reason)),
            Some(Stop::Failed(found)) => {
                task.lens.twins = false;
                let simplify = settings.engine == Engine::ShuttleDfs && !found.endless;
                let found = if simplify {
                    simplest(task, found)
                } else {
                    found
                };
                return task.supervise(move |task| explain::found(task, &found));
            }
        }
    }
}

fn unsupported(settings: &Settings) -> Option<String> {
    let engine = settings.engine;
    if settings.is_weak() && engine != Engine::Loom {
        Some(format!("{engine} cannot model weak memory; only loom can"))
    } else if engine.samples() && settings.samples == 0 {
        Some("no samples were asked for, so nothing was checked".into())
    } else {
        None
    }
}

fn search(task: Task) -> (Option<Stop>, Tally) {
    let settings = task.settings.clone();
    let mut session = Session::new(task);
    session.rehearse();
    let strategy: Box<dyn Strategy> = match (settings.engine, settings.max_preemptions) {
        (Engine::Loom, _) => return engine::loom::search(session).close(),
        _ if settings.uses_dpor() => Box::new(Dpor::default()),
        (Engine::ShuttleDfs, bound) => Box::new(Bounded::new(bound, settings.reduce)),
        (Engine::ShuttlePct, _) => Box::new(Sampler::pct(settings.seed, settings.samples)),
        (Engine::ShuttleRandom, _) => Box::new(Sampler::random(settings.seed, settings.samples)),
    };
    engine::shuttle::search(session, strategy).close()
}

fn pass(settings: &Settings, tally: &Tally) -> Verdict {
    let mut outcomes = settings.must_reach.clone();
    outcomes.retain(|outcome| !tally.reached.contains(outcome));
    if !outcomes.is_empty() {
        Verdict::Inconclusive(Reason::NotReached { outcomes })
    } else if settings.engine.samples() {
        Verdict::Pass(Coverage::Sampled)
    } else {
        Verdict::Pass(Coverage::within(settings.max_preemptions, tally.spun))
    }
}

/// A failure with the fewest preemptions, and at that number without faults if there is one.
/// Leaves `task` with the lens under which it was found.
fn simplest(task: &mut Task, found: Found) -> Found {
    let mut trial = task.clone();
    trial.linger = SCHEDULES_FOR_A_SHORTER_FAILURE;
    trial.settings = Arc::new(Settings {
        on_progress: None,
        ..(*task.settings).clone()
    });
    let allowed = task.faults;
    let budgets = |bound| [(bound, Faults::NONE), (bound, allowed)];
    for (bound, faults) in (0..=found.preemptions).flat_map(budgets) {
        trial.faults = faults;
        let search = move |task| {
            let strategy = Box::new(Bounded::new(Some(bound), true));
            engine::shuttle::search(Session::new(task), strategy)
                .close()
                .0
        };
        loop {
            match trial.supervise(search) {
                Ok(None) => break,
                Ok(Some(Stop::Refine(refinement))) => trial.lens.refine(refinement),
                Ok(Some(Stop::Failed(simpler))) => {
                    task.lens = trial.lens;
                    return simpler;
                }
                // The failure in hand is real, whatever kept this search from bettering it.
                _ => return found,
            }
        }
    }
    found
}
