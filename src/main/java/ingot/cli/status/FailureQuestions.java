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

/** Puts the questions of {@code onFailure: ask} to the person at the terminal, and commits the answers. */
public final class FailureQuestions {
    private final BufferedReader in;
    private final PrintWriter out;
    private final WatchScreen board;
    private final Path dir;
    private final Map<String, @Nullable Failure> asked = new HashMap<>();
    private final Set<String> answered = new HashSet<>();

    FailureQuestions(BufferedReader in, PrintWriter out, WatchScreen screen, Path dir) {
        this.in = in;
        this.out = out;
        this.board = screen;
        this.dir = dir;
    }

    /** Asks once about each failure, a cause at a time. True while the status does not yet show an answer. */
    boolean put(StatusView view, Instant deadline) throws InterruptedException {
        SortedMap<String, HostRecord> asking = new TreeMap<>(view.hosts());
        asking.values().removeIf(host -> host.waitsFor() != HostRecord.Wait.ANSWER);
        answered.retainAll(asking.keySet());
        asking.entrySet()
                .removeIf(host ->
                        Objects.equals(asked.get(host.getKey()), host.getValue().failure()));
        asking.forEach((name, host) -> asked.put(name, host.failure()));
        answered.removeAll(asking.keySet());
        for (ReasonGroup cause : ReasonGroup.of(asking)) {
            if (Instant.now().isBefore(deadline)) ask(cause, deadline);
        }
        return !answered.isEmpty();
    }

    private void ask(ReasonGroup cause, Instant deadline) throws InterruptedException {
        board.print(Text.plain("%s on %s: %s".formatted(cause.reason(), Text.names(cause.hosts()), cause.message())));
        while (true) {
            board.prompt("[r]etry, [e]xclude, [c]ancel further installs, or Enter to decide later? ");
            String word = line(deadline).strip().toLowerCase(Locale.ROOT);
            if (word.isEmpty()) return;
            try {
                if (commit(word, cause)) {
                    answered.addAll(cause.hosts());
                    return;
                }
            } catch (CommandError | GitException e) {
                board.print(Text.plain(String.valueOf(e.getMessage())));
                return;
            }
        }
    }

    private boolean commit(String word, ReasonGroup cause) {
        List<String> hosts = cause.hosts();
        boolean retry = "retry".startsWith(word);
        boolean exclude = "exclude".startsWith(word);
        if (!retry && !exclude && !"cancel".startsWith(word)) return false;
        try (DecisionCommitter committer = DecisionCommitter.open(dir, true, out)) {
            // With --server, the folder could be that of another fleet.
            if (!committer.fleet.declared().containsAll(hosts))
                throw CommandError.problem(dir + " does not declare these hosts. Name the fleet's folder.");
            // The daemon may have told of the failure before it pushed the evidence.
            boolean pushed = hosts.stream()
                    .allMatch(host -> committer.fleet.recordOf(host).failure() != null);
            if (exclude)
                FailureAnswers.exclude(
                        committer, hosts, pushed ? null : cause.reason().toString());
            else FailureAnswers.answer(committer, hosts, retry ? Answer.Choice.RETRY : Answer.Choice.CANCEL);
        }
        return true;
    }

    /** Empty at the end of the input, or of the time. */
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
