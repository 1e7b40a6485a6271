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

/** The cycle with the repository: fetch, let the hosts answer what it says, push. One runs at a time. */
final class GitSync {
    /** Changes gather for this long, and commits are at least that far apart: both within the promised two seconds. */
    private static final Duration GATHER = Duration.ofMillis(300);

    private static final Duration SPACING = Duration.ofMillis(1500);
    /** A good cycle vouches for this daemon for so long after its end, which is more than an installer waits between calls. */
    private static final Duration VOUCHES = Duration.ofSeconds(5);
    /** On a crowded branch. It is less than a cycle vouches for. */
    private static final Duration MAX_SPACING = Duration.ofSeconds(4);

    /** Sites that are stopped together race with their last pushes. */
    private static final int LAST_TRIES = 10;

    /** One lost packet is no outage. */
    private static final int PATIENCE = 3;

    private final Engine engine;
    private final Ports ports;
    private final RecordStore store;
    private final Ownership ownership;
    private final TrustedCommits trustedCommits;
    private final RevisionReader reader;
    private final StatusCommits commits;
    private final LoopTimer timer;
    private final CompletableFuture<Void> firstCycle = new CompletableFuture<>();
    private @Nullable CompletableFuture<Void> running;
    private boolean again;
    private boolean stalled;
    private boolean inDoubt;
    private boolean closed;
    private Instant notBefore = Instant.EPOCH;
    private Instant endedAt = Instant.EPOCH;
    private Instant currentUntil = Instant.EPOCH;
    private @Nullable Instant fetchedAt;
    private @Nullable Instant losingSince;
    private long pushedAsOf = -1;
    private int failures;
    private @Nullable Finding obstacle;
    private List<CommitTrust.Refused> refusals = List.of();

    /** The ledger has been loaded. */
    GitSync(Engine engine) {
        this.engine = engine;
        this.ports = engine.ports;
        this.store = engine.store;
        this.ownership = new Ownership(ports, store, engine.keyCheck, engine.options);
        this.trustedCommits = new TrustedCommits(ports.remote(), store.signature, store.fleet());
        this.reader = new RevisionReader(trustedCommits);
        this.commits = new StatusCommits(store);
        this.timer = new LoopTimer(ports.loop(), this::cycle);
    }

    /** Completes when the first cycle has ended, however it did. */
    CompletionStage<Void> start() {
        cycle();
        return firstCycle;
    }

    /** Asks for a cycle that begins after now. */
    void request() {
        requestAt(ports.loop().now().plus(GATHER));
    }

    /** The same after a push by others, for which there is nothing to gather. */
    void hurry() {
        requestAt(endedAt.plus(GATHER));
    }

    private void requestAt(Instant time) {
        if (closed) return;
        if (running != null) again = true;
        else timer.by(Collections.max(List.of(time, notBefore, ports.loop().now())));
    }

    /** The process stood still, so another may have replaced it since the last fetch began. */
    void doubt() {
        stalled = true;
        inDoubt = true;
        currentUntil = Instant.EPOCH;
    }

    /** No fetch has shown that this daemon is still the owner since the process stood still. */
    boolean inDoubt() {
        return inDoubt;
    }

    boolean current() {
        return ports.loop().now().isBefore(currentUntil);
    }

    /** The ledger's sequence at the start of the last good cycle. */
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

    /** Starts no further cycle, but for one that pushes what is left if {@code flush} is set. */
    CompletionStage<Void> close(boolean flush) {
        closed = true;
        timer.set(null);
        CompletionStage<Void> idle = running == null ? CompletableFuture.completedFuture(null) : running;
        return flush ? idle.thenCompose(ended -> flush(LAST_TRIES)) : idle;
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
            else if (good) succeeded(asOf);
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

    /** Gives whether the repository now holds this daemon's records. */
    private CompletionStage<Boolean> fetched(Revision revision) {
        fetchedAt = ports.loop().wallClock();
        Ownership.Verdict verdict = ownership.judge(revision);
        inDoubt &= stalled || verdict instanceof Ownership.Lost;
        if (verdict instanceof Ownership.Claim claim) return claim(revision, claim);
        if (verdict instanceof Ownership.Lost lost) {
            engine.halt(lost.why());
            return CompletableFuture.completedFuture(false);
        }
        trustedCommits.owned();
        follow(revision);
        // No host has answered that revision while the journal can't be written.
        Finding full = store.obstacle();
        if (full != null) throw new GitException(GitException.Kind.REFUSED, full.message());
        StatusCommits.Commit commit = commits.next(revision, requireNonNull(store.fleet()));
        if (commit == null) return CompletableFuture.completedFuture(true);
        // The journal comes first, so that the repository never knows more than a restart does.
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

    /** Who had to wait for its turn stays away as long, so that sites which still wait get theirs. */
    private Duration spacing() {
        Duration waited = losingSince == null
                ? Duration.ZERO
                : Duration.between(losingSince, ports.loop().now());
        return Collections.max(List.of(SPACING, Collections.min(List.of(waited, MAX_SPACING))));
    }

    private CompletionStage<Boolean> claim(Revision revision, Ownership.Claim claim) {
        if (!claim.fresh()) engine.hosts.release();
        if (revision.desired().documents() == 0 && store.fleet() == null && !revision.refused()) {
            // A mistyped --path would otherwise get a status folder of its own.
            return standBy("The repository has no ingot documents at --path. Waiting for some.");
        }
        String outer = claim.fresh() && store.fleet() == null ? revision.enclosingFleet() : null;
        if (outer != null) {
            // These hosts have their records there, and would look new from here.
            return standBy(
                    "--path lies inside the fleet in '%s', which has these hosts too. Put the sites side by side, or delete that fleet's status/ if it is no longer run."
                            .formatted(outer));
        }
        // Where no daemon has been there is nobody to get in the way of, so power is managed even if the claim is
        // refused.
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

    /** Makes no claim, and lets go of the hosts of an earlier revision whose claim did not land. */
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
        // The review puts it into the journal, together with the records that answer it.
        if (!Objects.equals(trust, engine.hosts.status().trust())) engine.hosts.recordsChanged();
        engine.hosts.follow(revision);
    }

    private void succeeded(long asOf) {
        failures = 0;
        report(null);
        pushedAsOf = asOf;
        ports.meter().synced(ports.loop().wallClock());
        if (!stalled) currentUntil = ports.loop().now().plus(VOUCHES);
    }

    private void failed(Throwable error) {
        if (!(error instanceof GitException) && failures == 0) ports.listener().error("a fetch or a push", error);
        GitException failure = GitException.of(error);
        again |= failure.kind() == GitException.Kind.LOST_RACE || failures < PATIENCE;
        if (failure.kind() == GitException.Kind.LOST_RACE) return;
        failures++;
        boolean refused = failure.kind() == GitException.Kind.REFUSED;
        if (refused || failures >= PATIENCE || fetchedAt == null) {
            report(new Finding(
                    refused ? Reason.STATUS_NOT_WRITABLE : Reason.GIT_UNREACHABLE,
                    String.valueOf(failure.getMessage())));
        }
        Duration pause = GATHER.multipliedBy(1L << Math.min(failures, 16));
        notBefore = ports.loop().now().plus(Collections.min(List.of(pause, engine.options.poll())));
    }

    /** Power and boot service go on from the last fetch of an earlier run. */
    private void fallBackOnCache() {
        CompletionStage<@Nullable Revision> cached = CompletableFuture.supplyAsync(
                () -> {
                    Tips tips = ports.remote().cached();
                    return tips == null ? null : reader.read(tips);
                },
                ports.loop().background());
        Futures.<@Nullable Revision>onLoop(ports.loop(), cached, (revision, error) -> {
            if (revision != null && ownership.holds(revision)) follow(revision);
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
