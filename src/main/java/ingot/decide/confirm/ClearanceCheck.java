package ingot.decide.confirm;

import static java.util.Objects.requireNonNull;

import ingot.decide.disruption.DrainAndStop;
import ingot.decide.drift.InputChanges;
import ingot.decide.drift.InputDigests;
import ingot.decide.drift.InstallDrift;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Power;
import ingot.status.host.Clearance;
import ingot.status.host.Disruption;
import ingot.status.host.Flash;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.host.Target;
import org.jspecify.annotations.Nullable;

/**
 * Works out which step of a host needs a clearance, and whether the host has one. {@link ConfirmationRules} gives the
 * clearances out.
 */
public final class ClearanceCheck {
    private ClearanceCheck() {}

    public enum Kind {
        REINSTALL("wipe and reinstall the host"),
        TAKE_OVER("reboot and install the host"),
        POWER_OFF("power the host off"),
        ERASE("erase the host"),
        ROLL("wipe and reinstall the host"),
        ROLL_BACK("wipe the host and take it back to earlier settings, or out of its role in a cluster"),
        LEAVE("take the host out of its cluster"),
        RESTORE("switch the host back to its declared power"),
        RESTART("restart the host"),
        REBOOT("restart the host"),
        RESCUE("restart the host into the rescue system"),
        FLASH("flash the host's firmware"),
        ACCEPT("accept the host's machine");

        private final String phrase;

        Kind(String phrase) {
            this.phrase = phrase;
        }
    }

    /** A step that a host's document asks for. The digest identifies exactly that step on that machine. */
    public record Wanted(Kind kind, String digest) {
        String describe() {
            return kind.phrase;
        }
    }

    /**
     * Returns the digest that a record keeps while its step is held. It covers the step and {@code confirmAbove}, so a
     * change to either ends the hold.
     */
    public static String holdDigest(Wanted wanted, Policy policy) {
        return InputDigests.digest(wanted.digest(), policy.confirmAbove());
    }

    /** Returns the step that the host's document asks for, or null if it asks for none that could need a clearance. */
    public static @Nullable Wanted wanted(Host host, HostRecord record) {
        Disruption.Purpose wanted = DrainAndStop.wanted(host, record);
        boolean drifted =
                record.has(Mark.DRIFTED) && WipeReason.of(host, record) == null && wanted != Disruption.Purpose.RESCUE;
        boolean restart = WipeReason.of(host, record) == null
                && (WipeReason.awaitsBoot(host, record) || WipeReason.awaitsJoin(host, record));
        boolean otherMachine = BmcIdentity.contradiction(host, record) != null;
        if (wanted == null && !drifted && !restart && !otherMachine) return null;
        String machine = host.bmc().address() + " " + host.bootMac();
        if (otherMachine) return new Wanted(Kind.ACCEPT, InputDigests.digest("accept", machine));
        if (drifted) return new Wanted(Kind.RESTORE, InputDigests.digest("restore", machine, record.switchedOffAt()));
        if (wanted == null)
            return new Wanted(Kind.RESTART, InputDigests.digest("restart", machine, record.installId()));
        if (wanted == Disruption.Purpose.POWER_OFF)
            return new Wanted(Kind.POWER_OFF, InputDigests.digest("off", machine));
        if (wanted == Disruption.Purpose.REBOOT)
            return new Wanted(Kind.REBOOT, InputDigests.digest("reboot", machine, host.reboot(), record.reboot()));
        if (wanted == Disruption.Purpose.RESCUE) return new Wanted(Kind.RESCUE, InputDigests.digest("rescue", machine));
        if (wanted == Disruption.Purpose.FLASH) {
            Flash.Plan plan = requireNonNull(record.activeFlash()).plan();
            return new Wanted(Kind.FLASH, InputDigests.digest("flash", machine, plan.from(), plan.rollout()));
        }
        if (wanted == Disruption.Purpose.LEAVE)
            return new Wanted(Kind.LEAVE, InputDigests.digest("leave", record.installId()));
        if (wanted == Disruption.Purpose.ROLL) {
            String target = InputDigests.digest(
                    InputDigests.ofInstall(host, requireNonNull(host.rollsTo())),
                    host.member() == null ? null : host.member().version());
            return new Wanted(
                    InstallDrift.goesBack(host, record) ? Kind.ROLL_BACK : Kind.ROLL,
                    InputDigests.digest("roll", machine, target, record.installId()));
        }
        if (wanted == Disruption.Purpose.ERASE) {
            String install = record.installId();
            return new Wanted(
                    Kind.ERASE,
                    InputDigests.digest(
                            "erase", machine, host.erase(), InputDigests.ofHints(host.rootDisk()), install));
        }
        return new Wanted(
                record.install() != null ? Kind.REINSTALL : Kind.TAKE_OVER,
                InputDigests.digest("install", machine, host.reinstall()));
    }

    /** Whether the record's clearance is for the step that the host asks for now. */
    static boolean isCleared(Host host, HostRecord record, long epoch) {
        Clearance cleared = record.cleared();
        Wanted wanted = cleared == null ? null : wanted(host, record);
        if (wanted == null || cleared == null || !cleared.of().equals(wanted.digest())) return false;
        if (cleared.hints() != null && !cleared.hints().equals(InputDigests.ofHints(host.rootDisk()))) return false;
        // A daemon that has taken over can't tell an unused confirmation from one that a rewind of the branch brought
        // back, so a confirmation is valid only in its own epoch.
        return (wanted.kind() != Kind.ERASE && cleared.confirmed().isEmpty()) || cleared.epoch() == epoch;
    }

    /** Whether the host's next step would disturb something, and has no clearance. */
    public static boolean blocks(Host host, HostRecord record, long epoch) {
        Wanted wanted = wanted(host, record);
        if (wanted == null || (wanted.kind() != Kind.ACCEPT && inUse(host, record))) return false;
        if (wanted.kind() == Kind.POWER_OFF && record.power() == Power.OFF) return false;
        boolean stands = isCleared(host, record, epoch);
        // An unconfirmed target blocks the step. A forced power-off is the exception: without its confirmation, ingot
        // may still ask the system to shut down once more.
        if (ConfirmationTargets.of(host, record, wanted.kind()).stream()
                .anyMatch(target -> target.kind() != Target.Kind.FORCE_OFF
                        && !(stands && ConfirmationTargets.confirmed(record, target)))) return true;
        if (stands) return false;
        boolean someoneElses = !record.has(Mark.POWERED_BY_INGOT);
        return switch (wanted.kind()) {
            case REINSTALL, ERASE, ROLL_BACK, LEAVE, RESTORE, REBOOT, FLASH -> true;
            case RESCUE -> record.power() != Power.OFF;
            case ROLL -> InputChanges.keepsImageAndVersion(host, record);
            case RESTART, ACCEPT -> false;
            case TAKE_OVER -> record.power() == Power.ON && someoneElses;
            // A machine whose BMC has gone silent may still be running.
            case POWER_OFF ->
                record.progress().atLeast(Milestone.BMC_REACHED) && record.powerReached() != Power.OFF && someoneElses;
        };
    }

    /**
     * Whether the machine is due for a first install, but someone else switched it on and nothing allows a takeover.
     */
    public static boolean inUse(Host host, HostRecord record) {
        return record.power() == Power.ON
                && WipeReason.of(host, record) == WipeReason.FIRST_INSTALL
                && !mayTakeOver(host, record);
    }

    /**
     * Whether ingot may stop the machine for a first install. If a try ended at a disk that needs a confirmation,
     * the stop for the next try is part of what the person confirms.
     */
    public static boolean mayTakeOver(Host host, HostRecord record) {
        return record.has(Mark.POWERED_BY_INGOT)
                || record.runsRescue()
                || WipeReason.asksToTakeOver(host, record)
                || (record.failure() != null && record.failure().held().stream().anyMatch(Target::onDisk))
                || (record.cleared() != null
                        && record.cleared().confirmed().stream().anyMatch(Target::onDisk));
    }
}
