package ingot.decide.plan;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.FleetConstraints;
import ingot.decide.FleetSummary;
import ingot.decide.HostDecision;
import ingot.decide.bmc.BmcSetting;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.confirm.ConfirmationRules;
import ingot.decide.confirm.HeldStep;
import ingot.decide.confirm.HostClearance;
import ingot.decide.disruption.DrainAndStop;
import ingot.decide.drift.InputChanges;
import ingot.decide.drift.InstallDrift;
import ingot.decide.drift.ProfileHistory;
import ingot.decide.failure.ExclusionRules;
import ingot.decide.firmware.FlashRollouts;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.CallerIdentity;
import ingot.decide.plan.Plan.Certainty;
import ingot.decide.plan.Plan.Step;
import ingot.decide.plan.Plan.Verb;
import ingot.decide.record.ForgetRules;
import ingot.decide.record.RecordMatcher;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.FleetStatus;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.file.FleetFile;
import ingot.status.host.Disruption;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a plan by taking a revision through the daemon's own steps: match the records, decide, count against
 * {@code confirmAbove}, and decide again.
 */
final class Planner {
    private static final int ROUNDS = 4;

    private final DesiredState desired;
    private final @Nullable FleetFile fleet;
    private final long epoch;
    private final Instant now;
    private final DryRun dryRun;
    /** The records as the status has them. */
    private final NavigableMap<String, HostRecord> records;

    /** The records as the daemon would have them under this revision, before it starts anything. */
    private final SortedMap<String, HostRecord> waiting;

    private final List<Step> steps = new ArrayList<>();
    private Map<String, List<String>> conflicts = Map.of();
    private Map<String, Finding> flashWaits = Map.of();

    Planner(DesiredState desired, Map<String, HostRecord> found, @Nullable FleetFile fleet, Instant now) {
        this.desired = desired;
        this.fleet = fleet;
        this.now = now;
        this.epoch = fleet == null ? 0 : fleet.epoch();
        this.dryRun = new DryRun(desired, epoch, now);
        this.records = new TreeMap<>(found.isEmpty() && fleet == null ? HostClearance.withoutRecords(desired) : found);
        if (fleet != null && fleet.mayHideTakeovers())
            HostClearance.withoutRecords(desired).forEach(records::putIfAbsent);
        if (fleet != null) records.putAll(HostClearance.returning(desired, found, fleet.forgotten()));
        records.replaceAll((name, record) -> {
            // The daemon has spent the host's reinstall number by now, and under an earlier revision than this one.
            HostDraft counted = record.edit();
            return counted.marks.remove(HostRecord.Mark.UNCOUNTED) ? counted.build() : record;
        });
        this.waiting = new TreeMap<>(records);
    }

    private void match() {
        RecordMatcher.Outcome matched = RecordMatcher.of(desired, waiting);
        matched.changed().forEach((name, record) -> {
            List<String> known = waiting.getOrDefault(name, HostRecord.NEW).formerNames();
            record.formerNames().stream()
                    .filter(former -> waiting.containsKey(former) && !known.contains(former))
                    .forEach(former -> steps.add(new Step(
                            name,
                            Verb.RENAME,
                            Certainty.WILL,
                            false,
                            null,
                            "The host takes over the record of " + former + ".")));
        });
        for (Map<String, HostRecord> each : List.of(records, waiting)) {
            each.keySet().removeAll(matched.dropped());
            each.putAll(matched.changed());
            Stream.concat(desired.hosts().keySet().stream(), desired.invalidHosts().keySet().stream())
                    .forEach(name -> each.putIfAbsent(name, HostRecord.NEW));
        }
        conflicts = matched.conflicts();
    }

    private void followRollouts() {
        FlashRollouts.Outcome rollouts = FlashRollouts.decide(desired, waiting);
        flashWaits = rollouts.waits();
        waiting.replaceAll((name, record) -> {
            if (record.flashes().isEmpty()) return record;
            HostDraft draft = record.edit();
            // A new offer must wait for its file, so a confirmation that came with this revision would be spent in
            // vain.
            if (record.activeFlash() != null)
                rollouts.changes().getOrDefault(name, unchanged -> {}).accept(draft);
            return dryRun.run(name, draft.build(), record.power(), constraints(name, null, false))
                    .record();
        });
    }

    Plan plan(List<Step> readmissions) {
        steps.addAll(readmissions);
        // Repeat, because a conflict may end once the other host's record has followed its own document.
        for (int round = 0; round < 2 || (round < ROUNDS && !conflicts.isEmpty()); round++) {
            match();
            waiting.replaceAll(
                    (name, record) -> dryRun.run(name, record, record.power(), constraints(name, null, false))
                            .record());
        }
        followRollouts();
        for (String name : ForgetRules.due(desired, waiting)) {
            steps.add(new Step(
                    name, Verb.FORGET, Certainty.WILL, false, null, "The record is dropped, as an Answer asks."));
            waiting.remove(name);
        }
        boolean observed =
                fleet != null && fleet.status().observedDigest().equals(FleetSummary.digest(desired, Set.of()));
        int counted = fleet != null && observed ? fleet.status().disturbed() : 0;
        ConfirmationRules.Outcome confirmations = ConfirmationRules.decide(
                desired,
                waiting,
                counted,
                epoch,
                fleet == null ? new FleetFile.Confirmations("", List.of()) : fleet.confirmations());
        Map<String, FleetStatus.HeldAction> held = new HashMap<>();
        if (confirmations.held() != null)
            confirmations.held().actions().forEach(action -> held.put(action.host(), action));
        String cancelledBy = ExclusionRules.decide(desired, waiting).cancelledBy();
        PlannedWaits waits = new PlannedWaits(desired, records, waiting, now);
        waiting.forEach((name, record) -> {
            boolean undecided = record.reason() == Reason.WAITING_FOR_PEERS
                    && !confirmations.cleared().containsKey(name)
                    && !held.containsKey(name);
            Step step = step(name, record, cancelledBy, held.containsKey(name), undecided);
            step = waits.qualify(name, step, held.containsKey(name));
            Host host = desired.hosts().get(name);
            if (held.containsKey(name)) step = held(name, step, record, held.get(name));
            if (step == null && host != null) step = unappliedChange(host, requireNonNull(records.get(name)), record);
            if (step != null && !changesNothing(step, host, requireNonNull(records.get(name)), record)) steps.add(step);
            if (host == null) return;
            HostRecord later = PlannedRestarts.afterwards(host, record);
            Step next = later == null ? null : waits.qualify(name, step(name, later, cancelledBy, false, true), false);
            if (next != null && (step == null || next.action() != step.action())) steps.add(next);
            for (BmcSetting setting : BmcSetting.ALL) {
                Step change = setting.plan(desired.policy(), host, requireNonNull(records.get(name)), record);
                if (change != null) steps.add(change);
            }
        });
        steps.sort(Comparator.comparing(Step::action).thenComparing(Step::host));
        Set<String> touched = steps.stream().map(Step::host).collect(Collectors.toSet());
        int unchanged = (int) desired.hosts().keySet().stream()
                .filter(name -> !touched.contains(name))
                .count();
        return new Plan(
                List.copyOf(steps),
                unchanged,
                confirmations.held() == null ? null : confirmations.held().digest(),
                confirmations.mayExceed(),
                desired.hosts().values().stream()
                        .filter(host -> host.state() == Host.State.ACTIVE
                                && CallerIdentity.unprotected(host, desired.profileOf(host)))
                        .map(Host::name)
                        .toList());
    }

    /**
     * Whether the step only repeats why the status already shows the host as left alone. Such steps would bury the ones
     * that the revision causes, so the host counts as unchanged. An invalid host is in no count, and keeps its step.
     */
    private static boolean changesNothing(Step step, @Nullable Host host, HostRecord before, HostRecord after) {
        if (host == null || step.held()) return false;
        if (!step.equals(Step.hold(step.host(), step.certainty(), before.reason(), before.message()))) return false;
        boolean offLimits = after.phase() == Phase.EXCLUDED || after.paused() || after.has(HostRecord.Mark.IN_CONFLICT);
        return !offLimits || !asksInVain(host, before, after);
    }

    /**
     * Whether the document of a host that ingot must leave alone asks for a step, or names another machine. Whoever
     * made that edit expects something to happen, and must be told that nothing will.
     */
    private static boolean asksInVain(Host host, HostRecord before, HostRecord after) {
        boolean wipe = host.reinstall() > before.reinstall() || host.state() == Host.State.RETIRED;
        // A host that ingot has excluded is usually off, though nobody declared that.
        boolean start =
                after.phase() == Phase.PAUSED && host.power() == Host.PowerWish.ON && before.power() == Power.OFF;
        return wipe
                || start
                || (host.power() == Host.PowerWish.OFF && before.power() == Power.ON)
                || !Objects.equals(before.machine(), after.machine());
    }

    /**
     * Returns the step marked as held, with its digest and everything that the digest covers. Every held step is shown.
     */
    private static Step held(String name, @Nullable Step step, HostRecord record, FleetStatus.HeldAction action) {
        Step shown = step != null ? step : Step.hold(name, Certainty.MAY, record.reason(), "");
        String targets = requireNonNull(action.targets());
        String why = shown.why().contains(targets) ? shown.why() : shown.why().strip() + " " + targets;
        return new Step(
                name,
                shown.action(),
                shown.certainty(),
                true,
                shown.disk(),
                why,
                action.digest(),
                action.foreignData());
    }

    /**
     * Returns the step for a change of the host's network or mirror, which reaches the installed system only with the
     * next install. Returns null if the revision makes no such change.
     */
    private static @Nullable Step unappliedChange(Host host, HostRecord before, HostRecord after) {
        Condition condition = after.condition(Condition.UP_TO_DATE);
        if (condition == null || after.install() == null || condition.equals(before.condition(Condition.UP_TO_DATE)))
            return null;
        String change = InputChanges.withoutRoll(host, after.install());
        return change == null ? null : Step.hold(host.name(), Certainty.MAY, Reason.PROFILE_CHANGED, change);
    }

    /**
     * Returns the first decision that does something, assuming that the host gets every clearance and turn that it asks
     * for.
     */
    private HostDecision decideOnceCleared(
            String name, @Nullable Host host, HostRecord waiting, Power power, FleetConstraints constraints) {
        HostRecord record = waiting;
        for (int round = 0; ; round++) {
            HostDraft cleared = record.edit();
            if (host != null
                    && ClearanceCheck.wanted(host, record) != null
                    && (record.cleared() == null
                            || ConfirmationRules.alwaysHeld(HeldStep.of(host, record))
                            || HeldStep.of(host, record).followsAFailure()))
                cleared.cleared = HeldStep.of(host, record).confirmed(epoch);
            Disruption.Purpose wanted =
                    host == null || host.state() == Host.State.PAUSED ? null : DrainAndStop.wanted(host, record);
            if (wanted != null) cleared.departure = new Disruption(wanted, Disruption.Step.CLEAR, record.installId());
            HostDecision decision = dryRun.run(name, cleared.build(), power, constraints);
            record = decision.record();
            if (round == ROUNDS || !record.has(HostRecord.Mark.ASKS_FOR_CLEARANCE)) return decision;
        }
    }

    private FleetConstraints constraints(String name, @Nullable String cancelledBy, boolean slotFree) {
        return new FleetConstraints(
                conflicts.getOrDefault(name, List.of()),
                null,
                null,
                cancelledBy,
                slotFree,
                true,
                flashWaits.get(name),
                Map.of(),
                ProfileHistory.NONE);
    }

    private @Nullable Step step(
            String name, HostRecord waiting, @Nullable String cancelledBy, boolean held, boolean undecided) {
        HostRecord before = requireNonNull(records.get(name));
        Host host = desired.hosts().get(name);
        // If the host's power is unknown, assume that it differs from the declared power.
        Power power = before.power() != Power.UNKNOWN
                ? before.power()
                : host != null && host.power() == Host.PowerWish.OFF ? Power.ON : Power.OFF;
        HostDecision decision = decideOnceCleared(name, host, waiting, power, constraints(name, cancelledBy, true));
        HostRecord after = decision.record();
        boolean sure = !undecided
                && before.power() != Power.UNKNOWN
                && before.bmcAnswers()
                && before.failure() == null
                && before.activeAttempt() == null
                && host != null
                && BmcIdentity.contradiction(host, waiting) == null
                && before.machine() != null
                && before.machine().bmc().equals(host.bmc().address().toString());
        Certainty certainty = sure ? Certainty.WILL : Certainty.MAY;
        // A conflict does not rule a write out: the status may be a moment behind the daemon.
        WipeReason wipeReason = host == null ? null : WipeReason.of(host, after);
        Step write = host == null || wipeReason == null
                ? null
                : PlannedWrites.of(host, after, wipeReason, sure && after.activeAttempt() != null, held);
        // Whatever the machine turns out to be, a confirmation must not cover a write that the plan does not show.
        WipeReason earlier = host == null ? null : WipeReason.of(host, waiting);
        if ((write == null || (held && !write.destroysData())) && host != null && earlier != null)
            write = PlannedWrites.of(host, waiting, earlier, false, held);
        if (write == null && host != null && InstallDrift.rollsOnceJoined(host, after))
            write = PlannedWrites.of(host, after, WipeReason.ROLLED, false, held);
        Step underWay = PlannedWrites.underWay(name, before);
        if (write != null && (write.destroysData() || underWay == null)) return write;
        if (underWay != null) return underWay;
        if (host != null && host.state() == Host.State.RETIRED && before.equals(HostRecord.NEW)) {
            return new Step(
                    name,
                    Verb.ERASE,
                    Certainty.MAY,
                    false,
                    null,
                    "The Host says state: retired, and its status is missing here. The daemon may still have its record.");
        }
        Step restart = host == null ? null : PlannedRestarts.of(host, waiting, after, certainty, held);
        if (restart != null) return restart;
        if (decision.action() instanceof Action.StopMachine) {
            if (after.activeAttempt() == null)
                return new Step(name, Verb.POWER_OFF, certainty, held, null, "The host is declared off.");
        }
        if (decision.action() == Action.Request.POWER_ON)
            return new Step(name, Verb.POWER_ON, certainty, held, null, "The host is declared on.");
        return forgetOrHold(name, before, decision);
    }

    private static @Nullable Step forgetOrHold(String name, HostRecord before, HostDecision decision) {
        HostRecord after = decision.record();
        if (decision.action() == Action.Simple.FORGET) {
            return new Step(
                    name,
                    Verb.FORGET,
                    Certainty.WILL,
                    false,
                    null,
                    "The host is no longer declared, and its record is dropped.");
        }
        if (after.has(HostRecord.Mark.UNDECLARED)) {
            return before.has(HostRecord.Mark.UNDECLARED)
                    ? null
                    : new Step(
                            name,
                            Verb.FORGET,
                            Certainty.WILL,
                            false,
                            null,
                            "The host is no longer declared, so ingot stops managing it. The machine is left as it is, and the record is kept in case the host comes back.");
        }
        boolean retired = after.phase() == Phase.RETIRED || after.has(HostRecord.Mark.NOTHING_TO_ERASE);
        boolean stopped = after.phase() != Phase.READY && !retired && !after.underWay();
        if (!stopped) return null;
        // A state that rests on a reading of the machine may change at the next reading.
        boolean declared =
                after.phase() == Phase.INVALID || after.phase() == Phase.PAUSED || after.phase() == Phase.EXCLUDED;
        return Step.hold(name, declared ? Certainty.WILL : Certainty.MAY, after.reason(), after.message());
    }
}
