package ingot.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.decide.Budgets;
import ingot.decide.Clearances;
import ingot.decide.Holds;
import ingot.decide.Lineage;
import ingot.decide.Matching;
import ingot.decide.Overview;
import ingot.decide.Ruling;
import ingot.decide.Standing;
import ingot.decide.Triage;
import ingot.fleet.DesiredState;
import ingot.fleet.Problem;
import ingot.status.Attempt;
import ingot.status.Draft;
import ingot.status.Failure;
import ingot.status.Finding;
import ingot.status.FleetFile;
import ingot.status.FleetStatus;
import ingot.status.HostRecord;
import ingot.status.Reason;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the decisions that look at the whole fleet, and keeps what they mean for each host. */
final class Review {
    private record Ruled(Failure failure, Ruling ruling) {
        boolean covers(@Nullable Failure other) {
            return other != null && failure.asShared().equals(other.asShared());
        }
    }

    private final Engine engine;
    private final Ledger ledger;
    private Map<String, List<String>> conflicts = Map.of();
    private Map<String, Ruled> rulings = Map.of();
    private Map<String, Finding> waits = Map.of();
    /** The digest that each held host waits for. */
    private Map<String, String> held = Map.of();

    private Lineage lineage = Lineage.NONE;
    private @Nullable String cancelledBy;
    private boolean revisionIsNew;
    private @Nullable Boolean foundNoRecords;
    private long matchedClaims;
    private FleetStatus status = FleetStatus.NONE;

    Review(Engine engine) {
        this.engine = engine;
        this.ledger = engine.ledger;
    }

    FleetStatus status() {
        return status;
    }

    Standing standing(String name, HostRecord record, boolean slotFree) {
        Ruled ruled = rulings.get(name);
        return new Standing(
                conflicts.getOrDefault(name, List.of()),
                held.get(name),
                ruled != null && ruled.covers(record.failure()) ? ruled.ruling() : null,
                cancelledBy,
                slotFree,
                waits.get(name),
                engine.clusters.states(),
                lineage);
    }

    /** What must be known before any host is decided for under a new revision. */
    void begin(Revision revision) {
        if (ledger.fleet() != null) show(ledger.fleet().status());
        // With --claim the journal is that of a daemon which another has replaced since, whatever the repository still
        // shows.
        if (foundNoRecords == null && engine.options.claim())
            new TreeMap<>(ledger.records()).forEach((name, record) -> ledger.put(name, Clearances.inherited(record)));
        revisionIsNew = true;
        doubtTakeovers(revision.desired());
        Clearances.returning(revision.desired(), ledger.records(), ledger.forgotten())
                .forEach(ledger::put);
        lineage = Lineage.of(ledger.records().values());
        match(revision.desired());
        triage(revision.desired());
    }

    /**
     * A daemon with a new data directory can't tell a new host from one whose record a rewind took away. A file that can't be
     * read may hide such a host, so the doubt lasts until every file can.
     */
    private void doubtTakeovers(DesiredState desired) {
        if (foundNoRecords == null)
            foundNoRecords = engine.beganAfresh || ledger.records().isEmpty();
        if (!foundNoRecords) return;
        Clearances.withoutRecords(desired).forEach((name, record) -> {
            if (!ledger.records().containsKey(name)) ledger.put(name, record);
        });
        foundNoRecords = !desired.brokenFiles().isEmpty();
    }

    /** Every host has been decided for under this revision. */
    void run(Revision revision) {
        DesiredState desired = revision.desired();
        // Records that have followed their documents, or whose write has ended, may match in another way than before.
        if (revisionIsNew || !conflicts.isEmpty() || matchedClaims != ledger.claims()) {
            revisionIsNew = false;
            matchedClaims = ledger.claims();
            match(desired);
            engine.roster.enrol();
        }
        List<Problem> shared = triage(desired);
        Set<String> unfiled = new HashSet<>();
        int slots = desired.policy().maxInstalling() - engine.roster.installing();
        for (Map.Entry<String, HostRecord> host : ledger.records().entrySet()) {
            if (revision.lacksExclusion(host.getKey(), host.getValue())) unfiled.add(host.getKey());
            if (host.getValue().reason() == Reason.WAITING_FOR_SLOT && slots-- > 0) engine.roster.wake(host.getKey());
        }
        String digest = Overview.digest(desired, unfiled);
        String observed = digest.equals(status.observedDigest())
                ? status.observedRevision()
                : revision.tips().revision();
        int disturbed = observed.equals(status.observedRevision()) ? status.disturbed() : 0;
        FleetFile fleet = ledger.fleet();
        Holds.Outcome gate = Holds.decide(
                desired,
                ledger.records(),
                disturbed,
                ledger.epoch(),
                fleet == null ? new FleetFile.Confirmations("", List.of()) : fleet.confirmations());
        gate.cleared().forEach((name, clearance) -> amend(name, record -> record.cleared = clearance));
        gate.heldFor().forEach((name, hold) -> amend(name, record -> record.heldFor = hold));
        show(new FleetStatus(
                observed,
                digest,
                disturbed + gate.unconfirmed(),
                Overview.counts(ledger.records().values()),
                revision.explained(Overview.problems(desired, ledger.records(), shared)),
                gate.held(),
                revision.trust()));
        if (fleet == null) return;
        FleetFile.Confirmations confirmations = fleet.confirmations();
        if (!Set.copyOf(confirmations.seen()).containsAll(gate.spent())) {
            Set<String> seen = new TreeSet<>(gate.spent());
            // A new id keeps the list short. It changes every digest, so it waits until nothing is held.
            if (gate.held() != null) seen.addAll(confirmations.seen());
            confirmations = new FleetFile.Confirmations(
                    gate.held() != null ? confirmations.id() : engine.ports.newId(), List.copyOf(seen));
            // A confirmation that came too early for its step has just changed that step's digest.
            engine.roster.recordsChanged();
        }
        ledger.put(new FleetFile(fleet.owner(), fleet.epoch(), confirmations, fleet.forgotten(), status));
    }

    /** The clusters have been decided for, so their states are fresh. */
    void giveTurns(DesiredState desired) {
        Budgets.Outcome outcome = Budgets.decide(
                desired,
                ledger.records(),
                engine.clusters.states(),
                ledger.epoch(),
                engine.ports.loop().wallClock());
        outcome.granted().forEach((name, departure) -> amend(name, record -> record.departure = departure));
        outcome.revoked().forEach(name -> amend(name, record -> record.departure = null));
        wakeChanged(waits, outcome.waits());
        waits = outcome.waits();
    }

    private void amend(String name, Consumer<Draft> change) {
        Draft draft = ledger.record(name).edit();
        change.accept(draft);
        if (draft.build().equals(ledger.record(name))) return;
        ledger.put(name, draft.build());
        engine.roster.wake(name);
    }

    private void show(FleetStatus next) {
        if (!Objects.equals(next.held(), status.held())) {
            Map<String, String> digests = new TreeMap<>();
            if (next.held() != null)
                next.held()
                        .actions()
                        .forEach(action -> digests.put(
                                action.host(),
                                requireNonNullElse(action.digest(), next.held().digest())));
            wakeChanged(held, digests);
            held = digests;
        }
        if (!next.problems().equals(status.problems())) {
            Set<Problem> known = new HashSet<>(status.problems());
            next.problems().stream()
                    .filter(problem -> !known.contains(problem))
                    .limit(20)
                    .forEach(problem -> engine.ports.listener().notice(problem.toString()));
        }
        status = next;
    }

    private void match(DesiredState desired) {
        Matching.Outcome outcome = Matching.of(desired, ledger.records());
        Set<Attempt> untouched = Stream.concat(outcome.dropped().stream(), outcome.changed().keySet().stream())
                .filter(engine.roster::hasTouchedNothing)
                .flatMap(name -> Stream.ofNullable(ledger.record(name).activeAttempt()))
                .collect(Collectors.toSet());
        for (String name : outcome.dropped()) {
            ledger.drop(name);
            engine.roster.dismiss(name);
        }
        outcome.changed().forEach((name, record) -> {
            ledger.put(name, record);
            engine.roster.dismiss(name);
            if (untouched.contains(record.activeAttempt())) engine.roster.enrolUntouched(name);
        });
        wakeChanged(conflicts, outcome.conflicts());
        conflicts = outcome.conflicts();
    }

    private List<Problem> triage(DesiredState desired) {
        Triage.Outcome outcome = Triage.decide(desired, ledger.records());
        Map<String, Ruled> next = new TreeMap<>();
        outcome.rulings()
                .forEach((name, ruling) -> next.put(
                        name, new Ruled(requireNonNull(ledger.record(name).failure()), ruling)));
        wakeChanged(rulings, next);
        rulings = next;
        if (!Objects.equals(cancelledBy, outcome.cancelledBy())) engine.roster.wakeAll();
        cancelledBy = outcome.cancelledBy();
        return outcome.shared();
    }

    private <T> void wakeChanged(Map<String, T> before, Map<String, T> after) {
        Stream.concat(before.keySet().stream(), after.keySet().stream())
                .filter(name -> !Objects.equals(before.get(name), after.get(name)))
                .forEach(engine.roster::wake);
    }
}
