//! A few more looks before a sleep, since to sleep and be woken costs more than most waits last.
//!
//! The condvar of `spin.rs` would not do: it watches for a notify, and most forks come with none.

use crate::sync::{Condvar, Mutex, MutexGuard, note, spin_rounds, thread};

/// Some tens of microseconds, if no other thread wants the processor.
const ROUNDS: u32 = 64;

/// Stands in for `Condvar::wait`, in one loop that checks its condition under the lock.
// ANCHOR: spinner
#[derive(Default)]
pub(super) struct Spinner {
    rounds: u32,
}

impl Spinner {
    /// The first calls only let go of the lock for a moment. A notify cannot reach the thread
    /// then, and need not: it is about to look again.
    #[track_caller]
    pub(super) fn wait<'a, T>(
        &mut self,
        condvar: &Condvar,
        mutex: &'a Mutex<T>,
        guard: MutexGuard<'a, T>,
    ) -> MutexGuard<'a, T> {
        if self.rounds >= spin_rounds(ROUNDS) {
            return condvar.wait(guard).unwrap();
        }
        self.rounds += 1;
        note!("will look again before it sleeps");
        drop(guard);
        // With more workers than cores, the one that this waits for may need the core.
        thread::yield_now();
        mutex.lock().unwrap()
    }
}
// ANCHOR_END: spinner

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_round_is_counted_so_that_the_spin_ends() {
        let (condvar, mutex, mut spinner) = (Condvar::new(), Mutex::new(()), Spinner::default());
        for _ in 0..ROUNDS {
            drop(spinner.wait(&condvar, &mutex, mutex.lock().unwrap()));
        }
        assert_eq!(spinner.rounds, ROUNDS);
    }
}
