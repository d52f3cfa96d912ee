//! Drives one real `Executor`, an action at a time, with jobs that report what becomes of them.
//!
//! It runs inside the checker, whose clock moves only when no thread can. So the shortest sleep
//! lasts until the pool has settled, and a keep-alive takes no real time.

use std::collections::BTreeMap;
// The reports go round the checker, so that making them changes no schedule.
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use poolproof::Executor;
use poolproof_check::sync::{Arc, mpsc};
use poolproof_check::{Checker, Engine, live_threads, thread};

use super::scene::{Hold, JobId, Scene, Shape, Sighting, WorkerId};
use super::setup::{KEEP_ALIVE, Setup};

const INSTANT: Duration = Duration::from_micros(1);
/// One execution explores a whole graph, which is far longer than a model's.
const MAX_STEPS: usize = 1_000_000;

/// What `program` returns in the one schedule that `seed` picks.
pub fn in_checker<T: Send + 'static>(
    seed: u64,
    program: impl Fn() -> Result<T> + Send + Sync + 'static,
) -> Result<T> {
    let (sender, results) = channel();
    let report = Checker::new()
        .engine(Engine::ShuttleRandom)
        .samples(1)
        .seed(seed)
        .spurious_wakeups(0)
        .early_timeouts(0)
        .max_steps(MAX_STEPS)
        .run(move || _ = sender.send(program()));
    ensure!(report.passed(), "the playground's pool failed:\n{report}");
    results.try_iter().last().context("the pool never ran")?
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Submit,
    Finish(JobId),
    KeepAlive,
}

impl Action {
    pub fn parse(word: &str) -> Result<Self> {
        let job = word
            .strip_prefix("finish-")
            .and_then(|job| job.parse().ok());
        let action = match word {
            "submit" => Some(Action::Submit),
            "keep-alive" => Some(Action::KeepAlive),
            _ => job.map(Action::Finish),
        };
        action.with_context(|| format!("`{word}` is not `submit`, `finish-JOB` or `keep-alive`"))
    }
}

/// A job runs until the other end of its gate is dropped.
type Gate = mpsc::Receiver<()>;

pub struct Run {
    pool: Arc<Executor>,
    /// `execute` may not return, so another thread calls it. Both are `None` once dropped.
    orders: Option<mpsc::Sender<(JobId, Gate)>>,
    caller: Option<thread::JoinHandle<()>>,
    gates: BTreeMap<JobId, mpsc::Sender<()>>,
    sightings: Receiver<Sighting>,
    scene: Scene,
}

impl Run {
    pub fn start(setup: &Setup) -> Result<Self> {
        let pool = Arc::new(setup.build()?);
        let (reports, sightings) = channel();
        let (orders, inbox) = mpsc::channel();
        let callers_pool = Arc::clone(&pool);
        let caller = thread::spawn(move || {
            for (job, gate) in inbox {
                submit(&callers_pool, job, gate, &reports);
            }
        });
        Ok(Run {
            pool,
            orders: Some(orders),
            caller: Some(caller),
            gates: BTreeMap::new(),
            sightings,
            scene: Scene::default(),
        })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn act(&mut self, action: Action) -> Result<()> {
        self.scene.gone.clear();
        self.scene.refusal = None;
        match action {
            Action::Submit => self.order_a_job()?,
            Action::Finish(job) => self.open_gate(job)?,
            Action::KeepAlive => thread::sleep(KEEP_ALIVE),
        }
        thread::sleep(INSTANT);
        self.observe()
    }

    fn order_a_job(&mut self) -> Result<()> {
        let scene = &mut self.scene;
        ensure!(scene.caller.is_none(), "the caller is still in `execute`");
        scene.submitted += 1;
        let job = scene.submitted;
        scene.caller = Some((Hold::Blocked, job));
        let (key, gate) = mpsc::channel();
        self.gates.insert(job, key);
        let sent = self.orders.as_ref().map(|orders| orders.send((job, gate)));
        sent.and_then(Result::ok).context("the caller has ended")
    }

    fn open_gate(&mut self, job: JobId) -> Result<()> {
        let on_worker = self.scene.busy.iter().any(|&(_, other)| other == job);
        let on_caller = self.scene.caller == Some((Hold::Running, job));
        ensure!(on_worker || on_caller, "job {job} is not running");
        self.gates.remove(&job);
        Ok(())
    }

    fn observe(&mut self) -> Result<()> {
        for sighting in self.sightings.try_iter() {
            self.scene.record(sighting);
        }
        let stats = self.pool.stats();
        // A worker leaves without a word. Asking who lives is slow, so first see that one has left.
        if stats.idle < self.scene.idle.len() {
            let live = Vec::from_iter(live_threads().iter().filter_map(|name| worker_id(name)));
            self.scene.idle.retain(|worker| live.contains(worker));
        }
        let seen = self.scene.shape();
        let counted = Shape {
            busy: stats.active,
            idle: stats.idle,
            queued: stats.queued,
            ..seen
        };
        ensure!(seen == counted, "saw {seen:?}, but the pool says {stats:?}");
        Ok(())
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.gates.clear();
        self.orders = None;
        if let Some(caller) = self.caller.take() {
            caller.join().expect("the caller does not panic");
        }
    }
}

fn submit(pool: &Executor, job: JobId, gate: Gate, reports: &Sender<Sighting>) {
    let witness = Witness {
        job,
        reports: reports.clone(),
    };
    let result = pool.execute(move || witness.run(&gate));
    // A refused job is still inside `result`, so this is heard before its drop.
    let answer = result.as_ref().copied().map_err(ToString::to_string);
    _ = reports.send(Sighting::Returned(job, answer));
}

/// The body of a job.
struct Witness {
    job: JobId,
    reports: Sender<Sighting>,
}

impl Witness {
    fn run(self, gate: &Gate) {
        let worker = thread::current().name().and_then(worker_id);
        _ = self.reports.send(Sighting::Started(self.job, worker));
        _ = gate.recv();
        _ = self.reports.send(Sighting::Finished(self.job));
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        _ = self.reports.send(Sighting::Dropped(self.job));
    }
}

fn worker_id(thread_name: &str) -> Option<WorkerId> {
    thread_name.strip_prefix("worker-")?.parse().ok()
}
