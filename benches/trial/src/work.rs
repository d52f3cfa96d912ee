//! Work for the processor alone.

use std::hint::black_box;
use std::time::Duration;

use crate::sampler::{median, timed};

/// Scrambles `seed`. Each step needs the one before, so the compiler can skip none.
#[inline(never)]
pub fn churn(seed: u64, steps: u64) -> u64 {
    let step = |x: u64, _| (x ^ (x >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (0..steps).fold(seed + 1, step)
}

/// How many steps of [`churn`] take this long on this machine.
pub fn steps_in(time: Duration) -> u64 {
    const STEPS: u64 = 100_000;
    let probe = |_| timed(|| black_box(churn(0, black_box(STEPS)))).0;
    let taken = median((0..15).map(probe).collect());
    (STEPS as f64 * time.div_duration_f64(taken)) as u64
}
