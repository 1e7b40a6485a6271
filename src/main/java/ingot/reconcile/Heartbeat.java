package ingot.reconcile;

import ingot.decide.record.OwnActions;
import java.time.Duration;

/**
 * Notes in the journal that the daemon is still watching, for as long as a record remembers something that ingot did to
 * a machine. The next run can then tell a quick restart from an outage, which ends those memories.
 */
final class Heartbeat {
    private static final Duration EVERY = Duration.ofSeconds(30);

    private final Engine engine;
    private final LoopTimer timer;

    Heartbeat(Engine engine) {
        this.engine = engine;
        this.timer = new LoopTimer(engine.ports.loop(), this::beat);
    }

    void start() {
        timer.by(engine.ports.loop().now().plus(EVERY));
    }

    private void beat() {
        // A stall must end the memories before the journal says that they are fresh.
        engine.noticeStall();
        if (!engine.hosts.acting() || engine.store.records().values().stream().noneMatch(OwnActions::areRemembered))
            return;
        engine.store.watched(engine.ports.loop().wallClock());
        start();
    }
}
