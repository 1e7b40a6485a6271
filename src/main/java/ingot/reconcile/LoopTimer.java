package ingot.reconcile;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs one task on the loop, at the time that was last set. */
public final class LoopTimer {
    private final Loop loop;
    private final Runnable task;
    private Loop.@Nullable Timer timer;
    private @Nullable Instant due;

    public LoopTimer(Loop loop, Runnable task) {
        this.loop = loop;
        this.task = task;
    }

    public void set(@Nullable Instant time) {
        if (Objects.equals(time, due)) return;
        if (timer != null) timer.cancel();
        due = time;
        timer = time == null ? null : loop.at(time, this::ring);
    }

    /** Makes the task run at that time, unless it is already set to run earlier. */
    public void by(Instant time) {
        if (due == null || time.isBefore(due)) set(time);
    }

    private void ring() {
        due = null;
        timer = null;
        task.run();
    }
}
