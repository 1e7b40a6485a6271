package ingot.metrics;

import ingot.status.Phase;
import ingot.status.Transition;
import ingot.status.host.Failure;
import ingot.status.host.HostRecord;
import ingot.status.host.Stage;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts how often hosts enter each phase and fail each stage, and measures how long the stages take. */
public final class TransitionMetrics {
    private static final double[] SECONDS = {1, 2.5, 5, 10, 20, 30, 60, 120, 180, 300, 450, 600, 900, 1200, 1800, 3600};

    private final Instruments instruments;
    private final Map<String, Instant> inStageSince = new HashMap<>();

    public TransitionMetrics(MeterRegistry registry) {
        instruments = new Instruments(registry);
        // Start each series at 0, or rate() would miss its first event.
        for (Phase phase : Phase.values()) entered(phase);
        for (Stage stage : Stage.values()) {
            duration(stage);
            failures(stage);
        }
    }

    public synchronized void count(Transition transition) {
        HostRecord before = transition.before();
        HostRecord after = transition.after();
        if (after.phase() != before.phase()) entered(after.phase()).increment();
        Failure failure = after.failure();
        if (failure != null
                && (before.failure() == null
                        || failure.inARow() > before.failure().inARow()))
            failures(failure.missed().stage).increment();

        Stage left = attempted(before);
        Stage next = attempted(after);
        if (left == next) return;
        // The start is null if the stage began under another daemon, or under another name of the host.
        Instant since = next == null
                ? inStageSince.remove(transition.host())
                : inStageSince.put(transition.host(), transition.at());
        // No transition ends the stage under a host's former name, so forget that name here.
        if (left != null && since == null) after.formerNames().forEach(inStageSince::remove);
        if (left == null || since == null) return;
        boolean passed = next == null
                ? after.phase() == Phase.READY || after.phase() == Phase.RETIRED
                : next.compareTo(left) > 0;
        if (passed) duration(left).record(Duration.between(since, transition.at()));
    }

    private static @Nullable Stage attempted(HostRecord host) {
        return host.phase() == Phase.PROVISIONING && host.activeAttempt() != null ? host.stage() : null;
    }

    private Counter entered(Phase phase) {
        return instruments.counter(
                "ingot.host.transitions", "How often a host has entered that phase.", "phase", phase.toString());
    }

    private Counter failures(Stage stage) {
        return instruments.counter(
                "ingot.stage.failures", "Tries that failed in that stage.", "stage", stage.toString());
    }

    private Timer duration(Stage stage) {
        return instruments.histogram(
                "ingot.stage.duration", "How long hosts took to pass that stage.", SECONDS, "stage", stage.toString());
    }
}
