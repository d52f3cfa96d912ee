//! What the public types print, for a log or a failed `unwrap`.

use std::fmt::Debug;

use poolproof::{
    CancelToken, Executor, FixedPool, ForkJoinPool, InvokeError, JobError, Policy, ScheduledPool,
    ThreadFactory, fork, scope,
};

#[track_caller]
fn assert_shows(value: &impl Debug, start: &str) {
    let shown = format!("{value:?}");
    assert!(shown.starts_with(start), "{shown}");
}

#[test]
fn a_pool_or_a_builder_shows_its_settings() {
    assert_shows(&FixedPool::new(2).unwrap(), "FixedPool { workers: 2,");
    let executor = Executor::builder().core(3);
    assert_shows(&executor, "ExecutorBuilder { core: ");
    assert_shows(
        &executor.build().unwrap(),
        "Executor { policy: Abort, stats: Stats { state: Running, pool_size: 0,",
    );
    let timers = ScheduledPool::builder().workers(2);
    assert_shows(&timers, "ScheduledPoolBuilder { workers: ");
    assert_shows(&timers.build().unwrap(), "ScheduledPool { workers: 2,");
    let fork_join = ForkJoinPool::builder().parallelism(2);
    assert_shows(&fork_join, "ForkJoinBuilder { parallelism: Some(2),");
    assert_shows(
        &fork_join.build().unwrap(),
        "ForkJoinPool { parallelism: 2, order: Lifo,",
    );
}

#[test]
fn what_holds_user_code_shows_only_its_name() {
    let pool = ForkJoinPool::new(1).unwrap();
    assert_shows(&pool.submit(|| ()).unwrap(), "JobHandle { .. }");
    assert_shows(&CancelToken::current(), "CancelToken { .. }");
    assert_shows(&ThreadFactory::default(), "ThreadFactory { .. }");
    let policy = Policy::custom(|rejected, _| Err(rejected));
    assert_shows(&policy, "Custom(CustomPolicy { .. })");
    pool.invoke(|| {
        assert_shows(&fork(|| ()), "Fork { .. }");
        scope(|scope| assert_shows(scope, "Scope { .. }"));
    });
}

#[test]
fn an_error_shows_its_cause() {
    let pool = Executor::single();
    let panicked = pool.submit(|| panic!("boom")).unwrap().join().unwrap_err();
    assert_shows(&panicked, r#"Panicked(JobPanic { message: Some("boom"),"#);
    assert!(panicked.is_panic() && !panicked.is_cancelled());
    let all_failed = InvokeError::AllFailed(vec![panicked, JobError::Cancelled]);
    assert_eq!(
        all_failed.to_string(),
        "every job failed; the first: the job panicked: boom"
    );

    pool.shutdown();
    let rejected = pool.execute(|| ()).unwrap_err();
    assert_shows(&rejected, "Rejected { reason: ShutDown,");
    assert_shows(&rejected.into_job(), "Job { .. }");
}
