package ingot.daemon;

import ingot.status.Text;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Hands events to the channel on a thread of its own, in the order in which they were offered. A sender never waits:
 * if the consumers fall too far behind, new events are dropped.
 */
final class EventQueue {
    /** One revision can change every host at once, so this allows several events for each of 10,000 hosts. */
    static final int MOST_EVENTS = 50_000;

    /** Installers' output has a bound of its own, so that a flood of it pushes out no other event. */
    static final int MOST_OUTPUT_CHARS = 16 << 20;

    /** What a piece of output counts for apart from its text, so that empty pieces are bounded too. */
    private static final int OVERHEAD = 100;

    private final Consumer<HostEvent> channel;
    private final Consumer<String> notice;
    private final Semaphore roomForEvents = new Semaphore(MOST_EVENTS);
    private final Semaphore roomForOutput = new Semaphore(MOST_OUTPUT_CHARS);
    private final AtomicInteger waiting = new AtomicInteger();
    private final AtomicInteger dropped = new AtomicInteger();
    private final Executor sender = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "ingot-events");
        thread.setDaemon(true);
        return thread;
    });

    EventQueue(Consumer<HostEvent> channel, Consumer<String> notice) {
        this.channel = channel;
        this.notice = notice;
    }

    /** Queues the event, or drops it if there is no room. Any thread may call this. */
    void offer(HostEvent event) {
        if (event instanceof HostEvent.InstallerOutput output)
            offer(event, roomForOutput, output.text().length() + OVERHEAD);
        else offer(event, roomForEvents, 1);
    }

    private void offer(HostEvent event, Semaphore room, int size) {
        if (!room.tryAcquire(size)) {
            dropped.incrementAndGet();
            return;
        }
        waiting.incrementAndGet();
        sender.execute(() -> {
            room.release(size);
            // Report drops only on catching up, or a long overload would fill the log with notices.
            if (waiting.decrementAndGet() == 0) reportDrops();
            channel.accept(event);
        });
    }

    private void reportDrops() {
        int count = dropped.getAndSet(0);
        if (count > 0)
            notice.accept("The logs and metrics fell behind, and missed " + Text.count(count, "event") + " of hosts.");
    }

    /** Waits until every event so far has been handed to the channel. Returns false if that takes too long. */
    boolean flush(Duration within) {
        var reached = new CountDownLatch(1);
        sender.execute(reached::countDown);
        try {
            return reached.await(within.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
