package ingot.cluster.kube;

import java.time.Duration;

/** Runs a blocking task repeatedly, with a pause between runs. Runs never overlap, and the pause occupies no thread. */
final class Repeater {
    private final KubeExecutors executors;
    private final Duration pause;
    private final Runnable task;
    private long round;
    private boolean running;
    private boolean wanted;
    private boolean stopped;

    Repeater(KubeExecutors executors, Duration pause, Runnable task) {
        this.executors = executors;
        this.pause = pause;
        this.task = task;
    }

    /** Runs the task now, cutting any pause short. If a run is under way, another follows it at once. */
    synchronized void now() {
        if (stopped) return;
        wanted = running;
        if (running) return;
        running = true;
        round++;
        executors.threads.execute(this::run);
    }

    synchronized void stop() {
        stopped = true;
    }

    private void run() {
        try {
            task.run();
        } finally {
            ended();
        }
    }

    private synchronized void ended() {
        running = false;
        long last = round;
        if (wanted) now();
        else if (!stopped) executors.later(pause, () -> due(last));
    }

    private synchronized void due(long after) {
        if (round == after) now();
    }
}
