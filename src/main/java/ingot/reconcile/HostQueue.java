package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.decide.FleetConstraints;
import ingot.decide.Observed;
import ingot.decide.record.OwnActions;
import ingot.fleet.Policy;
import ingot.fleet.Profile;
import ingot.status.FleetStatus;
import ingot.status.host.HostRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The work queue of hosts. It has a reconciler for every host that is declared or on record, and runs those that are
 * due for a decision.
 */
final class HostQueue {
    /** The fleet is reviewed at most this often, because a review costs a pass over every host. */
    private static final Duration REVIEW_EVERY = Duration.ofMillis(100);

    /** A large fleet waits longer between reviews, so that they take the same share of the loop at any size. */
    private static final Duration REVIEW_EVERY_PER_HOST = Duration.ofNanos(100_000);

    private static final int ROUNDS = 20;

    private final Engine engine;
    private final FleetReview review;
    private final ClockSteps clockSteps;
    private final Heartbeat heartbeat;
    private final LoopTimer drainer;
    private final LoopTimer reviewer;
    private final Map<String, HostReconciler> reconcilers = new TreeMap<>();
    private final Set<String> due = new LinkedHashSet<>();
    private final Set<String> awaitingJournal = new LinkedHashSet<>();
    private final Set<String> awaitingSync = new LinkedHashSet<>();
    final Slots slots = new Slots();
    private @Nullable Revision revision;
    private boolean unreviewed;
    private boolean closed;

    HostQueue(Engine engine) {
        this.engine = engine;
        this.review = new FleetReview(engine);
        this.clockSteps = new ClockSteps(engine.ports.loop(), engine.store);
        this.heartbeat = new Heartbeat(engine);
        this.drainer = new LoopTimer(engine.ports.loop(), this::drain);
        this.reviewer = new LoopTimer(engine.ports.loop(), () -> {
            settle();
            engine.publish();
        });
    }

    /** Returns the revision in force, or null while this daemon has no right to act. */
    @Nullable
    Revision revision() {
        return revision;
    }

    boolean acting() {
        return revision != null && !closed && engine.store.obstacle() == null;
    }

    @Nullable
    HostReconciler reconciler(String name) {
        return reconcilers.get(name);
    }

    FleetStatus status() {
        return review.status();
    }

    FleetConstraints constraints(String name, HostRecord record) {
        Policy policy = requireNonNull(revision).desired().policy();
        return review.constraints(name, record, slots.mayInstall(name, policy), slots.mayBurnIn(record, policy));
    }

    /** Puts the revision in force, and runs every host's decision under it before returning. */
    @SuppressWarnings("ReferenceEquality") // The reader returns the same object until a document changes.
    void follow(Revision next) {
        if (closed) return;
        Revision last = revision;
        revision = next;
        engine.ports
                .images()
                .inUse(next.desired().profiles().values().stream()
                        .map(Profile::image)
                        .toList());
        engine.ports.firmware().inUse(next.desired().firmwareFiles());
        if (last == null || last.desired() != next.desired()) {
            engine.secrets.follow(next.desired().secrets());
            review.begin(next);
            enrol();
            // Wake the changed hosts first, so that they don't wait behind thousands of others.
            next.desired().hosts().forEach((name, host) -> {
                if (last != null && !host.equals(last.desired().hosts().get(name))) wake(name);
            });
            wakeAll();
            recordsChanged();
        }
        settle();
    }

    /**
     * Gives every host a reconciler, and dismisses the reconcilers of names that are no longer declared or on record.
     */
    void enrol() {
        Set<String> names = new TreeSet<>(engine.store.records().keySet());
        names.addAll(requireNonNull(revision).desired().hosts().keySet());
        names.addAll(revision.desired().invalidHosts().keySet());
        List.copyOf(reconcilers.keySet()).stream()
                .filter(name -> !names.contains(name))
                .forEach(this::dismiss);
        engine.bootTable.keepOnly(names);
        for (String name : names) {
            if (!reconcilers.containsKey(name)) {
                reconcilers.put(name, new HostReconciler(engine, name, Observed.BootEvidence.INHERITED));
                wake(name);
            }
            slots.note(name, engine.store.record(name));
        }
    }

    boolean hasTouchedNothing(String name) {
        HostReconciler reconciler = reconcilers.get(name);
        return reconciler != null && reconciler.hasTouchedNothing();
    }

    /**
     * Gives a reconciler to a renamed host whose attempt has sent no command. If the machine then comes on, ingot knows
     * that someone else started it.
     */
    void enrolUntouched(String name) {
        reconcilers.put(name, new HostReconciler(engine, name, Observed.BootEvidence.NONE));
        wake(name);
    }

    void dismiss(String name) {
        HostReconciler reconciler = reconcilers.remove(name);
        if (reconciler != null) reconciler.close();
        slots.release(name);
        engine.bootTable.forget(name);
    }

    /** Stops managing every host, until the next {@link #follow}. */
    void release() {
        revision = null;
        engine.clusters.release();
        List.copyOf(reconcilers.keySet()).forEach(this::dismiss);
    }

    /** Stops all work. The result completes when the daemon has logged out of every BMC. */
    CompletionStage<Void> close() {
        settle();
        closed = true;
        engine.clusters.release();
        return CompletableFuture.allOf(reconcilers.values().stream()
                .map(reconciler -> reconciler.close().toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new));
    }

    void wake(String name) {
        due.add(name);
        tellQueues();
        drainer.by(engine.ports.loop().now());
    }

    void wakeAll() {
        reconcilers.keySet().forEach(this::wake);
    }

    void wakeAfterJournal(String name) {
        awaitingJournal.add(name);
    }

    void wakeAfterSync(String name) {
        awaitingSync.add(name);
    }

    void journaled() {
        awaitingJournal.forEach(this::wake);
        awaitingJournal.clear();
    }

    void synced() {
        awaitingSync.forEach(this::wake);
        awaitingSync.clear();
        if (!engine.store.clusters().isEmpty()) recordsChanged();
    }

    /**
     * Restarts every deadline after the daemon could not work for a while, because that time was lost through no host's
     * fault.
     */
    void restartDeadlines(Instant lastWorked) {
        Instant wallClock = engine.ports.loop().wallClock();
        Instant since =
                wallClock.minus(Duration.between(lastWorked, engine.ports.loop().now()));
        if (acting()) engine.store.change(record -> OwnActions.afterAGap(record, since, wallClock));
        reconcilers.values().forEach(HostReconciler::restart);
        engine.clusters.restartDeadlines();
        wakeAll();
    }

    void recordsChanged() {
        unreviewed = true;
        heartbeat.start();
        Duration bySize = REVIEW_EVERY_PER_HOST.multipliedBy(reconcilers.size());
        reviewer.by(engine.ports.loop().now().plus(bySize.compareTo(REVIEW_EVERY) > 0 ? bySize : REVIEW_EVERY));
    }

    /** Runs the hosts' decisions and the fleet's in turn, until neither changes anything. */
    private void settle() {
        drain();
        for (int round = 0; unreviewed && acting() && round < ROUNDS; round++) {
            unreviewed = false;
            review.run(requireNonNull(revision));
            engine.clusters.step(revision.desired());
            review.giveTurns(revision.desired());
            drain();
        }
    }

    private void drain() {
        engine.noticeStall();
        if (acting()) clockSteps.follow();
        while (acting() && !due.isEmpty()) {
            String name = due.iterator().next();
            due.remove(name);
            HostReconciler reconciler = reconcilers.get(name);
            try {
                if (reconciler != null) reconciler.step(requireNonNull(revision));
            } catch (RuntimeException e) {
                engine.ports.listener().error("the decision for " + name, e);
            }
            tellQueues();
        }
    }

    private void tellQueues() {
        engine.ports.meter().queues(due.size(), awaitingJournal.size(), awaitingSync.size());
    }
}
