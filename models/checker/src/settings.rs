//! What a check is asked to do.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;
use std::{error, fmt};

use crate::report::Caveats;
use crate::runtime::Fault;
use crate::sources::Sources;

/// The search that picks the schedules.
///
/// ```
/// use poolproof_check::{Checker, Engine, choose};
///
/// for &engine in Engine::ALL {
///     let report = Checker::new().engine(engine).run(|| assert_eq!(choose(2), 0));
///     assert!(report.failure().is_some(), "{engine} missed it");
/// }
/// assert_eq!("loom".parse(), Ok(Engine::Loom));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Our own shuttle scheduler. Exhaustive, and reports a failure with the fewest preemptions.
    #[default]
    ShuttleDfs,
    /// loom's search: independent of ours, and the only one with weak memory. Fits 5 threads.
    Loom,
    /// Samples schedules by random priorities, which favours bugs that need few preemptions.
    ShuttlePct,
    /// Samples schedules by picking a thread at random for each step.
    ShuttleRandom,
}

impl Engine {
    /// Every engine, the default first.
    pub const ALL: &[Self] = &[
        Self::ShuttleDfs,
        Self::Loom,
        Self::ShuttlePct,
        Self::ShuttleRandom,
    ];

    /// Its name on the command line and in reports.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::ShuttleDfs => "shuttle-dfs",
            Self::Loom => "loom",
            Self::ShuttlePct => "shuttle-pct",
            Self::ShuttleRandom => "shuttle-random",
        }
    }

    /// Whether it only samples the schedules, and so can miss a bug.
    #[must_use]
    pub const fn samples(self) -> bool {
        matches!(self, Self::ShuttlePct | Self::ShuttleRandom)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Engine {
    type Err = UnknownEngine;

    fn from_str(name: &str) -> Result<Self, UnknownEngine> {
        let engine = Self::ALL
            .iter()
            .copied()
            .find(|engine| engine.name() == name);
        engine.ok_or_else(|| UnknownEngine(name.into()))
    }
}

/// A name that is not an [`Engine`]'s.
///
/// ```
/// use poolproof_check::Engine;
///
/// let error = "lom".parse::<Engine>().unwrap_err();
/// assert!(error.to_string().starts_with("no engine is called `lom`"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownEngine(String);

impl fmt::Display for UnknownEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = Engine::ALL.iter().map(|engine| engine.name()).collect();
        write!(
            f,
            "no engine is called `{}`; there are {}",
            self.0,
            names.join(", ")
        )
    }
}

impl error::Error for UnknownEngine {}

/// What a load from an atomic may return.
///
/// ```
/// use poolproof_check::sync::atomic::{AtomicBool, Ordering::Relaxed};
/// use poolproof_check::{Checker, Engine, Memory, thread};
///
/// static DATA: AtomicBool = AtomicBool::new(false);
/// static READY: AtomicBool = AtomicBool::new(false);
/// let model = || {
///     thread::spawn(|| assert!(!READY.load(Relaxed) || DATA.load(Relaxed)));
///     DATA.store(true, Relaxed);
///     READY.store(true, Relaxed);
/// };
/// let under = |memory| Checker::new().engine(Engine::Loom).memory(memory).run(model);
/// assert!(under(Memory::Sc).passed());
/// assert!(under(Memory::Weak).failure().is_some());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Memory {
    /// Sequential consistency: always the newest value.
    #[default]
    Sc,
    /// Also an older value, where the orderings allow it. Only [`Engine::Loom`] can do this.
    Weak,
}

impl Memory {
    /// `sc` or `weak`.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sc => "sc",
            Self::Weak => "weak",
        }
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How much bad luck of each kind one execution may have.
///
/// ```
/// use poolproof_check::{Checker, thread};
///
/// let model = || thread::spawn(|| ()).join().unwrap();
/// let report = Checker::new().run(model);
/// assert!(report.passed());
/// // The pass says nothing of a spawn that fails.
/// assert_eq!(report.faults().spawn_failures, 0);
/// assert!(Checker::new().spawn_failures(1).run(model).failure().is_some());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Faults {
    /// Waits and parks that end for no reason, and weak exchanges that fail for none.
    pub spurious_wakeups: usize,
    /// Timeouts that come while other threads could still move.
    pub early_timeouts: usize,
    /// Threads that the system refuses to start.
    pub spawn_failures: usize,
}

impl Faults {
    pub(crate) const NONE: Self = Self::each(0);
    pub(crate) const UNLIMITED: Self = Self::each(usize::MAX);

    const fn each(budget: usize) -> Self {
        Self {
            spurious_wakeups: budget,
            early_timeouts: budget,
            spawn_failures: budget,
        }
    }

    pub(crate) fn of(mut self, fault: Fault) -> usize {
        *self.budget(fault)
    }

    pub(crate) fn spend(&mut self, fault: Fault) {
        *self.budget(fault) -= 1;
    }

    fn budget(&mut self, fault: Fault) -> &mut usize {
        match fault {
            Fault::Spurious => &mut self.spurious_wakeups,
            Fault::EarlyTimeout => &mut self.early_timeouts,
            Fault::SpawnFailure => &mut self.spawn_failures,
        }
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use crate::report::counted;
        write!(
            f,
            "{}, {}, {}",
            counted(self.spurious_wakeups as u64, "spurious wakeup"),
            counted(self.early_timeouts as u64, "early timeout"),
            counted(self.spawn_failures as u64, "spawn failure"),
        )
    }
}

/// The fields behind [`Checker`](crate::Checker)'s methods, which say what each means.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) engine: Engine,
    pub(crate) memory: Memory,
    pub(crate) faults: Faults,
    pub(crate) spin_rounds: u32,
    pub(crate) max_preemptions: Option<usize>,
    pub(crate) max_steps: usize,
    pub(crate) max_schedules: u64,
    pub(crate) samples: u64,
    pub(crate) seed: u64,
    pub(crate) reduce: bool,
    pub(crate) must_reach: Vec<String>,
    pub(crate) allowed_panics: Option<Vec<String>>,
    /// Every execution's outcome is kept, and being stuck is one more outcome.
    pub(crate) collect_outcomes: bool,
    pub(crate) sources: Sources,
    pub(crate) caveats: Caveats,
    pub(crate) replay_command: Option<String>,
    pub(crate) on_progress: Option<Arc<dyn Fn(u64) + Send + Sync>>,
    pub(crate) max_silence: Duration,
}

impl Settings {
    pub(crate) fn is_weak(&self) -> bool {
        self.memory == Memory::Weak
    }

    pub(crate) fn uses_dpor(&self) -> bool {
        self.engine == Engine::ShuttleDfs && self.max_preemptions.is_none() && self.reduce
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: Engine::default(),
            memory: Memory::default(),
            faults: Faults {
                spurious_wakeups: 1,
                early_timeouts: 1,
                spawn_failures: 0,
            },
            spin_rounds: 0,
            max_preemptions: None,
            max_steps: 10_000,
            max_schedules: 5_000_000,
            samples: 1_000,
            seed: 0,
            reduce: true,
            must_reach: Vec::new(),
            allowed_panics: None,
            collect_outcomes: false,
            sources: Sources::default(),
            caveats: Caveats::default(),
            replay_command: None,
            on_progress: None,
            max_silence: Duration::from_secs(10),
        }
    }
}
