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
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of one cluster. No task runs twice at the same time, and a failed task is tried again after a growing
 * pause.
 */
final class ClusterTasks {
    /**
     * The pause after a task has succeeded. A watch shows a change only a moment after it was made, and until then the
     * decision still asks for the task.
     */
    private static final Duration PAUSE_AFTER_SUCCESS = Duration.ofSeconds(3);

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
    private static final Duration RESTORE_EVERY = Duration.ofMinutes(5);
    private static final int AT_ONCE = 8;

    private static final class Task {
        boolean running;
        boolean done;
        int failures;
        Instant notBefore = Instant.EPOCH;

        @Nullable
        String refusal;
    }

    private final Ports ports;
    private final Runnable onNews;
    private final Map<String, Task> tasks = new TreeMap<>();

    ClusterTasks(Ports ports, Runnable onNews) {
        this.ports = ports;
        this.onNews = onNews;
    }

    Map<String, String> refusals() {
        Map<String, String> refusals = new HashMap<>();
        tasks.forEach((key, task) -> {
            if (task.refusal != null) refusals.put(key, task.refusal);
        });
        return refusals;
    }

    Set<String> running() {
        return keysOf(task -> task.running);
    }

    Set<String> done() {
        return keysOf(task -> task.done);
    }

    private Set<String> keysOf(Predicate<Task> wanted) {
        return tasks.keySet().stream()
                .filter(key -> wanted.test(requireNonNull(tasks.get(key))))
                .collect(Collectors.toSet());
    }

    /**
     * Starts the tasks that are due, and forgets those that are neither wanted nor postponed. Returns when the next
     * task is due, or null if none is waiting for its time.
     */
    @Nullable
    Instant run(Map<String, Supplier<CompletionStage<?>>> wanted, Set<String> postponed) {
        Instant now = ports.loop().now();
        tasks.entrySet()
                .removeIf(each -> !each.getValue().running
                        && !wanted.containsKey(each.getKey())
                        && !postponed.contains(each.getKey()));
        long running = tasks.values().stream().filter(task -> task.running).count();
        Instant due = null;
        for (Map.Entry<String, Supplier<CompletionStage<?>>> each : wanted.entrySet()) {
            Task task = tasks.computeIfAbsent(each.getKey(), key -> new Task());
            if (task.running) continue;
            if (!now.isBefore(task.notBefore)) {
                if (running++ < AT_ONCE) start(each.getKey(), task, each.getValue());
            } else if (due == null || task.notBefore.isBefore(due)) {
                due = task.notBefore;
            }
        }
        return due;
    }

    private void start(String key, Task task, Supplier<CompletionStage<?>> work) {
        CompletionStage<?> stage = work.get();
        task.running = true;
        Futures.onLoop(ports.loop(), stage, (done, error) -> {
            Throwable cause = error == null ? null : Futures.cause(error);
            if (cause != null && !(cause instanceof ClusterException) && task.failures == 0)
                ports.listener().error(key, cause);
            task.running = false;
            task.done = cause == null;
            task.failures = cause == null ? 0 : task.failures + 1;
            task.refusal = cause == null
                    ? null
                    : cause instanceof ClusterException ? cause.getMessage() : "ingot itself failed; its log has more.";
            Duration backOff = Duration.ofMillis(500L << Math.min(task.failures, 16));
            Duration rest = key.equals(ClusterDecision.RESTORE) ? RESTORE_EVERY : PAUSE_AFTER_SUCCESS;
            task.notBefore =
                    ports.loop().now().plus(cause == null ? rest : Collections.min(List.of(backOff, LONGEST_PAUSE)));
            onNews.run();
        });
    }
}
