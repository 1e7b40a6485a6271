package ingot.decide.wipe;

import ingot.decide.cluster.MembershipRules;
import ingot.decide.drift.InstallDrift;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.fleet.Host;
import ingot.status.host.Attempt;
import ingot.status.host.Disruption;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Membership;
import org.jspecify.annotations.Nullable;

/**
 * The reasons for which a host's disks may be written, as far as its document and its record can tell.
 * {@link WipeRules} adds the checks of the disks themselves.
 */
public enum WipeReason {
    /** The host has a profile, and its machine has no install on record. */
    FIRST_INSTALL,
    /** The document's {@code reinstall} is higher than any that ingot has carried out. */
    ASKED_FOR,
    /** The host's profile rolls, and the host has been given its turn. */
    ROLLED,
    /** The host is retired, and an install or an unfinished write is on record. */
    RETIRED;

    /** Returns the purpose of an attempt that is begun for this reason. */
    public Attempt.Purpose purpose() {
        return switch (this) {
            case FIRST_INSTALL, ASKED_FOR, ROLLED -> Attempt.Purpose.INSTALL;
            case RETIRED -> Attempt.Purpose.ERASE;
        };
    }

    /** Returns the reason to write the host's disks, or null if they must stay as they are. */
    public static @Nullable WipeReason of(Host host, HostRecord record) {
        if (record.excluded() != null) return null;
        if (host.state() == Host.State.RETIRED) {
            boolean written = record.install() != null || record.partial() != null;
            return written && !MachineIdentity.hardwareChanged(host, record) ? RETIRED : null;
        }
        if (host.state() != Host.State.ACTIVE || host.profile() == null || host.power() == Host.PowerWish.OFF)
            return null;
        if (record.install() == null && !record.has(Mark.RETIRED)) return FIRST_INSTALL;
        if (host.reinstall() <= record.reinstall())
            return record.hasTurnFor(Disruption.Purpose.ROLL) && InstallDrift.rolls(host, record) ? ROLLED : null;
        // Consent to replace an install does not extend to a machine that never had that install.
        return record.install() != null && MachineIdentity.sameMachine(host, record) ? ASKED_FOR : FIRST_INSTALL;
    }

    /**
     * Whether the document asks for a takeover. A record that failed its signature check may have lost its install, so
     * it also needs a higher {@code reinstall}.
     */
    public static boolean asksToTakeOver(Host host, HostRecord record) {
        return host.takeover() && (!record.has(Mark.UNVERIFIED) || host.reinstall() > record.reinstall());
    }

    /** Whether {@code takeover} counts as consent now. */
    public static boolean takesOver(Host host, HostRecord record) {
        return takeoverIsUnspent(host, record) && BmcIdentity.unnamedMachine(host, record) == null;
    }

    /** Whether the flag is set and unspent. The write that it allowed spends it, even an abandoned write. */
    public static boolean takeoverIsUnspent(Host host, HostRecord record) {
        return asksToTakeOver(host, record)
                && record.install() == null
                && !record.has(Mark.RETIRED)
                && !record.has(Mark.WRITE_UNWATCHED)
                && !record.has(Mark.TAKEOVER_IN_DOUBT);
    }

    /** Whether the host's system has booted, and has not yet joined the cluster that it was installed for. */
    public static boolean awaitsJoin(Host host, HostRecord record) {
        Membership membership = record.membership();
        return membership != null
                && membership.step().compareTo(Membership.Step.JOINED) < 0
                && MembershipRules.asDeclared(host, membership)
                && record.install() != null
                && !record.install().awaitsBoot()
                && mayRun(host, record);
    }

    public static boolean awaitsBoot(Host host, HostRecord record) {
        return record.install() != null && record.install().awaitsBoot() && mayRun(host, record);
    }

    private static boolean mayRun(Host host, HostRecord record) {
        return record.partial() == null
                && host.state() == Host.State.ACTIVE
                && host.power() != Host.PowerWish.OFF
                && !MachineIdentity.hardwareChanged(host, record);
    }
}
