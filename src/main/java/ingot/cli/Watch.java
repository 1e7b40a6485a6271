package ingot.cli;

import static java.util.Objects.requireNonNull;

import ingot.git.GitException;
import ingot.status.Cause;
import ingot.status.FleetStatus;
import ingot.status.HostRecord;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Follows a fleet until it has settled, or until the time is up. */
final class Watch {
    private static final long FRAME_MILLIS = 100;

    private final Feed feed;
    private final Board board;
    private final Duration poll;
    private final @Nullable Questions questions;
    private final String flags;
    private final Set<Reason> mentioned = EnumSet.noneOf(Reason.class);
    private Standings latest =
            new Standings(FleetStatus.NONE, Collections.emptySortedMap(), "Reading the status.", false);

    /** {@code flags} are what another command needs to reach the same daemon. */
    Watch(Feed feed, Board board, Duration poll, @Nullable Questions questions, String flags) {
        this.feed = feed;
        this.board = board;
        this.poll = poll;
        this.questions = questions;
        this.flags = flags;
    }

    /** Gives the exit status. */
    int run(@Nullable Duration timeout) throws InterruptedException {
        Instant deadline = timeout == null ? Instant.MAX : Instant.now().plus(timeout);
        for (Duration pause = Duration.ZERO; next(pause, deadline); pause = poll) {
            if (latest.behind() != null) {
                board.show(List.of(), Text.plain(latest.behind()));
                continue;
            }
            boolean answering = questions != null && questions.put(latest, deadline);
            latest.status().problems().forEach(problem -> board.warn(Text.plain(problem.toString())));
            if (latest.settled() && !answering) {
                board.show(StageLine.of(latest), null);
                report(latest.troubled() ? "Settled, with problems." : "Settled.");
                return latest.troubled() ? Printing.PROBLEMS_FOUND : Printing.FINE;
            }
            mentionNewCauses();
            board.show(StageLine.of(latest), null);
        }
        report("Not settled after " + Text.duration(requireNonNull(timeout)) + ".");
        return Printing.PROBLEMS_FOUND;
    }

    /** Reads on another thread, so that a fetch that hangs stops neither the animation nor the timeout. */
    private boolean next(Duration pause, Instant deadline) throws InterruptedException {
        Executor later = CompletableFuture.delayedExecutor(pause.toMillis(), TimeUnit.MILLISECONDS);
        CompletableFuture<Standings> reading = CompletableFuture.supplyAsync(feed::read, later);
        while (Instant.now().isBefore(deadline)) {
            try {
                latest = reading.get(FRAME_MILLIS, TimeUnit.MILLISECONDS);
                return true;
            } catch (TimeoutException notYet) {
                board.tick();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof Refusal || e.getCause() instanceof GitException))
                    throw new IllegalStateException(e.getCause());
                latest = latest.behind(e.getCause().getMessage() + " Trying again.");
                return true;
            }
        }
        reading.cancel(false);
        return false;
    }

    /** A fault that is tried for ever would otherwise show only as a count that stands still. */
    private void mentionNewCauses() {
        for (Cause cause : Cause.of(latest.hosts())) {
            Reason.Kind kind = cause.reason().kind;
            boolean news =
                    kind != Reason.Kind.UNDER_WAY && kind != Reason.Kind.AS_DECLARED && cause.phase() != Phase.EXCLUDED;
            boolean prompted = questions != null
                    && requireNonNull(latest.hosts().get(cause.hosts().get(0))).waitsFor() == HostRecord.Wait.ANSWER;
            if (news && !prompted && mentioned.add(cause.reason())) {
                board.warn(Text.plain("%s, first on %s: %s %s"
                        .formatted(cause.reason(), cause.hosts().get(0), cause.message(), cause.remedy())));
            }
        }
    }

    private void report(String verdict) {
        board.freeze();
        for (Cause cause : Cause.of(latest.hosts())) {
            board.gap();
            Causes.lines(cause, flags).forEach(board::say);
        }
        board.gap();
        if (latest.status().held() != null)
            board.say(Causes.held(latest.status().held()));
        board.say(latest.hosts().isEmpty() ? verdict : verdict + " " + latest.summary());
    }
}
