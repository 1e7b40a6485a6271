package ingot.cluster.kube;

import java.time.Duration;

/** Runs a task that may block again and again, never twice at once, and holds no thread in between. */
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

    /** Starts it, or cuts its pause short. A run that is under way is followed by another. */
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
