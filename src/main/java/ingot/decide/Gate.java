package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Clearance;
import ingot.status.Departure;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Milestone;
import ingot.status.Power;
import ingot.status.Target;
import org.jspecify.annotations.Nullable;

/** What one host asks for that needs a clearance, and whether it has one. {@link Holds} gives the clearances out. */
final class Gate {
    private Gate() {}

    enum Kind {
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
        if (wanted.kind() == Kind.POWER_OFF && record.power() == Power.OFF) return false;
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
                record.progress().atLeast(Milestone.BMC_REACHED) && record.powerReached() != Power.OFF && someoneElses;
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
}
