package ingot.daemon;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each test begins with a consumer that is stuck in its first event. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EventQueueTest {
    private static final HostEvent FIRST = new HostEvent.BootStep("a", "first");

    private final CompletableFuture<Void> stuck = new CompletableFuture<>();
    private final CompletableFuture<Void> freed = new CompletableFuture<>();
    private final List<HostEvent> consumed = Collections.synchronizedList(new ArrayList<>());
    private final List<String> notices = Collections.synchronizedList(new ArrayList<>());
    private final EventQueue queue = new EventQueue(this::consume, notices::add);

    private void consume(HostEvent event) {
        stuck.complete(null);
        freed.join();
        if (!event.equals(FIRST)) consumed.add(event);
    }

    @BeforeEach
    void blockTheConsumer() {
        queue.offer(FIRST);
        stuck.join();
    }

    @AfterEach
    void catchUp() {
        freed.complete(null);
        assertTrue(queue.flush(Duration.ofSeconds(50)));
    }

    @Test
    void aFlushWaitsForEveryEventAndTheyKeepTheirOrder() {
        List<HostEvent> events = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            events.add(new HostEvent.BootStep("a", "step " + i));
            events.add(new HostEvent.InstallerOutput("a", "output " + i));
        }
        events.forEach(queue::offer);
        assertFalse(queue.flush(Duration.ofMillis(20)));
        catchUp();
        assertEquals(events, consumed);
        assertEquals(List.of(), notices);
    }

    @Test
    void eventsBeyondTheBoundAreDroppedAndReportedOnce() {
        for (int i = 0; i < EventQueue.MOST_EVENTS + 3; i++) queue.offer(new HostEvent.BootStep("a", "step"));
        catchUp();
        assertEquals(EventQueue.MOST_EVENTS, consumed.size());

        queue.offer(new HostEvent.BootStep("a", "later"));
        catchUp();
        assertEquals(EventQueue.MOST_EVENTS + 1, consumed.size());
        assertEquals(List.of("The logs and metrics fell behind, and missed 3 events of hosts."), notices);
    }

    @Test
    void aFloodOfOutputIsBoundedAndPushesOutNoOtherEvent() {
        var piece = new HostEvent.InstallerOutput("a", "x".repeat(EventQueue.MOST_OUTPUT_CHARS / 4));
        var step = new HostEvent.BootStep("a", "step");
        for (int i = 0; i < 100; i++) queue.offer(piece);
        queue.offer(step);
        catchUp();
        assertEquals(4, consumed.size());
        assertEquals(step, consumed.get(3));
    }
}
