package ingot.simulation.world;

import ingot.simulation.oracle.Breach;
import ingot.simulator.cluster.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The virtual clock, and the queue of events that are due on it. */
public final class Timeline implements Scheduler {
    private static final Instant ORIGIN = Instant.parse("2030-01-01T00:00:00Z");
    /**
     * Labels of {@link Breach}, separated by commas. If the property is set, the oracles ignore every other kind of
     * harm.
     */
    private static final String ONLY = System.getProperty("simulation.only");

    private static final boolean TRACE = Boolean.getBoolean("simulation.trace");

    public static final class Event implements Comparable<Event> {
        private final long time;
        private final long order;
        private final Runnable task;
        private boolean cancelled;

        Event(long time, long order, Runnable task) {
            this.time = time;
            this.order = order;
            this.task = task;
        }

        void cancel() {
            cancelled = true;
        }

        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private long millis;
    private long skew;
    private long steppedAt = Long.MIN_VALUE / 2;
    private long order;
    private long story;
    private String violation;

    public long millis() {
        return millis;
    }

    @Override
    public Instant now() {
        return ORIGIN.plusMillis(millis);
    }

    /** Returns the time of day. Unlike {@link #now}, the time of day jumps when the clock is corrected. */
    public Instant wall() {
        return now().plusMillis(skew);
    }

    public void step(long correction) {
        skew += correction;
        steppedAt = millis;
        note("the clock is stepped to " + wall());
    }

    public boolean steppedWithin(long duration) {
        return millis - steppedAt < duration;
    }

    public Event after(long delay, Runnable task) {
        Event event = new Event(millis + Math.max(0, delay), order++, task);
        events.add(event);
        return event;
    }

    @Override
    public void after(Duration delay, Runnable task) {
        after(delay.plusNanos(999_999).toMillis(), task);
    }

    Event at(Instant time, Runnable task) {
        return after(time.plusNanos(999_999).toEpochMilli() - now().toEpochMilli(), task);
    }

    public long pending() {
        return events.stream().filter(event -> !event.cancelled).count();
    }

    public void run(long duration) {
        runUntil(() -> false, duration);
    }

    /**
     * Runs events for up to {@code duration} milliseconds, and returns whether the condition became true in that time.
     */
    public boolean runUntil(BooleanSupplier condition, long duration) {
        long end = millis + duration;
        int atOneInstant = 0;
        while (!condition.getAsBoolean()) {
            if (violation != null) throw new AssertionError(violation);
            if (events.isEmpty() || events.peek().time > end) {
                millis = end;
                return false;
            }
            Event event = events.remove();
            atOneInstant = event.time == millis ? atOneInstant + 1 : 0;
            check(atOneInstant < 20_000, () -> "the daemon spins");
            millis = event.time;
            if (!event.cancelled) event.task.run();
        }
        return true;
    }

    /**
     * Records a broken promise unless {@code kept} is true. The clock's loop later throws the first broken promise,
     * because the daemon's completion stages would swallow an exception that was thrown here.
     */
    public void check(boolean kept, Supplier<String> otherwise) {
        check(Breach.PROMISE, kept, otherwise);
    }

    public void check(Breach kind, boolean kept, Supplier<String> otherwise) {
        if (kept
                || violation != null
                || (ONLY != null && !List.of(ONLY.split(",")).contains(kind.label()))) return;
        violation = "[" + kind.label() + "] " + otherwise.get();
        note("BROKEN: " + violation);
    }

    void note(String event) {
        story = story * 31 + millis + event.hashCode();
        if (TRACE) System.out.printf("%8.1f %s%n", millis / 1000.0, event);
    }

    /** Returns a hash of all that has happened, and of when it happened. */
    public long story() {
        return story;
    }
}
