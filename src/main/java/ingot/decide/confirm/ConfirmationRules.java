package ingot.decide.confirm;

import static java.util.Objects.requireNonNull;

import ingot.decide.confirm.ClearanceCheck.Kind;
import ingot.decide.confirm.ClearanceCheck.Wanted;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Condition;
import ingot.status.FleetStatus;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.file.FleetFile;
import ingot.status.host.Clearance;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Stage;
import ingot.status.host.Target;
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

/**
 * Decides on all steps that wait at the {@link ClearanceCheck} together: it counts them against {@code confirmAbove},
 * and applies the confirmations in the repository.
 */
public final class ConfirmationRules {
    /** Hosts that people switch within this time of each other count as switched at once. */
    private static final Duration AT_ONCE = Duration.ofMinutes(15);

    /**
     * The clearances and holds that result.
     * @param cleared the clearances to store in the hosts' records, by host
     * @param heldFor the digests of the holds to store in the hosts' records, by host
     * @param held the steps that still wait for a confirmation; null if there are none
     * @param unconfirmed how many of the cleared hosts count against {@code confirmAbove}
     * @param spent the confirmations in the repository that count as used from now on, matched or not, so that none
     *     matches a later step
     * @param mayExceed whether the hosts whose BMCs have yet to answer could take the revision over the limit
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

    private ConfirmationRules(DesiredState desired, long epoch) {
        this.desired = desired;
        this.epoch = epoch;
    }

    /**
     * Clears or holds each waiting step. {@code counted} is the number of hosts that were already cleared under this
     * revision, whether or not they have finished.
     */
    public static Outcome decide(
            DesiredState desired,
            Map<String, HostRecord> records,
            int counted,
            long epoch,
            FleetFile.Confirmations state) {
        ConfirmationRules confirmations = new ConfirmationRules(desired, epoch);
        List<HeldStep> stops = new ArrayList<>();
        List<HeldStep> restores = new ArrayList<>();
        List<HeldStep> silent = new ArrayList<>();
        List<HeldStep> notYetAnswered = new ArrayList<>();
        for (Host host : desired.hosts().values()) {
            HostRecord record = records.get(host.name());
            if (record == null) continue;
            if (record.has(Mark.ASKS_FOR_CLEARANCE)
                    ? ClearanceCheck.blocks(host, record, epoch)
                    : failedForWantOfConsent(host, record)) {
                HeldStep step = HeldStep.of(host, record);
                // A held step stays held. Otherwise a revision could pass bit by bit as hosts drop out of the count.
                if (step.hold(desired.policy()).equals(record.heldFor()) || step.followsAFailure())
                    confirmations.hold(step);
                else (step.wanted().kind() == Kind.RESTORE ? restores : stops).add(step);
            } else if (mayBeRunning(host, record)) {
                // A BMC that says neither on nor off is no better than a silent one, once its time is up.
                (record.condition(Condition.BMC_REACHABLE) == null && record.failure() == null
                                ? notYetAnswered
                                : silent)
                        .add(HeldStep.of(host, record));
            }
        }

        int limit = desired.policy().confirmAbove();
        int disturbed = counted
                + silent.size()
                + (int) stops.stream()
                        .filter(step -> step.wanted().kind() != Kind.ACCEPT)
                        .count();
        boolean tooMany = disturbed > limit;
        boolean surelyFew = disturbed + notYetAnswered.size() <= limit;
        for (HeldStep step : stops) {
            if (tooMany || alwaysHeld(step)) confirmations.hold(step);
            else if (surelyFew) confirmations.clear(step);
        }
        // A machine whose BMC is silent counts as running. It is cleared or held now, with the revision that asked for
        // its stop.
        if (surelyFew) silent.forEach(confirmations::clear);
        if (tooMany) {
            Stream.concat(silent.stream(), notYetAnswered.stream())
                    .forEach(step -> confirmations.heldFor.put(step.host().name(), step.hold(desired.policy())));
        }
        int unconfirmed = confirmations.cleared.size();

        boolean tooManySwitched = switchedAtOnce(restores, records.values()) > limit;
        for (HeldStep step : restores) {
            if (tooManySwitched || alwaysHeld(step)) confirmations.hold(step);
            else confirmations.clear(step);
        }
        return confirmations.confirm(
                state, unconfirmed, !notYetAnswered.isEmpty(), !surelyFew && !notYetAnswered.isEmpty());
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

    /** Clears each held step whose own digest is confirmed, or all held steps if their common digest is confirmed. */
    private Outcome confirm(FleetFile.Confirmations state, int unconfirmed, boolean stillAsking, boolean mayExceed) {
        var digests = new ConfirmationDigests(state);
        SortedMap<String, String> own = new TreeMap<>();
        held.forEach((name, step) -> own.put(name, digests.of(step)));
        Set<String> given = Set.copyOf(desired.confirmations());
        String all = digests.ofAll(own.values());
        // A flash is held whenever its file and the other hosts are ready, which no plan can foresee.
        String withoutFlashes = digests.ofAll(own.entrySet().stream()
                .filter(each -> requireNonNull(held.get(each.getKey())).wanted().kind() != Kind.FLASH)
                .map(Map.Entry::getValue)
                .toList());
        Set<String> spent = new TreeSet<>(stillAsking ? Set.of() : given);
        List<FleetStatus.HeldAction> actions = new ArrayList<>();
        held.forEach((name, step) -> {
            String digest = requireNonNull(own.get(name));
            String matched = Stream.of(digest, all, step.wanted().kind() == Kind.FLASH ? all : withoutFlashes)
                    .filter(given::contains)
                    .findFirst()
                    .orElse(null);
            if (matched != null) {
                spent.add(matched);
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

    /**
     * Whether the host's last try stopped at something that is still unconfirmed, such as a disk with data or a system
     * that would not shut down.
     */
    private static boolean failedForWantOfConsent(Host host, HostRecord record) {
        if (record.failure() == null || record.failure().held().isEmpty() || !mayActFor(record)) return false;
        Wanted wanted = ClearanceCheck.wanted(host, record);
        return wanted != null
                && ConfirmationTargets.of(host, record, wanted.kind()).stream()
                        .anyMatch(target -> record.failure().held().contains(target)
                                && !ConfirmationTargets.confirmed(record, target));
    }

    /** Whether the BMC has not said if the machine runs, and ingot would stop the machine if it does. */
    private static boolean mayBeRunning(Host host, HostRecord record) {
        // An "off" from before a pause or an exclusion is read again, and says nothing until then.
        boolean stale = record.power() == Power.OFF
                && host.power() == Host.PowerWish.OFF
                && record.phase() == Phase.PENDING
                && record.stage() == Stage.BMC;
        if ((record.power() != Power.UNKNOWN && !stale) || record.cleared() != null || record.heldFor() != null)
            return false;
        if (!(host.takeover() || host.power() == Host.PowerWish.OFF) || record.powerReached() == Power.OFF)
            return false;
        Wanted wanted = mayActFor(record) ? ClearanceCheck.wanted(host, record) : null;
        return wanted != null && (wanted.kind() == Kind.TAKE_OVER || wanted.kind() == Kind.POWER_OFF);
    }

    private static boolean mayActFor(HostRecord record) {
        return !record.paused() && record.excluded() == null && !record.has(Mark.IN_CONFLICT);
    }

    /** Whether the step needs a confirmation even if few hosts are disturbed. */
    public static boolean alwaysHeld(HeldStep step) {
        return step.wanted().kind() == Kind.ERASE
                || step.wanted().kind() == Kind.ROLL_BACK
                || step.targets().stream().anyMatch(target -> target.kind() != Target.Kind.FORCE_OFF);
    }
}
