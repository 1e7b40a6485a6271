package ingot.cli.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.git.GitException;
import ingot.status.FleetStatus;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.file.ReasonGroup;
import ingot.status.host.HostRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Follows a fleet until it has settled, or until the time is up. */
public final class Watch {
    private static final long FRAME_MILLIS = 100;

    private final StatusFeed feed;
    private final WatchScreen board;
    private final Duration poll;
    private final @Nullable FailureQuestions questions;
    private final String flags;
    private final Set<Reason> mentioned = EnumSet.noneOf(Reason.class);
    private final Set<String> mentionedOfClusters = new HashSet<>();
    private boolean simulated;
    private StatusView latest = new StatusView(
            FleetStatus.NONE,
            Collections.emptySortedMap(),
            Collections.emptySortedMap(),
            "Reading the status.",
            false,
            Set.of(),
            Set.of());

    /** {@code flags} are what another command needs to reach the same daemon. */
    public Watch(
            StatusFeed feed, WatchScreen screen, Duration poll, @Nullable FailureQuestions questions, String flags) {
        this.feed = feed;
        this.board = screen;
        this.poll = poll;
        this.questions = questions;
        this.flags = flags;
    }

    /** Makes this watch suggest no {@code kubectl} command, since none can reach the demo's cluster. */
    public Watch ofSimulatedClusters() {
        simulated = true;
        return this;
    }

    /** Follows the fleet, and returns the exit status. Without a timeout, it may never return. */
    public int run(@Nullable Duration timeout) throws InterruptedException {
        Instant deadline = timeout == null ? Instant.MAX : Instant.now().plus(timeout);
        for (Duration pause = Duration.ZERO; next(pause, deadline); pause = poll) {
            if (latest.behind() != null) {
                board.show(List.of(), Text.plain(latest.behind()));
                continue;
            }
            boolean answering = questions != null && questions.put(latest, deadline);
            latest.status().refusals().forEach(refusal -> board.warn(Text.plain(refusal.sentences())));
            latest.status().problems().forEach(problem -> board.warn(Text.plain(problem.toString())));
            if (latest.settled() && !answering) {
                board.show(StageLine.of(latest), null);
                report(latest.troubled() ? "Settled, with problems." : "Settled.");
                return latest.troubled() ? BaseCommand.PROBLEMS_FOUND : BaseCommand.FINE;
            }
            mentionNewCauses();
            mentionClusters();
            board.show(StageLine.of(latest), stillToRoll());
        }
        report("Not settled after " + Text.duration(requireNonNull(timeout)) + ".");
        return BaseCommand.PROBLEMS_FOUND;
    }

    /** Reads on another thread, so that a fetch that hangs stops neither the animation nor the timeout. */
    private boolean next(Duration pause, Instant deadline) throws InterruptedException {
        Executor later = CompletableFuture.delayedExecutor(pause.toMillis(), TimeUnit.MILLISECONDS);
        CompletableFuture<StatusView> reading = CompletableFuture.supplyAsync(feed::read, later);
        while (Instant.now().isBefore(deadline)) {
            try {
                latest = reading.get(FRAME_MILLIS, TimeUnit.MILLISECONDS);
                return true;
            } catch (TimeoutException notYet) {
                board.tick();
            } catch (ExecutionException e) {
                if (e.getCause() instanceof CommandError error && error.permanent) throw error;
                if (!(e.getCause() instanceof CommandError || e.getCause() instanceof GitException))
                    throw new IllegalStateException(e.getCause());
                latest = latest.behind(e.getCause().getMessage() + " Trying again.");
                return true;
            }
        }
        reading.cancel(false);
        return false;
    }

    /** Those hosts are past every stage, so no line would show how far a roll is. */
    private @Nullable String stillToRoll() {
        int waiting = (int)
                latest.hosts().values().stream().filter(StatusView::awaitsTurn).count();
        return waiting == 0 ? null : Text.count(waiting, "host") + " still to roll.";
    }

    /** A fault that is tried for ever would otherwise show only as a count that stands still. */
    private void mentionNewCauses() {
        for (ReasonGroup cause : ReasonGroup.of(latest.hosts())) {
            boolean news = StatusView.amiss(cause.reason()) && cause.phase() != Phase.EXCLUDED;
            boolean prompted = questions != null
                    && requireNonNull(latest.hosts().get(cause.hosts().get(0))).waitsFor() == HostRecord.Wait.ANSWER;
            if (news && !prompted && mentioned.add(cause.reason())) {
                board.warn(Text.plain("%s, first on %s: %s %s"
                        .formatted(cause.reason(), cause.hosts().get(0), cause.message(), cause.remedy())));
            }
        }
    }

    private void mentionClusters() {
        latest.clusters().forEach((name, cluster) -> {
            Reason reason = cluster.reason();
            if (reason == null || reason.kind == Reason.Kind.AS_DECLARED) return;
            // What a gate says is the only sign of why it takes so long.
            if (reason == Reason.WAITING_FOR_GATE) {
                board.say(Text.plain("Cluster " + name + ": " + cluster.message()));
            } else if (reason.kind != Reason.Kind.UNDER_WAY && mentionedOfClusters.add(name + " " + reason)) {
                board.warn(Text.plain("%s, in cluster %s: %s %s"
                        .formatted(reason, name, cluster.message(), requireNonNullElse(cluster.remedy(), ""))));
            }
        });
    }

    /** Returns the line that tells how to get a kubeconfig for the cluster. */
    private String howToGetIn(String cluster) {
        String command = "To get in: ingot kubeconfig " + cluster + kubeconfigFlags(cluster);
        return Text.plain(
                simulated
                        ? command + "   # a placeholder; kubectl can't reach a simulated cluster"
                        : command
                                + " > %1$s.kubeconfig && kubectl --kubeconfig %1$s.kubeconfig get nodes"
                                        .formatted(cluster));
    }

    private String kubeconfigFlags(String cluster) {
        if (latest.pkisInCheckout().contains(cluster)) return " --key KEY_FILE";
        String server = flags.isEmpty() ? " --server URL" : flags;
        return server.contains("--token-file") ? server : server + " --token-file TOKEN_FILE";
    }

    private void report(String verdict) {
        board.freeze();
        for (ReasonGroup cause : ReasonGroup.of(latest.hosts())) {
            board.gap();
            ProblemPrinter.lines(cause, flags).forEach(board::say);
        }
        latest.clusters().forEach((name, cluster) -> {
            List<String> lines = ProblemPrinter.lines(name, cluster);
            if (!lines.isEmpty()) board.gap();
            lines.forEach(board::print);
        });
        board.gap();
        if (latest.status().held() != null)
            board.say(ProblemPrinter.held(latest.status().held()));
        board.say(latest.hosts().isEmpty() && latest.clusters().isEmpty() ? verdict : verdict + " " + latest.summary());
        latest.clusters().forEach((name, cluster) -> {
            if (cluster.origin() != null && cluster.reason() != Reason.NOT_DECLARED) board.say(howToGetIn(name));
        });
    }
}
