package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.cluster.ClusterException;
import ingot.decide.cluster.ClusterDecision;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The chores of one cluster: each runs once at a time, and is tried again with a growing pause. */
final class ClusterTasks {
    /** A watch shows a change a moment after it is made, and until then the chore is still asked for. */
    private static final Duration ECHO = Duration.ofSeconds(3);

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
    private static final Duration RESTORE_EVERY = Duration.ofMinutes(5);
    private static final int AT_ONCE = 8;

    private static final class Chore {
        boolean running;
        boolean done;
        int failures;
        Instant notBefore = Instant.EPOCH;

        @Nullable
        String refusal;
    }

    private final Ports ports;
    private final Runnable onNews;
    private final Map<String, Chore> chores = new TreeMap<>();

    ClusterTasks(Ports ports, Runnable onNews) {
        this.ports = ports;
        this.onNews = onNews;
    }

    Map<String, String> refusals() {
        Map<String, String> refusals = new HashMap<>();
        chores.forEach((key, chore) -> {
            if (chore.refusal != null) refusals.put(key, chore.refusal);
        });
        return refusals;
    }

    Set<String> done() {
        return chores.keySet().stream()
                .filter(key -> requireNonNull(chores.get(key)).done)
                .collect(Collectors.toSet());
    }

    /** Starts those that are due, forgets those that are no longer wanted, and gives when the next is due. */
    @Nullable
    Instant run(Map<String, Supplier<CompletionStage<?>>> wanted) {
        Instant now = ports.loop().now();
        chores.entrySet().removeIf(each -> !each.getValue().running && !wanted.containsKey(each.getKey()));
        long running = chores.values().stream().filter(chore -> chore.running).count();
        Instant due = null;
        for (Map.Entry<String, Supplier<CompletionStage<?>>> each : wanted.entrySet()) {
            Chore chore = chores.computeIfAbsent(each.getKey(), key -> new Chore());
            if (chore.running) continue;
            if (!now.isBefore(chore.notBefore)) {
                if (running++ < AT_ONCE) start(each.getKey(), chore, each.getValue());
            } else if (due == null || chore.notBefore.isBefore(due)) {
                due = chore.notBefore;
            }
        }
        return due;
    }

    private void start(String key, Chore chore, Supplier<CompletionStage<?>> work) {
        CompletionStage<?> stage = work.get();
        chore.running = true;
        Futures.onLoop(ports.loop(), stage, (done, error) -> {
            Throwable cause = error == null ? null : Futures.cause(error);
            if (cause != null && !(cause instanceof ClusterException) && chore.failures == 0)
                ports.listener().error(key, cause);
            chore.running = false;
            chore.done = cause == null;
            chore.failures = cause == null ? 0 : chore.failures + 1;
            chore.refusal = cause == null
                    ? null
                    : cause instanceof ClusterException ? cause.getMessage() : "ingot itself failed; its log has more.";
            Duration backOff = Duration.ofMillis(500L << Math.min(chore.failures, 16));
            Duration rest = key.equals(ClusterDecision.RESTORE) ? RESTORE_EVERY : ECHO;
            chore.notBefore =
                    ports.loop().now().plus(cause == null ? rest : Collections.min(List.of(backOff, LONGEST_PAUSE)));
            onNews.run();
        });
    }
}
