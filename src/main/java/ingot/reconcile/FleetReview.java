package ingot.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.decide.FleetConstraints;
import ingot.decide.FleetSummary;
import ingot.decide.confirm.ConfirmationRules;
import ingot.decide.confirm.HostClearance;
import ingot.decide.disruption.DisruptionBudgets;
import ingot.decide.drift.ProfileHistory;
import ingot.decide.failure.ExclusionRules;
import ingot.decide.failure.FailureAction;
import ingot.decide.firmware.FlashRollouts;
import ingot.decide.record.ForgetRules;
import ingot.decide.record.OwnActions;
import ingot.decide.record.RecordMatcher;
import ingot.fleet.DesiredState;
import ingot.fleet.Problem;
import ingot.status.Finding;
import ingot.status.FleetStatus;
import ingot.status.file.FleetFile;
import ingot.status.host.Attempt;
import ingot.status.host.Failure;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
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

/** Runs the decisions that look at the whole fleet, and keeps their outcome for each host. */
final class FleetReview {
    private record Decided(Failure failure, FailureAction action) {
        boolean covers(@Nullable Failure other) {
            return other != null && failure.asShared().equals(other.asShared());
        }
    }

    private final Engine engine;
    private final RecordStore store;
    private Map<String, List<String>> conflicts = Map.of();
    private Map<String, Decided> failureActions = Map.of();
    private Map<String, Finding> waits = Map.of();
    /** The digest of the confirmation that each held host waits for. */
    private Map<String, String> held = Map.of();

    private List<String> loggedRefusals = List.of();
    private ProfileHistory profileHistory = ProfileHistory.NONE;
    private @Nullable String cancelledBy;
    private boolean revisionIsNew;
    private @Nullable Boolean foundNoRecords;
    private long matchedClaims;
    private FleetStatus status = FleetStatus.NONE;

    FleetReview(Engine engine) {
        this.engine = engine;
        this.store = engine.store;
    }

    FleetStatus status() {
        return status;
    }

    FleetConstraints constraints(String name, HostRecord record, boolean slotFree, boolean burnSlotFree) {
        Decided decided = failureActions.get(name);
        return new FleetConstraints(
                conflicts.getOrDefault(name, List.of()),
                held.get(name),
                decided != null && decided.covers(record.failure()) ? decided.action() : null,
                cancelledBy,
                slotFree,
                burnSlotFree,
                waits.get(name),
                engine.clusters.states(),
                profileHistory);
    }

    /** Works out what must be known before any host's decision runs under a new revision. */
    void begin(Revision revision) {
        if (store.fleet() != null) show(store.fleet().status());
        // With --claim, another daemon has replaced this one since the journal was written, whatever the repository
        // still shows.
        if (foundNoRecords == null)
            store.change(record -> engine.options.claim()
                    ? HostClearance.inherited(record)
                    : OwnActions.afterAGap(
                            record, store.watchedAt(), engine.ports.loop().wallClock()));
        revisionIsNew = true;
        holdTakeoversWithoutRecords(revision.desired());
        HostClearance.returning(revision.desired(), store.records(), store.forgotten())
                .forEach(store::put);
        profileHistory = ProfileHistory.of(store.records().values());
        match(revision.desired());
        decideFailures(revision.desired());
    }

    /**
     * Makes takeovers wait for a confirmation if the daemon began without records. Such a daemon can't tell a new host
     * from one whose record was lost in a rewind. A file that can't be read may hide such a host, so this goes on until
     * every file can be read.
     */
    private void holdTakeoversWithoutRecords(DesiredState desired) {
        if (foundNoRecords == null)
            foundNoRecords = engine.beganAfresh || store.records().isEmpty();
        FleetFile fleet = store.fleet();
        if (fleet != null && fleet.mayHideTakeovers()) foundNoRecords = true;
        if (!foundNoRecords) return;
        HostClearance.withoutRecords(desired).forEach((name, record) -> {
            if (!store.records().containsKey(name)) store.put(name, record);
        });
        foundNoRecords = !desired.brokenFiles().isEmpty();
    }

    /** Runs the fleet's decisions, once every host's decision has run under this revision. */
    void run(Revision revision) {
        DesiredState desired = revision.desired();
        for (String name : ForgetRules.due(desired, store.records())) {
            store.forgetOnRequest(desired, name);
            engine.hosts.dismiss(name);
            engine.ports.listener().notice("The record of " + name + " is dropped, as a person asked.");
        }
        List<String> refusals = ForgetRules.refusals(desired, store.records());
        refusals.stream().filter(refusal -> !loggedRefusals.contains(refusal)).forEach(engine.ports.listener()::notice);
        loggedRefusals = refusals;
        // Match records to hosts again, because a record may have followed its document, or its write may have ended.
        if (revisionIsNew || !conflicts.isEmpty() || matchedClaims != store.claims()) {
            revisionIsNew = false;
            matchedClaims = store.claims();
            match(desired);
            engine.hosts.enrol();
        }
        List<Problem> shared = decideFailures(desired);
        Set<String> unfiled = new HashSet<>();
        int slots = desired.policy().maxInstalling() - engine.hosts.slots.installing();
        for (Map.Entry<String, HostRecord> host : store.records().entrySet()) {
            if (revision.lacksExclusion(host.getKey(), host.getValue())) unfiled.add(host.getKey());
            if (host.getValue().has(HostRecord.Mark.ASKS_FOR_SLOT) && slots-- > 0) engine.hosts.wake(host.getKey());
        }
        String digest = FleetSummary.digest(desired, unfiled);
        String observed = digest.equals(status.observedDigest())
                ? status.observedRevision()
                : revision.tips().revision();
        int disturbed = observed.equals(status.observedRevision()) ? status.disturbed() : 0;
        FleetFile fleet = store.fleet();
        ConfirmationRules.Outcome gate = ConfirmationRules.decide(
                desired,
                store.records(),
                disturbed,
                store.epoch(),
                fleet == null ? new FleetFile.Confirmations("", List.of()) : fleet.confirmations());
        gate.cleared().forEach((name, clearance) -> amend(name, record -> record.cleared = clearance));
        gate.heldFor().forEach((name, hold) -> amend(name, record -> record.heldFor = hold));
        show(new FleetStatus(
                observed,
                digest,
                disturbed + gate.unconfirmed(),
                FleetSummary.counts(store.records().values()),
                revision.explained(FleetSummary.problems(desired, store.records(), shared)),
                gate.held(),
                revision.trust()));
        if (fleet == null) return;
        FleetFile.Confirmations confirmations = fleet.confirmations();
        if (!Set.copyOf(confirmations.seen()).containsAll(gate.spent())) {
            Set<String> seen = new TreeSet<>(gate.spent());
            // A new id lets the list of spent confirmations start afresh. But it changes every digest, so keep the old
            // id while any step is held.
            if (gate.held() != null) seen.addAll(confirmations.seen());
            confirmations = new FleetFile.Confirmations(
                    gate.held() != null ? confirmations.id() : engine.ports.newId(), List.copyOf(seen));
            // A confirmation that came before its step was held has just changed that step's digest, so review again.
            engine.hosts.recordsChanged();
        }
        store.put(new FleetFile(
                fleet.owner(),
                fleet.epoch(),
                confirmations,
                fleet.forgotten(),
                Boolean.TRUE.equals(foundNoRecords),
                status));
    }

    /**
     * Gives hosts their turns to go out of service, and their firmware updates. The clusters' decisions must run first, so that their states are
     * fresh.
     */
    void giveTurns(DesiredState desired) {
        DisruptionBudgets.Outcome outcome = DisruptionBudgets.decide(
                desired,
                store.records(),
                engine.clusters.states(),
                store.epoch(),
                engine.ports.loop().wallClock());
        outcome.granted().forEach((name, disruption) -> amend(name, record -> record.departure = disruption));
        outcome.revoked().forEach(name -> amend(name, record -> record.departure = null));
        FlashRollouts.Outcome rollouts = FlashRollouts.decide(desired, store.records());
        rollouts.changes().forEach(this::amend);
        Map<String, Finding> next = new TreeMap<>(rollouts.waits());
        next.putAll(outcome.waits());
        wakeChanged(waits, next);
        waits = next;
    }

    private void amend(String name, Consumer<HostDraft> change) {
        HostDraft draft = store.record(name).edit();
        change.accept(draft);
        if (draft.build().equals(store.record(name))) return;
        store.put(name, draft.build());
        engine.hosts.wake(name);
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
        RecordMatcher.Outcome outcome = RecordMatcher.of(desired, store.records());
        Set<Attempt> untouched = Stream.concat(outcome.dropped().stream(), outcome.changed().keySet().stream())
                .filter(engine.hosts::hasTouchedNothing)
                .flatMap(name -> Stream.ofNullable(store.record(name).activeAttempt()))
                .collect(Collectors.toSet());
        for (String name : outcome.dropped()) {
            store.drop(name);
            engine.hosts.dismiss(name);
        }
        outcome.changed().forEach((name, record) -> {
            store.put(name, record);
            engine.hosts.dismiss(name);
            if (untouched.contains(record.activeAttempt())) engine.hosts.enrolUntouched(name);
        });
        wakeChanged(conflicts, outcome.conflicts());
        conflicts = outcome.conflicts();
    }

    private List<Problem> decideFailures(DesiredState desired) {
        ExclusionRules.Outcome outcome = ExclusionRules.decide(desired, store.records());
        Map<String, Decided> next = new TreeMap<>();
        outcome.actions()
                .forEach((name, failureAction) -> next.put(
                        name, new Decided(requireNonNull(store.record(name).failure()), failureAction)));
        wakeChanged(failureActions, next);
        failureActions = next;
        if (!Objects.equals(cancelledBy, outcome.cancelledBy())) engine.hosts.wakeAll();
        cancelledBy = outcome.cancelledBy();
        return outcome.shared();
    }

    private <T> void wakeChanged(Map<String, T> before, Map<String, T> after) {
        Stream.concat(before.keySet().stream(), after.keySet().stream())
                .filter(name -> !Objects.equals(before.get(name), after.get(name)))
                .forEach(engine.hosts::wake);
    }
}
