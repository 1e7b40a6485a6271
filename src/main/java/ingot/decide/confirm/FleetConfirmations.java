package ingot.decide.confirm;

import static java.util.Objects.requireNonNull;

import ingot.decide.confirm.ConfirmationGate.Kind;
import ingot.decide.confirm.ConfirmationGate.Wanted;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Condition;
import ingot.status.FleetStatus;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.file.FleetFile;
import ingot.status.host.Clearance;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Weighs the steps that wait at the {@link ConfirmationGate} together: it counts them against {@code confirmAbove}, and applies confirmations. */
public final class FleetConfirmations {
    /** Hosts that people switch within this time count as switched at once. */
    private static final Duration AT_ONCE = Duration.ofMinutes(15);

    /**
     * The decision.
     *
     * @param cleared to be put into those hosts' records, as is {@code heldFor}
     * @param unconfirmed how many of the cleared hosts count against {@code confirmAbove}
     * @param spent the confirmations that have had their one chance, so that none can fit something later
     * @param mayExceed with the hosts whose BMCs are still being asked, the revision could be over the limit
     */
    public record Outcome(
            Map<String, Clearance> cleared,
            Map<String, String> heldFor,
            FleetStatus.@Nullable Held held,
            int unconfirmed,
            Set<String> spent,
            boolean mayExceed) {}

    private final DesiredState desired;
    private final long epoch;
    private final Map<String, Clearance> cleared = new TreeMap<>();
    private final Map<String, String> heldFor = new TreeMap<>();
    private final SortedMap<String, HeldStep> held = new TreeMap<>();

    private FleetConfirmations(DesiredState desired, long epoch) {
        this.desired = desired;
        this.epoch = epoch;
    }

    /** {@code counted} is how many hosts this revision has had cleared already, whether or not they are done. */
    public static Outcome decide(
            DesiredState desired,
            Map<String, HostRecord> records,
            int counted,
            long epoch,
            FleetFile.Confirmations state) {
        FleetConfirmations confirmations = new FleetConfirmations(desired, epoch);
        List<HeldStep> stops = new ArrayList<>();
        List<HeldStep> restores = new ArrayList<>();
        List<HeldStep> silent = new ArrayList<>();
        List<HeldStep> unheard = new ArrayList<>();
        for (Host host : desired.hosts().values()) {
            HostRecord record = records.get(host.name());
            if (record == null) continue;
            if (record.has(Mark.ASKS_FOR_CLEARANCE)
                    ? ConfirmationGate.blocks(host, record, epoch)
                    : failedForWantOfConsent(host, record)) {
                HeldStep step = HeldStep.of(host, record);
                // What was held stays held, or a revision could pass bit by bit as hosts drop out of the count.
                if (step.hold(desired.policy()).equals(record.heldFor()) || step.followsAFailure())
                    confirmations.hold(step);
                else (step.wanted().kind() == Kind.RESTORE ? restores : stops).add(step);
            } else if (mayBeRunning(host, record)) {
                (record.condition(Condition.BMC_REACHABLE) == null ? unheard : silent).add(HeldStep.of(host, record));
            }
        }

        int most = desired.policy().confirmAbove();
        int disturbed = counted
                + silent.size()
                + (int) stops.stream()
                        .filter(step -> step.wanted().kind() != Kind.ACCEPT)
                        .count();
        boolean tooMany = disturbed > most;
        boolean surelyFew = disturbed + unheard.size() <= most;
        for (HeldStep step : stops) {
            if (tooMany || step.alwaysHeld()) confirmations.hold(step);
            else if (surelyFew) confirmations.clear(step);
        }
        // A silent BMC's machine counts as running, and stays with the revision that asked for its stop.
        if (surelyFew) silent.forEach(confirmations::clear);
        if (tooMany) {
            Stream.concat(silent.stream(), unheard.stream())
                    .forEach(step -> confirmations.heldFor.put(step.host().name(), step.hold(desired.policy())));
        }
        int unconfirmed = confirmations.cleared.size();

        boolean tooManySwitched = switchedAtOnce(restores, records.values()) > most;
        for (HeldStep step : restores) {
            if (tooManySwitched || step.alwaysHeld()) confirmations.hold(step);
            else confirmations.clear(step);
        }
        return confirmations.confirm(state, unconfirmed, !unheard.isEmpty(), !surelyFew && !unheard.isEmpty());
    }

    private void hold(HeldStep step) {
        held.put(step.host().name(), step);
        if (!step.followsAFailure()) heldFor.put(step.host().name(), step.hold(desired.policy()));
    }

    private void clear(HeldStep step) {
        cleared.put(step.host().name(), new Clearance(step.wanted().digest(), epoch));
    }

    private static long switchedAtOnce(List<HeldStep> restores, Collection<HostRecord> records) {
        return restores.stream()
                .flatMap(step -> Stream.ofNullable(step.record().switchedOffAt()))
                .min(Comparator.naturalOrder())
                .map(first -> records.stream()
                        .filter(other -> other.switchedOffAt() != null
                                && other.switchedOffAt().isAfter(first.minus(AT_ONCE)))
                        .count())
                .orElse(0L);
    }

    /** Clears each held step whose own digest is confirmed, or all of them if their common digest is. */
    private Outcome confirm(FleetFile.Confirmations state, int unconfirmed, boolean stillAsking, boolean mayExceed) {
        var digests = new ConfirmationDigests(state);
        SortedMap<String, String> own = new TreeMap<>();
        held.forEach((name, step) -> own.put(name, digests.of(step)));
        Set<String> given = Set.copyOf(desired.confirmations());
        String all = digests.ofAll(own.values());
        Set<String> spent = new TreeSet<>(stillAsking ? Set.of() : given);
        List<FleetStatus.HeldAction> actions = new ArrayList<>();
        held.forEach((name, step) -> {
            String digest = requireNonNull(own.get(name));
            if (given.contains(digest) || given.contains(all)) {
                spent.add(given.contains(digest) ? digest : all);
                cleared.put(name, step.confirmed(epoch));
                heldFor.remove(name);
            } else {
                actions.add(step.shown(digest));
            }
        });
        String rest = digests.ofAll(
                actions.stream().map(action -> requireNonNull(action.digest())).toList());
        return new Outcome(
                cleared,
                heldFor,
                actions.isEmpty() ? null : new FleetStatus.Held(rest, actions),
                unconfirmed,
                spent,
                mayExceed);
    }

    /** The host's last try ended at a disk, or at a system that would not shut down. */
    private static boolean failedForWantOfConsent(Host host, HostRecord record) {
        if (record.failure() == null || record.failure().held().isEmpty() || !mayActFor(record)) return false;
        Wanted wanted = ConfirmationGate.wanted(host, record);
        return wanted != null
                && ConfirmationTargets.of(host, record, wanted.kind()).stream()
                        .anyMatch(target -> record.failure().held().contains(target)
                                && !ConfirmationTargets.confirmed(record, target));
    }

    /** The host's BMC does not say whether the machine runs, and if it does it will be stopped. */
    private static boolean mayBeRunning(Host host, HostRecord record) {
        if (record.power() != Power.UNKNOWN || record.cleared() != null || record.heldFor() != null) return false;
        if (!(host.takeover() || host.power() == Host.PowerWish.OFF) || record.powerReached() == Power.OFF)
            return false;
        Wanted wanted = mayActFor(record) ? ConfirmationGate.wanted(host, record) : null;
        return wanted != null && (wanted.kind() == Kind.TAKE_OVER || wanted.kind() == Kind.POWER_OFF);
    }

    private static boolean mayActFor(HostRecord record) {
        return record.phase() != Phase.PAUSED && record.excluded() == null && record.reason() != Reason.RECORD_CONFLICT;
    }
}
