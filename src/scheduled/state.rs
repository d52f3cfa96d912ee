//! All that the pool's lock guards.

use std::collections::BTreeMap;
use std::time::Duration;

use super::series::Series;
use super::stats::Totals;
use crate::deadline::Deadline;
use crate::sync::{Instant, note};
use crate::{CancelToken, Job, RunState};

// ANCHOR: state
pub(super) struct State {
    /// A sorted map and not a heap, so that a cancel can take a job out of the middle.
    pub(super) queue: BTreeMap<Key, Entry>,
    /// The periodic jobs that are to go on, each with the due time of its queued or current run.
    /// To end a series is to remove it from here, which works even while a worker has the job.
    pub(super) repeating: BTreeMap<JobId, Deadline>,
    /// The workers that are inside a job, each with that job's own token if it has one.
    pub(super) running: BTreeMap<usize, Option<CancelToken>>,
    pub(super) alarm: Option<Alarm>,
    /// What `wait_idle` waits for: one-shot jobs that are running, or will be due some day.
    pub(super) unfinished: usize,
    /// How many threads are in `wait_idle`. A notify costs a system call even if none is.
    pub(super) watching: usize,
    /// Workers that have not left. None leaves before a shutdown.
    pub(super) live: usize,
    pub(super) run_state: RunState,
    pub(super) totals: Totals,
    /// The clock's last reading. A job that was due by then needs no new one.
    now: Instant,
    next_id: JobId,
}

/// A job's place in the queue. The fields compare in this order, so the older job wins a tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) due: Deadline,
    pub(super) id: JobId,
}

pub(super) enum Entry {
    Once(Job),
    /// Boxed, or every entry would be twice the size.
    Periodic(Box<Series>),
}

/// A sleeping worker's promise to look at the queue at `rings`.
pub(super) struct Alarm {
    pub(super) worker: usize,
    pub(super) rings: Instant,
}
// ANCHOR_END: state

/// Counts the jobs in the order that they were accepted.
pub(super) type JobId = u64;

impl State {
    pub(super) fn new(workers: usize) -> Self {
        Self {
            queue: BTreeMap::new(),
            repeating: BTreeMap::new(),
            running: BTreeMap::new(),
            alarm: None,
            unfinished: 0,
            watching: 0,
            live: workers,
            run_state: RunState::Running,
            totals: Totals::default(),
            now: Instant::now(),
            next_id: 0,
        }
    }

    pub(super) fn read_clock(&mut self) -> Deadline {
        self.now = Instant::now();
        Deadline::At(self.now)
    }

    pub(super) fn time_until(&mut self, due: Instant) -> Duration {
        if due > self.now {
            self.read_clock();
        }
        due.saturating_duration_since(self.now)
    }

    pub(super) fn accept(&mut self, delay: Duration, entry: Entry) -> Key {
        // Read under the lock, so that of two equal delays the later one is never due first.
        let due = self.read_clock().plus(delay);
        let id = self.next_id;
        self.next_id += 1;
        match due {
            Deadline::At(_) => note!("queues a job, due in {delay:?}"),
            Deadline::Never => note!("queues a job that is never due"),
        }
        let key = Key { due, id };
        self.insert(key, entry);
        key
    }

    pub(super) fn insert(&mut self, key: Key, entry: Entry) {
        self.unfinished += usize::from(entry.is_awaited(key));
        if let Entry::Periodic(_) = entry {
            self.repeating.insert(key.id, key.due);
        }
        self.queue.insert(key, entry);
    }

    /// Takes a job out of the queue for good. It will not run on a worker.
    pub(super) fn withdraw(&mut self, key: Key) -> Option<Job> {
        let entry = self.queue.remove(&key)?;
        self.unfinished -= usize::from(entry.is_awaited(key));
        self.repeating.remove(&key.id);
        Some(entry.into_job())
    }

    pub(super) fn first(&self) -> Option<Key> {
        self.queue.first_key_value().map(|(&key, _)| key)
    }

    /// When the first job is due, if it ever is.
    pub(super) fn first_due(&self) -> Option<Instant> {
        match self.first()?.due {
            Deadline::At(moment) => Some(moment),
            Deadline::Never => None,
        }
    }

    /// Whether some job will fall due with no alarm set for then or sooner.
    pub(super) fn needs_alarm(&self) -> bool {
        let is_uncovered = |due| self.alarm.as_ref().is_none_or(|alarm| alarm.rings > due);
        self.first_due().is_some_and(is_uncovered)
    }

    /// Whether idle workers should leave. A series that is in mid-run has a worker already.
    pub(super) fn is_drained(&self) -> bool {
        self.run_state != RunState::Running && self.queue.is_empty()
    }
}

impl Entry {
    pub(super) fn into_job(self) -> Job {
        match self {
            Self::Once(job) => job,
            Self::Periodic(series) => series.into_job(),
        }
    }

    pub(super) fn token(&self) -> Option<CancelToken> {
        match self {
            Self::Once(job) => job.token(),
            Self::Periodic(series) => Some(series.token.clone()),
        }
    }

    fn is_awaited(&self, key: Key) -> bool {
        matches!(self, Self::Once(_)) && key.due != Deadline::Never
    }
}
