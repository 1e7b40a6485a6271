package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Clearance;
import ingot.status.Condition;
import ingot.status.Departure;
import ingot.status.FleetFile;
import ingot.status.FleetStatus;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Target;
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

/** Holds a step until a person confirms it: one that has a {@link Target}, and all of a revision that disturbs too many hosts. */
public final class Gate {
    /** Hosts that people switch within this time count as switched at once. */
    private static final Duration AT_ONCE = Duration.ofMinutes(15);

    public enum Kind {
        REINSTALL("wipe and reinstall it"),
        TAKE_OVER("reboot and install it"),
        POWER_OFF("power it off"),
        ERASE("erase it"),
        ROLL("wipe and reinstall it"),
        ROLL_BACK("wipe it and take it back to an earlier input, or out of its place in a cluster"),
        LEAVE("take it out of its cluster"),
        RESTORE("switch it back to its declared power"),
        RESTART("restart it"),
        ACCEPT("accept its machine");

        private final String phrase;

        Kind(String phrase) {
            this.phrase = phrase;
        }
    }

    /** Something that a host's document asks for. The digest names exactly that, on that machine. */
    record Wanted(Kind kind, String digest) {
        String describe() {
            return kind.phrase;
        }
    }

    /**
     * The gate's decision.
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

    private Gate(DesiredState desired, long epoch) {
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
        Gate gate = new Gate(desired, epoch);
        List<HeldStep> stops = new ArrayList<>();
        List<HeldStep> restores = new ArrayList<>();
        List<HeldStep> silent = new ArrayList<>();
        List<HeldStep> unheard = new ArrayList<>();
        for (Host host : desired.hosts().values()) {
            HostRecord record = records.get(host.name());
            if (record == null) continue;
            if (record.has(Mark.ASKS_FOR_CLEARANCE)
                    ? holds(host, record, epoch)
                    : failedForWantOfConsent(host, record)) {
                HeldStep step = HeldStep.of(host, record);
                // What was held stays held, or a revision could pass bit by bit as hosts drop out of the count.
                if (step.hold(desired.policy()).equals(record.heldFor()) || step.followsAFailure()) gate.hold(step);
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
            if (tooMany || step.alwaysHeld()) gate.hold(step);
            else if (surelyFew) gate.clear(step);
        }
        // A silent BMC's machine counts as running, and stays with the revision that asked for its stop.
        if (surelyFew) silent.forEach(gate::clear);
        if (tooMany) {
            Stream.concat(silent.stream(), unheard.stream())
                    .forEach(step -> gate.heldFor.put(step.host().name(), step.hold(desired.policy())));
        }
        int unconfirmed = gate.cleared.size();

        boolean tooManySwitched = switchedAtOnce(restores, records.values()) > most;
        for (HeldStep step : restores) {
            if (tooManySwitched || step.alwaysHeld()) gate.hold(step);
            else gate.clear(step);
        }
        return gate.confirm(state, unconfirmed, !unheard.isEmpty(), !surelyFew && !unheard.isEmpty());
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

    /** A hold ends with a confirmation, or when the host's document or the limit changes. */
    static String hold(Wanted wanted, Policy policy) {
        return Inputs.digest(wanted.digest(), policy.confirmAbove());
    }

    static @Nullable Wanted wanted(Host host, HostRecord record) {
        Departure.Purpose wish = Departing.wish(host, record);
        boolean drifted = record.has(Mark.DRIFTED) && Grounds.of(host, record) == null;
        boolean restart = Grounds.of(host, record) == null
                && (Grounds.awaitsBoot(host, record) || Grounds.awaitsJoin(host, record));
        boolean otherMachine = BmcIdentity.contradiction(host, record) != null;
        if (wish == null && !drifted && !restart && !otherMachine) return null;
        String machine = host.bmc().address() + " " + host.bootMac();
        if (otherMachine) return new Wanted(Kind.ACCEPT, Inputs.digest("accept", machine));
        if (drifted) return new Wanted(Kind.RESTORE, Inputs.digest("restore", machine, record.switchedOffAt()));
        if (wish == null)
            return new Wanted(Kind.RESTART, Inputs.digest("restart", machine, Departing.installId(record)));
        if (wish == Departure.Purpose.POWER_OFF) return new Wanted(Kind.POWER_OFF, Inputs.digest("off", machine));
        if (wish == Departure.Purpose.LEAVE)
            return new Wanted(Kind.LEAVE, Inputs.digest("leave", Departing.installId(record)));
        if (wish == Departure.Purpose.ROLL) {
            String target = Inputs.digest(
                    Inputs.ofInstall(host, requireNonNull(host.rollsTo())),
                    host.member() == null ? null : host.member().version());
            return new Wanted(
                    Drift.goesBack(host, record) ? Kind.ROLL_BACK : Kind.ROLL,
                    Inputs.digest("roll", machine, target, Departing.installId(record)));
        }
        if (wish == Departure.Purpose.ERASE) {
            String install = Departing.installId(record);
            return new Wanted(
                    Kind.ERASE,
                    Inputs.digest("erase", machine, host.erase(), Inputs.ofHints(host.rootDisk()), install));
        }
        return new Wanted(
                record.install() != null ? Kind.REINSTALL : Kind.TAKE_OVER,
                Inputs.digest("install", machine, host.reinstall()));
    }

    /** Whether the record's clearance is for what the host asks now. */
    static boolean stands(Host host, HostRecord record, long epoch) {
        Clearance cleared = record.cleared();
        Wanted wanted = cleared == null ? null : wanted(host, record);
        if (wanted == null || cleared == null || !cleared.of().equals(wanted.digest())) return false;
        if (cleared.hints() != null && !cleared.hints().equals(Inputs.ofHints(host.rootDisk()))) return false;
        // A new owner can't tell a confirmation that is still to be used from one that a rewind has brought back.
        return (wanted.kind() != Kind.ERASE && cleared.confirmed().isEmpty()) || cleared.epoch() == epoch;
    }

    /** Whether the host would disturb something, and has no clearance for it. */
    static boolean holds(Host host, HostRecord record, long epoch) {
        Wanted wanted = wanted(host, record);
        if (wanted == null || (wanted.kind() != Kind.ACCEPT && inUse(host, record))) return false;
        boolean stands = stands(host, record, epoch);
        // A system that ignored one request to shut down may be asked again without a confirmation.
        if (Targets.of(host, record, wanted.kind()).stream()
                .anyMatch(target ->
                        target.kind() != Target.Kind.FORCE_OFF && !(stands && Targets.confirmed(record, target))))
            return true;
        if (stands) return false;
        boolean someoneElses = !record.has(Mark.POWERED_BY_INGOT);
        return switch (wanted.kind()) {
            case REINSTALL, ERASE, ROLL_BACK, LEAVE, RESTORE -> true;
            case ROLL -> InputChanges.keepsImageAndVersion(host, record);
            case RESTART, ACCEPT -> false;
            case TAKE_OVER -> record.power() == Power.ON && someoneElses;
            // A BMC that has gone silent has not stopped its machine.
            case POWER_OFF ->
                record.power() != Power.OFF
                        && record.progress().atLeast(Milestone.BMC_REACHED)
                        && record.powerReached() != Power.OFF
                        && someoneElses;
        };
    }

    /** Someone else switched the machine on, and nobody has said that it may be taken over. */
    static boolean inUse(Host host, HostRecord record) {
        return record.power() == Power.ON
                && Grounds.of(host, record) == Grounds.FIRST_INSTALL
                && !mayTakeOver(host, record);
    }

    /** The confirmation of a held disk covers the next stop too. */
    static boolean mayTakeOver(Host host, HostRecord record) {
        return record.has(Mark.POWERED_BY_INGOT)
                || Grounds.asksToTakeOver(host, record)
                || (record.failure() != null && record.failure().held().stream().anyMatch(Target::onDisk))
                || (record.cleared() != null
                        && record.cleared().confirmed().stream().anyMatch(Target::onDisk));
    }

    /** The host's last try ended at a disk, or at a system that would not shut down. */
    private static boolean failedForWantOfConsent(Host host, HostRecord record) {
        if (record.failure() == null || record.failure().held().isEmpty() || !tended(record)) return false;
        Wanted wanted = wanted(host, record);
        return wanted != null
                && Targets.of(host, record, wanted.kind()).stream()
                        .anyMatch(target ->
                                record.failure().held().contains(target) && !Targets.confirmed(record, target));
    }

    /** The host's BMC does not say whether the machine runs, and if it does it will be stopped. */
    private static boolean mayBeRunning(Host host, HostRecord record) {
        if (record.power() != Power.UNKNOWN || record.cleared() != null || record.heldFor() != null) return false;
        if (!(host.takeover() || host.power() == Host.PowerWish.OFF) || record.powerReached() == Power.OFF)
            return false;
        Wanted wanted = tended(record) ? wanted(host, record) : null;
        return wanted != null && (wanted.kind() == Kind.TAKE_OVER || wanted.kind() == Kind.POWER_OFF);
    }

    private static boolean tended(HostRecord record) {
        return record.phase() != Phase.PAUSED && record.excluded() == null && record.reason() != Reason.RECORD_CONFLICT;
    }
}
