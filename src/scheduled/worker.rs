//! A worker's thread: it runs what is due, and sleeps until something else is.

use std::time::Duration;

use super::series::{Cadence, Series};
use super::state::{Alarm, Entry, Key, State};
use super::{Locked, Shared};
use crate::deadline::Deadline;
use crate::job::Ending;
use crate::sync::note;
use crate::{Job, JobError, RunState};

impl Shared {
    // ANCHOR: worker
    pub(super) fn work(&self, worker: usize) {
        let mut state = self.state.lock().unwrap();
        while !state.is_drained() {
            let first = state.first_due().map(|due| (due, state.time_until(due)));
            match first {
                Some((_, Duration::ZERO)) => state = self.run_first(state, worker),
                Some((rings, left)) if state.needs_alarm() => {
                    note!("sets the alarm, to ring in {left:?}");
                    state.alarm = Some(Alarm { worker, rings });
                    state = self.available.wait_timeout(state, left).unwrap().0;
                    // Another worker may have set an earlier one meanwhile, which must stay.
                    state.alarm.take_if(|alarm| alarm.worker == worker);
                }
                _ => {
                    note!("finds nothing due, and no alarm to set");
                    state = self.available.wait(state).unwrap();
                }
            }
        }
        note!("leaves the pool");
        state.live -= 1;
        if state.live == 0 {
            state.run_state = RunState::Terminated;
            self.terminated.notify_all();
        }
    }
    // ANCHOR_END: worker

    // ANCHOR: cover_first_job
    /// Called when another job has come first. Whichever worker wakes will run it or set the alarm.
    pub(super) fn cover_first_job(&self, state: &State) {
        if state.needs_alarm() {
            self.available.notify_one();
        }
    }
    // ANCHOR_END: cover_first_job

    // ANCHOR: run_first
    fn run_first<'a>(&'a self, mut state: Locked<'a>, worker: usize) -> Locked<'a> {
        let (key, entry) = state.queue.pop_first().expect("a job is due");
        note!("takes a job that is due");
        state.running.insert(worker, entry.token());
        // This worker is about to be busy, so another must mind the rest of the queue.
        self.cover_first_job(&state);
        self.dismiss_if_drained(&state);
        drop(state);
        let (mut state, ending) = match entry {
            Entry::Once(job) => self.run_one_shot(job),
            Entry::Periodic(series) => self.run_periodic(key, series),
        };
        state.running.remove(&worker);
        state.totals.count(ending);
        state
    }
    // ANCHOR_END: run_first

    fn run_one_shot(&self, job: Job) -> (Locked<'_>, Ending) {
        let ending = job.run_with(&self.hooks);
        let mut state = self.state.lock().unwrap();
        note!("is done with the job");
        state.unfinished -= 1;
        self.announce_if_idle(&state);
        (state, ending)
    }

    // ANCHOR: run_periodic
    fn run_periodic(&self, key: Key, mut series: Box<Series>) -> (Locked<'_>, Ending) {
        let result = series.run_once();
        let mut state = self.state.lock().unwrap();
        // The look and the requeueing are one step, so no cancel can fall between them.
        let is_wanted = state.repeating.remove(&key.id).is_some();
        if is_wanted
            && result.is_ok()
            && let Some(due) = state.next_run(key, series.cadence)
        {
            note!("queues the next run");
            // Nobody is notified, because this worker looks at the queue next.
            state.insert(Key { due, ..key }, Entry::Periodic(series));
            return (state, Ending::Returned);
        }
        note!("ends the series");
        state.totals.cancelled += u64::from(result.is_ok());
        drop(state);
        let (why, ending) = match result {
            Ok(()) => (JobError::Cancelled, Ending::Returned),
            Err(panic) => (JobError::Panicked(panic), Ending::Panicked),
        };
        series.end(why, &self.hooks);
        (self.state.lock().unwrap(), ending)
    }
    // ANCHOR_END: run_periodic
}

impl State {
    // ANCHOR: next_run
    /// `None` for a run that would never be due, and so would keep a shut-down pool alive for ever.
    fn next_run(&mut self, last: Key, cadence: Cadence) -> Option<Deadline> {
        let due = match cadence {
            Cadence::FixedRate(period) => last.due.plus(period),
            Cadence::FixedDelay(delay) => self.read_clock().plus(delay),
        };
        (due != Deadline::Never || self.run_state == RunState::Running).then_some(due)
    }
    // ANCHOR_END: next_run
}
