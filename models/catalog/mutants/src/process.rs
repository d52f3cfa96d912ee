//! Runs other programs, and several things at once.

use std::process::Command;
use std::sync::Mutex;
use std::thread;

use anyhow::{Context, Result, ensure};

/// What a command prints. If it fails, the error holds what it had to say.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed:\n{complaint}");
    Ok(String::from_utf8(output.stdout)?)
}

/// Maps `items` on `jobs` threads, and keeps their order. An error stops them all.
pub fn in_parallel<'a, T: Sync, U: Send>(
    jobs: usize,
    items: &'a [T],
    map: impl Fn(&'a T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let waiting = Mutex::new(items.iter().enumerate());
    let next = || waiting.lock().unwrap().next();
    let done = Mutex::new(Vec::new());
    let work = || {
        while let Some((index, item)) = next() {
            let result = map(item);
            if result.is_err() {
                waiting.lock().unwrap().by_ref().for_each(drop);
            }
            done.lock().unwrap().push((index, result));
        }
    };
    thread::scope(|scope| (0..jobs).for_each(|_| _ = scope.spawn(work)));
    let mut done = done.into_inner().unwrap();
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
