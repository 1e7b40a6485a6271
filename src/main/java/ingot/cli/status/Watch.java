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
    private final WatchScreen screen;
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

    /**
     * Makes a watch.
     *
     * @param questions null if nobody is at the terminal to answer
     * @param flags what a suggested command needs to reach the same daemon
     */
    public Watch(
            StatusFeed feed, WatchScreen screen, Duration poll, @Nullable FailureQuestions questions, String flags) {
        this.feed = feed;
        this.screen = screen;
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
                screen.show(List.of(), List.of(Text.plain(latest.behind())));
                continue;
            }
            boolean answering = questions != null && questions.askAboutNewFailures(latest, deadline);
            latest.status().refusals().forEach(refusal -> screen.warn(Text.plain(refusal.sentences())));
            latest.status().problems().forEach(problem -> screen.warn(Text.plain(problem.toString())));
            if (latest.settled() && !answering) {
                screen.show(StageLine.of(latest), List.of());
                report(latest.troubled() ? "Settled, with problems." : "Settled.");
                return latest.troubled() ? BaseCommand.PROBLEMS_FOUND : BaseCommand.FINE;
            }
            mentionNewReasons();
            mentionClusters();
            screen.show(StageLine.of(latest), WorkLines.of(latest.hosts()));
        }
        report("Not settled after " + Text.duration(requireNonNull(timeout)) + ".");
        return BaseCommand.PROBLEMS_FOUND;
    }

    /**
     * Waits for the pause and reads the status, and returns false if the deadline comes first. The read runs on another
     * thread, so that a fetch that hangs stops neither the animation nor the timeout.
     */
    private boolean next(Duration pause, Instant deadline) throws InterruptedException {
        Executor later = CompletableFuture.delayedExecutor(pause.toMillis(), TimeUnit.MILLISECONDS);
        CompletableFuture<StatusView> reading = CompletableFuture.supplyAsync(feed::read, later);
        while (Instant.now().isBefore(deadline)) {
            try {
                latest = reading.get(FRAME_MILLIS, TimeUnit.MILLISECONDS);
                return true;
            } catch (TimeoutException notYet) {
                screen.tick();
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

    /** Prints each new reason once. A fault that is retried for ever would otherwise show only as a stuck count. */
    private void mentionNewReasons() {
        for (ReasonGroup group : ReasonGroup.of(latest.hosts())) {
            boolean isProblem = StatusView.amiss(group.reason()) && group.phase() != Phase.EXCLUDED;
            boolean prompted = questions != null
                    && requireNonNull(latest.hosts().get(group.hosts().get(0))).waitsFor() == HostRecord.Wait.ANSWER;
            if (isProblem && !prompted && mentioned.add(group.reason())) {
                screen.warn(Text.plain("%s, first on %s: %s %s"
                        .formatted(group.reason(), group.hosts().get(0), group.message(), group.remedy())));
            }
        }
    }

    private void mentionClusters() {
        latest.clusters().forEach((name, cluster) -> {
            Reason reason = cluster.reason();
            if (reason == null || reason.kind == Reason.Kind.AS_DECLARED) return;
            // The message of a readiness gate is the only explanation of why the cluster takes so long.
            if (reason == Reason.WAITING_FOR_GATE) {
                screen.say(Text.plain("Cluster " + name + ": " + cluster.message()));
            } else if (reason.kind != Reason.Kind.UNDER_WAY && mentionedOfClusters.add(name + " " + reason)) {
                screen.warn(Text.plain("%s, in cluster %s: %s %s"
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
        screen.freeze();
        for (ReasonGroup group : ReasonGroup.of(latest.hosts())) {
            screen.gap();
            ProblemPrinter.lines(group, latest.hosts(), flags).forEach(screen::say);
        }
        latest.clusters().forEach((name, cluster) -> {
            List<String> lines = ProblemPrinter.lines(name, cluster);
            if (!lines.isEmpty()) screen.gap();
            lines.forEach(screen::print);
        });
        screen.gap();
        if (latest.status().held() != null)
            screen.say(ProblemPrinter.held(latest.status().held()));
        screen.say(
                latest.hosts().isEmpty() && latest.clusters().isEmpty() ? verdict : verdict + " " + latest.summary());
        latest.clusters().forEach((name, cluster) -> {
            if (cluster.origin() != null && cluster.reason() != Reason.NOT_DECLARED) screen.say(howToGetIn(name));
        });
    }
}
