package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.DesiredState;
import ingot.fleet.Digests;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Clearance;
import ingot.status.Departure;
import ingot.status.FleetStatus;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Milestone;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Holds back a revision that would disturb too many hosts, and every erasure and step back, until a person confirms it. */
public final class Gate {
    private Gate() {}

    public enum Kind {
        REINSTALL("wipe and reinstall it"),
        TAKE_OVER("reboot and install it"),
        POWER_OFF("power it off"),
        ERASE("erase it"),
        ROLL("wipe and reinstall it"),
        ROLL_BACK("wipe it and take it back to an earlier input, or out of its place in a cluster"),
        LEAVE("take it out of its cluster");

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
     * @param complete no host is still being asked whether it runs, so every confirmation has had its chance
     * @param mayExceed with those hosts, the revision could be over the limit
     */
    public record Outcome(
            Map<String, Clearance> cleared,
            Map<String, String> heldFor,
            FleetStatus.@Nullable Held held,
            boolean complete,
            boolean mayExceed) {}

    /** {@code counted} is how many hosts this revision has had cleared already, whether or not they are done. */
    public static Outcome decide(
            DesiredState desired, Map<String, HostRecord> records, int counted, long epoch, String confirmationId) {
        SortedMap<String, Wanted> waiting = new TreeMap<>();
        int unknown = 0;
        for (Host host : desired.hosts().values()) {
            HostRecord record = records.get(host.name());
            if (record == null) continue;
            boolean asked =
                    record.reason() == Reason.WAITING_FOR_PEERS || record.reason() == Reason.CONFIRMATION_NEEDED;
            if (asked && holds(host, record, epoch)) waiting.put(host.name(), requireNonNull(wanted(host, record)));
            else if (mayBeRunning(host, record)) unknown++;
        }
        int most = desired.policy().confirmAbove();
        boolean tooMany = counted + waiting.size() > most;
        boolean surelyFew = counted + waiting.size() + unknown <= most;

        Map<String, Clearance> cleared = new TreeMap<>();
        SortedMap<String, Wanted> held = new TreeMap<>();
        Map<String, String> heldFor = new TreeMap<>();
        waiting.forEach((name, wanted) -> {
            // What was held stays held, or a revision could pass bit by bit as hosts drop out of the count.
            String hold = hold(wanted, desired.policy());
            if (tooMany
                    || wanted.kind() == Kind.ERASE
                    || wanted.kind() == Kind.ROLL_BACK
                    || hold.equals(requireNonNull(records.get(name)).heldFor())) {
                held.put(name, wanted);
                heldFor.put(name, hold);
            } else if (surelyFew) {
                cleared.put(name, new Clearance(wanted.digest(), epoch));
            }
        });
        if (held.isEmpty()) return new Outcome(cleared, heldFor, null, unknown == 0, !surelyFew && unknown > 0);
        String digest = digest(held, records, confirmationId);
        if (desired.confirmations().contains(digest)) {
            held.forEach((name, wanted) -> cleared.put(name, new Clearance(wanted.digest(), epoch)));
            return new Outcome(cleared, Map.of(), null, true, false);
        }
        List<FleetStatus.HeldAction> actions = held.entrySet().stream()
                .map(entry -> new FleetStatus.HeldAction(
                        entry.getKey(), Text.camel(entry.getValue().kind().name(), false)))
                .toList();
        return new Outcome(
                cleared, heldFor, new FleetStatus.Held(digest, actions), unknown == 0, !surelyFew && unknown > 0);
    }

    /** A hold ends with a confirmation, or when the host's document or the limit changes. */
    static String hold(Wanted wanted, Policy policy) {
        return Inputs.digest(wanted.digest(), policy.confirmAbove());
    }

    private static String digest(
            SortedMap<String, Wanted> held, Map<String, HostRecord> records, String confirmationId) {
        StringBuilder text = new StringBuilder(confirmationId);
        held.forEach((name, wanted) -> {
            HostRecord record = requireNonNull(records.get(name));
            text.append('\n')
                    .append(Inputs.digest(
                            name,
                            wanted.digest(),
                            record.reinstall(),
                            record.install() == null ? null : record.install().id()));
        });
        return "sha256:" + Digests.sha256(text.toString());
    }

    static @Nullable Wanted wanted(Host host, HostRecord record) {
        Departure.Purpose wish = Departing.wish(host, record);
        if (wish == null) return null;
        String machine = host.bmc().address() + " " + host.bootMac();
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
            String install = requireNonNull(record.install()).id();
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
        Wanted wanted = wanted(host, record);
        Clearance cleared = record.cleared();
        if (wanted == null || cleared == null || !cleared.of().equals(wanted.digest())) return false;
        // A new owner can't tell a confirmed erasure from one that a rewind has brought back.
        return wanted.kind() != Kind.ERASE || cleared.epoch() == epoch;
    }

    /** Whether the host would disturb something, and has no clearance for it. */
    static boolean holds(Host host, HostRecord record, long epoch) {
        Wanted wanted = wanted(host, record);
        if (wanted == null || stands(host, record, epoch) || inUse(host, record)) return false;
        // A BMC that has gone silent has not stopped its machine.
        boolean running = record.power() == Power.ON
                || (record.power() == Power.UNKNOWN && (record.heldFor() != null || record.powerReached() == Power.ON));
        return switch (wanted.kind()) {
            case REINSTALL, ERASE, ROLL_BACK, LEAVE -> true;
            case ROLL -> false;
            case TAKE_OVER -> record.power() == Power.ON || (running && Grounds.takesOver(host, record));
            case POWER_OFF -> running && record.powerReached() != Power.OFF;
        };
    }

    /** Someone else switched it on, and nobody has said that it may be taken over. */
    static boolean inUse(Host host, HostRecord record) {
        return Grounds.of(host, record) == Grounds.FIRST_INSTALL
                && record.power() == Power.ON
                && !record.has(Mark.POWERED_BY_INGOT)
                && !Grounds.takesOver(host, record);
    }

    /** Its BMC has not been heard yet, and if it is on it will be disturbed. */
    private static boolean mayBeRunning(Host host, HostRecord record) {
        return record.reason() == Reason.CHECKING_BMC
                && record.power() == Power.UNKNOWN
                && !record.progress().atLeast(Milestone.BMC_REACHED)
                && (host.takeover() || host.power() == Host.PowerWish.OFF)
                && wanted(host, record) != null;
    }
}
