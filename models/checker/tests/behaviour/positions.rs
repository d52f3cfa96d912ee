//! What the frames of a trace show.

use poolproof_check::collections::VecDeque;
use poolproof_check::play::{Frame, SharedKind, Status};
use poolproof_check::sync::atomic::{AtomicBool, Ordering::SeqCst};
use poolproof_check::sync::{Arc, Condvar, Mutex, mpsc};

use crate::support::{calm, failure, spawn_with};

fn frames(model: fn()) -> Vec<Frame> {
    let report = calm().run(model);
    let trace = failure(&report).trace();
    assert_eq!(trace.frames().last().unwrap().rows, trace.rows().len());
    trace.frames().to_vec()
}

/// Each thing that the one `kind` of shared object holds in turn.
fn history(frames: &[Frame], kind: SharedKind) -> Vec<String> {
    let shared = frames.iter().flat_map(|frame| &frame.position.shared);
    let ours = shared.filter(|shared| shared.kind == kind);
    let mut history: Vec<_> = ours.map(|shared| shared.items.join(", ")).collect();
    history.dedup();
    history
}

#[test]
fn frames_follow_a_queue_a_lock_a_condvar_and_an_atomic() {
    let frames = frames(|| {
        let (jobs, bell) = (Mutex::new(VecDeque::new()), Condvar::new());
        jobs.lock().unwrap().push_back(());
        jobs.lock().unwrap().push_back(());
        let mut jobs = jobs.lock().unwrap();
        jobs.pop_front();
        AtomicBool::new(false).store(true, SeqCst);
        drop(bell.wait(jobs));
    });
    let queue = history(&frames, SharedKind::Queue);
    assert_eq!(queue, ["", "job 1", "job 1, job 2", "job 2"]);
    assert_eq!(history(&frames, SharedKind::Lock), ["", "main", ""]);
    assert_eq!(history(&frames, SharedKind::Condvar), ["", "main"]);
    assert_eq!(history(&frames, SharedKind::Atomic), ["false", "true"]);

    let main = &frames.last().unwrap().position.threads[0];
    assert_eq!(main.status, Status::Asleep);
    let code = main.line.as_ref().unwrap().code();
    assert_eq!(code, Some("drop(bell.wait(jobs));"));
}

#[test]
fn a_labelled_queue_shows_its_items_in_their_places() {
    let frames = frames(|| {
        let queue = Mutex::new(VecDeque::labelled(char::to_string));
        queue.lock().unwrap().push_back('c');
        queue.lock().unwrap().insert(0, 'a');
        queue.lock().unwrap().insert(1, 'b');
        assert_eq!(queue.lock().unwrap().pop_back(), Some('c'));
        assert_eq!(queue.lock().unwrap().drain(..).count(), 0);
    });
    let expected = ["", "c", "a, c", "a, b, c", "a, b", ""];
    assert_eq!(history(&frames, SharedKind::Queue), expected);
}

#[test]
fn the_last_frame_shows_a_panic_though_a_destructor_has_a_step_to_take() {
    let frames = frames(|| {
        let (sender, _receiver) = mpsc::channel();
        assert!(sender.send(()).is_err());
    });
    let main = &frames.last().unwrap().position.threads[0];
    assert_eq!(main.status, Status::Panicked);
    let code = main.line.as_ref().unwrap().code();
    assert_eq!(code, Some("assert!(sender.send(()).is_err());"));
}

#[test]
fn a_stuck_end_says_who_waits_for_whom() {
    let frames = frames(|| {
        let door = Arc::new(Mutex::new(()));
        let _held = door.lock();
        let other = spawn_with(&door, |door| drop(door.lock()));
        other.join().unwrap();
    });
    let threads = &frames.last().unwrap().position.threads;
    assert_eq!(threads[0].holds, ["`door`"]);
    assert_eq!(threads[0].waits_for, [1]);
    assert_eq!(threads[1].waits_for, [0]);
    assert_eq!(threads[1].doing, "waits for `door`, held by main");
}
