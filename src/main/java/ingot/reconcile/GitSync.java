package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.git.GitException;
import ingot.git.Tips;
import ingot.status.CommitTrust;
import ingot.status.Finding;
import ingot.status.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Runs the cycle with the repository: fetch, decide for the hosts, and push their status. Only one cycle runs at a
 * time.
 */
final class GitSync {
    /**
     * How long changes gather before a cycle. With {@code SPACING} between commits, a change is pushed within the
     * promised two seconds.
     */
    private static final Duration GATHER = Duration.ofMillis(300);

    private static final Duration SPACING = Duration.ofMillis(1500);
    /**
     * How long the daemon counts as up to date after a good cycle. This is longer than an installer waits between
     * calls.
     */
    private static final Duration CURRENT_FOR = Duration.ofSeconds(5);
    /**
     * The longest pause between pushes to a branch that others push to as well. It must be shorter than {@code
     * CURRENT_FOR}.
     */
    private static final Duration MAX_SPACING = Duration.ofSeconds(4);

    /**
     * How often the last push is tried. The daemons of several sites may be stopped together, and then race to push.
     */
    private static final int LAST_PUSH_TRIES = 10;

    /** How many cycles in a row must fail before Git counts as unreachable, since one lost packet is no outage. */
    private static final int FAILURES_FOR_OUTAGE = 3;

    private final Engine engine;
    private final Ports ports;
    private final RecordStore store;
    private final FleetOwnership ownership;
    private final TrustedCommits trustedCommits;
    private final RevisionReader reader;
    private final StatusCommits commits;
    private final LoopTimer timer;
    private final CompletableFuture<Void> firstCycle = new CompletableFuture<>();
    private @Nullable CompletableFuture<Void> running;
    private boolean again;
    private boolean stalled;
    private boolean mayBeReplaced;
    private boolean closed;
    private Instant notBefore = Instant.EPOCH;
    private Instant endedAt = Instant.EPOCH;
    private Instant currentUntil = Instant.EPOCH;
    private @Nullable Instant fetchedAt;
    private @Nullable Instant losingSince;
    private long pushedAsOf = -1;
    private Instant ownedAt = Instant.MIN;
    private int failures;
    private @Nullable Finding obstacle;
    private List<CommitTrust.Refused> refusals = List.of();

    /** The engine's {@link RecordStore} must have been loaded. */
    GitSync(Engine engine) {
        this.engine = engine;
        this.ports = engine.ports;
        this.store = engine.store;
        this.ownership = new FleetOwnership(ports, store, engine.keyCheck, engine.options);
        this.trustedCommits = new TrustedCommits(ports.remote(), store.signature, store.fleet());
        this.reader = new RevisionReader(trustedCommits);
        this.commits = new StatusCommits(store, engine.discovery);
        this.timer = new LoopTimer(ports.loop(), this::cycle);
    }

    /** Starts the first cycle. The result completes when that cycle has ended, whether or not it succeeded. */
    CompletionStage<Void> start() {
        cycle();
        return firstCycle;
    }

    /** Asks for a cycle that begins after this call, once further changes have had time to gather. */
    void request() {
        requestAt(ports.loop().now().plus(GATHER));
    }

    /**
     * Asks for a cycle as soon as possible. This is for a push by someone else, where there are no changes to gather.
     */
    void hurry() {
        requestAt(endedAt.plus(GATHER));
    }

    private void requestAt(Instant time) {
        if (closed) return;
        if (running != null) again = true;
        else timer.by(Collections.max(List.of(time, notBefore, ports.loop().now())));
    }

    /** Notes that the process stood still, so that another daemon may have replaced it since the last fetch began. */
    void noteStall() {
        stalled = true;
        mayBeReplaced = true;
        currentUntil = Instant.EPOCH;
    }

    /** Returns whether the process stood still, and no fetch has since shown that this daemon is still the owner. */
    boolean mayBeReplaced() {
        return mayBeReplaced;
    }

    /** Returns whether a cycle showed a moment ago that this daemon owns the fleet. */
    boolean current() {
        return ports.loop().now().isBefore(currentUntil);
    }

    /** Returns when the last good cycle began. No other daemon had replaced this one by then. */
    Instant ownedAt() {
        return ownedAt;
    }

    /**
     * Returns the store's sequence number at the start of the last good cycle. Every change up to that number has been
     * pushed.
     */
    long pushedAsOf() {
        return pushedAsOf;
    }

    @Nullable
    Instant fetchedAt() {
        return fetchedAt;
    }

    @Nullable
    Finding obstacle() {
        return obstacle;
    }

    /** Stops running cycles. If {@code flush} is set, whatever is left to push is pushed first. */
    CompletionStage<Void> close(boolean flush) {
        closed = true;
        timer.set(null);
        CompletionStage<Void> idle = running == null ? CompletableFuture.completedFuture(null) : running;
        return flush ? idle.thenCompose(ended -> flush(LAST_PUSH_TRIES)) : idle;
    }

    private CompletionStage<Void> flush(int tries) {
        if (store.fleet() != null && failures == 0 && pushedAsOf < store.sequence()) cycle();
        if (running == null) return CompletableFuture.completedFuture(null);
        return running.thenCompose(
                ended -> losingSince != null && tries > 1 ? flush(tries - 1) : CompletableFuture.completedFuture(null));
    }

    private void cycle() {
        running = new CompletableFuture<>();
        again = false;
        stalled = false;
        long asOf = store.sequence();
        long discoveredAsOf = engine.discovery.version();
        Instant began = ports.loop().now();
        CompletionStage<Boolean> owned = read(ports.remote().fetch()).thenComposeAsync(this::fetched, ports.loop());
        Futures.onLoop(ports.loop(), owned, (good, error) -> {
            ports.meter()
                    .gitCycle(
                            result(error), Duration.between(began, ports.loop().now()));
            boolean lost = error != null && GitException.of(error).kind() == GitException.Kind.LOST_RACE;
            if (!lost) losingSince = null;
            else if (losingSince == null) losingSince = ports.loop().now();
            if (error != null) failed(Futures.cause(error));
            else if (good) succeeded(asOf, began);
            if (error == null && good) engine.discovery.pushed(discoveredAsOf);
            else if (!lost) engine.discovery.pause();
            if (error == null || engine.hosts.revision() != null || store.fleet() == null) ended();
            else fallBackOnCache();
        });
    }

    private static Meter.Cycle result(@Nullable Throwable error) {
        if (error == null) return Meter.Cycle.OK;
        return GitException.of(Futures.cause(error)).kind() == GitException.Kind.LOST_RACE
                ? Meter.Cycle.LOST_RACE
                : Meter.Cycle.FAILED;
    }

    private CompletionStage<Revision> read(CompletionStage<Tips> tips) {
        return tips.thenApplyAsync(reader::read, ports.loop().background());
    }

    /** Acts on a fetched revision. The result says whether the repository now contains this daemon's records. */
    private CompletionStage<Boolean> fetched(Revision revision) {
        fetchedAt = ports.loop().wallClock();
        FleetOwnership.Verdict verdict = ownership.judge(revision);
        mayBeReplaced &= stalled || verdict instanceof FleetOwnership.Lost;
        if (verdict instanceof FleetOwnership.Claim claim) return claim(revision, claim);
        if (verdict instanceof FleetOwnership.Lost lost) {
            engine.halt(lost.why());
            return CompletableFuture.completedFuture(false);
        }
        trustedCommits.owned();
        follow(revision);
        // While the journal can't be written, no host's decision has run under this revision, so there is no status to
        // push.
        Finding full = store.obstacle();
        if (full != null) throw new GitException(GitException.Kind.REFUSED, full.message());
        engine.discovery.follow(revision.desired(), store.records(), revision.lastWritten(), engine.bootSetup());
        StatusCommits.Commit commit = commits.next(revision, requireNonNull(store.fleet()));
        if (commit == null) return CompletableFuture.completedFuture(true);
        // Write the journal first, so that the repository never knows more than this daemon would after a restart.
        return read(store.flushed()
                        .thenCompose(
                                flushed -> ports.remote().push(revision.tips(), commit.changes(), commit.message())))
                .thenApplyAsync(
                        pushed -> {
                            ports.meter().pushed(ports.loop().wallClock());
                            notBefore = ports.loop().now().plus(spacing());
                            ownership.wrote(pushed.tips());
                            follow(pushed);
                            return true;
                        },
                        ports.loop());
    }

    /**
     * Returns the pause before the next push. A daemon that had to wait for its push then pauses as long, so that other
     * sites get their turn.
     */
    private Duration spacing() {
        Duration waited = losingSince == null
                ? Duration.ZERO
                : Duration.between(losingSince, ports.loop().now());
        return Collections.max(List.of(SPACING, Collections.min(List.of(waited, MAX_SPACING))));
    }

    private CompletionStage<Boolean> claim(Revision revision, FleetOwnership.Claim claim) {
        if (!claim.fresh()) engine.hosts.release();
        if (revision.desired().documents() == 0 && store.fleet() == null && !revision.refused()) {
            // Make no claim, or a mistyped --path would get a status folder of its own.
            return standBy("The repository has no ingot documents at --path. Waiting for some.");
        }
        String outer = claim.fresh() && store.fleet() == null ? revision.enclosingFleet() : null;
        if (outer != null) {
            // These hosts have their records in the outer fleet, and would look new from here.
            return standBy(
                    "--path lies inside the fleet in '%s', which has these hosts too. Put the sites side by side, or delete that fleet's status/ if it is no longer run."
                            .formatted(outer));
        }
        // No other daemon has ever run this fleet, so none can be disturbed. Manage the hosts' power even if the push
        // of the claim is refused.
        if (claim.fresh()) follow(revision);
        String message =
                "Take charge of the fleet (epoch %d)\n".formatted(claim.fleet().epoch());
        return read(ports.remote().push(revision.tips(), claim.changes(revision, store.signature), message))
                .thenApplyAsync(
                        pushed -> {
                            ports.meter().pushed(ports.loop().wallClock());
                            ownership.won(claim);
                            ownership.wrote(pushed.tips());
                            ports.listener().notice("This daemon owns the fleet, in epoch " + store.epoch() + ".");
                            failures = 0;
                            report(null);
                            follow(pushed);
                            again = true;
                            return false;
                        },
                        ports.loop());
    }

    /**
     * Waits without claiming the fleet, and stops managing the hosts of an earlier revision whose claim was never
     * pushed.
     */
    private CompletionStage<Boolean> standBy(String why) {
        engine.hosts.release();
        failures = 0;
        report(new Finding(Reason.INVALID_DOCUMENT, why));
        return CompletableFuture.completedFuture(false);
    }

    private void follow(Revision revision) {
        CommitTrust trust = revision.trust();
        List<CommitTrust.Refused> now = trust == null ? List.of() : trust.refused();
        for (CommitTrust.Refused each : now) {
            if (!refusals.contains(each)) ports.listener().notice(each.sentences());
        }
        if (now.isEmpty() && !refusals.isEmpty()) ports.listener().notice("The repository is trusted again.");
        refusals = now;
        // The fleet's review writes the new trust to the journal, together with the records that were decided under it.
        if (!Objects.equals(trust, engine.hosts.status().trust())) engine.hosts.recordsChanged();
        engine.hosts.follow(revision);
    }

    private void succeeded(long asOf, Instant began) {
        ownedAt = began;
        failures = 0;
        report(null);
        pushedAsOf = asOf;
        ports.meter().synced(ports.loop().wallClock());
        if (!stalled) currentUntil = ports.loop().now().plus(CURRENT_FOR);
    }

    private void failed(Throwable error) {
        if (!(error instanceof GitException) && failures == 0) ports.listener().error("a fetch or a push", error);
        GitException failure = GitException.of(error);
        again |= failure.kind() == GitException.Kind.LOST_RACE || failures < FAILURES_FOR_OUTAGE;
        if (failure.kind() == GitException.Kind.LOST_RACE) return;
        failures++;
        boolean refused = failure.kind() == GitException.Kind.REFUSED;
        if (refused || failures >= FAILURES_FOR_OUTAGE || fetchedAt == null) {
            report(new Finding(
                    refused ? Reason.STATUS_NOT_WRITABLE : Reason.GIT_UNREACHABLE,
                    String.valueOf(failure.getMessage())));
        }
        Duration pause = GATHER.multipliedBy(1L << Math.min(failures, 16));
        notBefore = ports.loop().now().plus(Collections.min(List.of(pause, engine.options.poll())));
    }

    /**
     * Goes on from an earlier run's last fetch, so that power management and the boot service work while Git is down.
     */
    private void fallBackOnCache() {
        CompletionStage<@Nullable Revision> cached = CompletableFuture.supplyAsync(
                () -> {
                    Tips tips = ports.remote().cached();
                    return tips == null ? null : reader.read(tips);
                },
                ports.loop().background());
        Futures.<@Nullable Revision>onLoop(ports.loop(), cached, (revision, error) -> {
            if (revision != null && ownership.isStillOwner(revision)) follow(revision);
            ended();
        });
    }

    private void report(@Nullable Finding found) {
        if (Objects.equals(found, obstacle)) return;
        ports.listener()
                .notice(found == null ? "The repository is in order again." : found.reason() + ": " + found.message());
        obstacle = found;
        engine.hosts.wakeAll();
    }

    private void ended() {
        CompletableFuture<Void> cycle = requireNonNull(running);
        running = null;
        endedAt = ports.loop().now();
        if (again) request();
        engine.hosts.synced();
        engine.publish();
        firstCycle.complete(null);
        cycle.complete(null);
    }
}
