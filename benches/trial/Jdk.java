import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * The timed workloads of src/workloads/jobs.rs, on the JDK's ThreadPoolExecutor.
 *
 * <p>Run it as {@code java Jdk.java WORKLOAD JDK WORKERS plain MILLISECONDS}, like the other trials.
 * It prints one figure, and has only the plain sampler.
 */
public class Jdk {
    static final int JOBS = 100_000;
    static final int CALLS = 200;
    static final long PAUSE_NANOS = 1_000_000;
    static final long SHORT_JOB_NANOS = 10_000;
    static final int SHORT_JOBS_PER_CORE = 2_500;
    static final int SHORT_JOBS_IN_SERIES = 500;
    static final long WARM_UP_NANOS = 300_000_000;
    static final long PATIENCE_MILLIS = 120_000;

    /** It spreads over several cells once threads contend for it. */
    static final LongAdder tally = new LongAdder();

    static ThreadPoolExecutor pool;
    static long measureNanos;

    public static void main(String[] arguments) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        int workers = Integer.parseInt(arguments[2]);
        long millis = Long.parseLong(arguments[4]);
        measureNanos = millis * 1_000_000;
        exitAfter(millis + PATIENCE_MILLIS);
        pool = new ThreadPoolExecutor(workers, workers, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
        pool.prestartAllCoreThreads();
        System.out.println(measure(arguments[0], workers));
        System.exit(0);
    }

    static void exitAfter(long millis) {
        new java.util.Timer().schedule(new java.util.TimerTask() {
            public void run() {
                throw new IllegalStateException("no result after " + millis + " ms");
            }
        }, millis);
    }

    static double measure(String workload, int workers) throws Exception {
        switch (workload) {
            case "empty-jobs": return sample(() -> emptyJobs(1));
            case "four-submitters": return sample(() -> emptyJobs(4));
            case "round-trip": return sample(() -> calls(CALLS));
            case "after-pause":
                // A thousand calls a second would never get the code compiled.
                calls(10_000);
                return sample(() -> {
                    LockSupport.parkNanos(PAUSE_NANOS);
                    return calls(1);
                });
            case "short-jobs":
                long steps = (long) (SHORT_JOB_NANOS / sample(() -> inSeries(shortJob(1_000)) / 1_000));
                return sample(() -> shortJobs(shortJob(steps), workers));
            default: throw new IllegalArgumentException("no workload is called " + workload);
        }
    }

    static double sample(Callable<Double> batch) throws Exception {
        repeatFor(WARM_UP_NANOS, batch);
        double[] figures = repeatFor(measureNanos, batch);
        Arrays.sort(figures);
        return (figures[(figures.length - 1) / 2] + figures[figures.length / 2]) / 2;
    }

    static double[] repeatFor(long nanos, Callable<Double> batch) throws Exception {
        var figures = java.util.stream.DoubleStream.builder();
        long start = System.nanoTime();
        do {
            figures.add(batch.call());
        } while (System.nanoTime() - start < nanos);
        return figures.build().toArray();
    }

    static double emptyJobs(int submitters) throws Exception {
        long goal = tally.sum() + JOBS;
        long[] start = new long[1];
        var line = new CyclicBarrier(submitters, () -> start[0] = System.nanoTime());
        Runnable submit = () -> {
            try {
                line.await();
            } catch (Exception error) {
                throw new IllegalStateException(error);
            }
            fire(tally::increment, JOBS / submitters);
        };
        var others = new Thread[submitters - 1];
        Arrays.setAll(others, index -> new Thread(submit));
        for (Thread other : others) other.start();
        submit.run();
        for (Thread other : others) other.join();
        finish(goal);
        return (double) (System.nanoTime() - start[0]) / JOBS;
    }

    static double calls(int count) throws Exception {
        long start = System.nanoTime();
        for (int call = 0; call < count; call++) {
            int number = call;
            if (pool.submit(() -> number + 1).get() != number + 1) throw new AssertionError("a wrong answer");
        }
        return (double) (System.nanoTime() - start) / count;
    }

    static Runnable shortJob(long steps) {
        return () -> {
            long x = steps;
            for (long step = 0; step < steps; step++) x = (x ^ (x >>> 29)) * 0x9e3779b97f4a7c15L;
            // No step makes zero of anything else, but the compiler must do the work to know.
            if (x != 0) tally.increment();
        };
    }

    static double inSeries(Runnable job) {
        long start = System.nanoTime();
        for (int done = 0; done < SHORT_JOBS_IN_SERIES; done++) job.run();
        return (double) (System.nanoTime() - start) / SHORT_JOBS_IN_SERIES;
    }

    static double shortJobs(Runnable job, int workers) throws Exception {
        int jobs = SHORT_JOBS_PER_CORE * Math.min(workers, Runtime.getRuntime().availableProcessors());
        double ideal = inSeries(job) * SHORT_JOBS_PER_CORE;
        long goal = tally.sum() + jobs;
        long start = System.nanoTime();
        fire(job, jobs);
        finish(goal);
        return 100 * ideal / (System.nanoTime() - start);
    }

    static void fire(Runnable job, int count) {
        for (int fired = 0; fired < count; fired++) pool.execute(job);
    }

    static void finish(long goal) throws Exception {
        var last = new CountDownLatch(1);
        pool.execute(last::countDown);
        last.await();
        while (tally.sum() < goal) Thread.yield();
        if (tally.sum() != goal) throw new AssertionError("a job ran twice");
    }
}
