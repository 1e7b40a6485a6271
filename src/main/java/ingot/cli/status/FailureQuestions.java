package ingot.cli.status;

import ingot.cli.CommandError;
import ingot.cli.decision.DecisionCommitter;
import ingot.cli.decision.FailureAnswers;
import ingot.fleet.Answer;
import ingot.git.GitException;
import ingot.status.Text;
import ingot.status.file.ReasonGroup;
import ingot.status.host.Failure;
import ingot.status.host.HostRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Asks the person at the terminal the questions of {@code onFailure: ask}, and commits the answers. */
public final class FailureQuestions {
    private final BufferedReader in;
    private final PrintWriter out;
    private final WatchScreen screen;
    private final Path dir;
    private final Map<String, @Nullable Failure> asked = new HashMap<>();
    private final Set<String> answered = new HashSet<>();

    FailureQuestions(BufferedReader in, PrintWriter out, WatchScreen screen, Path dir) {
        this.in = in;
        this.out = out;
        this.screen = screen;
        this.dir = dir;
    }

    /**
     * Asks once about each failure, with one question for all hosts that failed for the same reason. Returns true while
     * an answer has been committed that the status does not show yet.
     */
    boolean askAboutNewFailures(StatusView view, Instant deadline) throws InterruptedException {
        SortedMap<String, HostRecord> asking = new TreeMap<>(view.hosts());
        asking.values().removeIf(host -> host.waitsFor() != HostRecord.Wait.ANSWER);
        answered.retainAll(asking.keySet());
        asking.entrySet()
                .removeIf(host ->
                        Objects.equals(asked.get(host.getKey()), host.getValue().failure()));
        asking.forEach((name, host) -> asked.put(name, host.failure()));
        answered.removeAll(asking.keySet());
        for (ReasonGroup group : ReasonGroup.of(asking)) {
            if (Instant.now().isBefore(deadline)) ask(group, deadline);
        }
        return !answered.isEmpty();
    }

    private void ask(ReasonGroup group, Instant deadline) throws InterruptedException {
        screen.print(Text.plain("%s on %s: %s".formatted(group.reason(), Text.names(group.hosts()), group.message())));
        while (true) {
            screen.prompt("[r]etry, [e]xclude, [c]ancel further installs, or Enter to decide later? ");
            String word = line(deadline).strip().toLowerCase(Locale.ROOT);
            if (word.isEmpty()) return;
            try {
                if (commit(word, group)) {
                    answered.addAll(group.hosts());
                    return;
                }
            } catch (CommandError | GitException e) {
                screen.print(Text.plain(String.valueOf(e.getMessage())));
                return;
            }
        }
    }

    private boolean commit(String word, ReasonGroup group) {
        List<String> hosts = group.hosts();
        boolean retry = "retry".startsWith(word);
        boolean exclude = "exclude".startsWith(word);
        if (!retry && !exclude && !"cancel".startsWith(word)) return false;
        try (DecisionCommitter committer = DecisionCommitter.open(dir, true, out)) {
            // With --server, the folder could belong to another fleet than the daemon's.
            if (!committer.fleet.declared().containsAll(hosts))
                throw CommandError.problem(dir + " does not declare these hosts. Name the fleet's folder.");
            // The daemon's API can report a failure before the record is pushed. The clone then has no evidence for the
            // exclusion, so the reason is given in its place.
            boolean pushed = hosts.stream()
                    .allMatch(host -> committer.fleet.recordOf(host).failure() != null);
            if (exclude)
                FailureAnswers.exclude(
                        committer, hosts, pushed ? null : group.reason().toString());
            else FailureAnswers.answer(committer, hosts, retry ? Answer.Choice.RETRY : Answer.Choice.CANCEL);
        }
        return true;
    }

    /** Returns the next line that the person types, or an empty text at the end of the input or at the deadline. */
    private String line(Instant deadline) throws InterruptedException {
        CompletableFuture<@Nullable String> typed = CompletableFuture.supplyAsync(() -> {
            try {
                return in.readLine();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        try {
            String line = typed.get(Duration.between(Instant.now(), deadline).toSeconds() + 1, TimeUnit.SECONDS);
            if (line != null) return line;
        } catch (TimeoutException | ExecutionException none) {
            typed.cancel(false);
        }
        out.println();
        return "";
    }
}
