package ingot.decide.power;

import ingot.decide.Action.Stop;
import ingot.decide.HostContext;
import ingot.decide.attempt.AttemptJob;
import ingot.decide.attempt.DiskJob;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.disruption.DrainAndStop;
import ingot.decide.disruption.TurnChecks;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.wipe.DiskMatching;
import ingot.decide.wipe.DiskSelection;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.status.host.Attempt;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.Target;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a running machine may be stopped now, and how. Every command to stop a machine needs an
 * {@link Allowed}, which only this class can create.
 */
public final class StopRules {
    private StopRules() {}

    static Verdict judge(HostContext context, Host host) {
        HostRecord record = context.draft.build();
        Attempt attempt = record.activeAttempt();
        Purpose wanted = DrainAndStop.wanted(host, record);
        boolean restart = attempt != null && !attempt.runsInstaller();
        boolean declaredOff = attempt == null && wanted == Purpose.POWER_OFF;

        if (host.state() == Host.State.PAUSED || record.excluded() != null) return Obstacle.NOT_ASKED;
        if (wanted == null && !restart) return Obstacle.NOT_ASKED;
        if (record.flashing()) return Obstacle.NOT_ASKED;
        if (!BmcIdentity.recentlyShown(context) || BmcIdentity.hasChanged(context, host))
            return Obstacle.MACHINE_UNKNOWN;
        if (BmcIdentity.contradiction(host, record) != null) return Obstacle.OTHER_MACHINE;
        if (declaredOff && MachineIdentity.hardwareChanged(host, record)) return Obstacle.OTHER_MACHINE;
        // Declared power is kept even without Git. Any other stop could be the plan of a daemon that was replaced.
        if (!declaredOff && !context.mayAct()) return Obstacle.DAEMON_MAY_BE_STALE;
        if (runsNoSystem(context, host, record, attempt)) return new Allowed(Stop.FORCE_OFF);

        if (ClearanceCheck.inUse(host, record)) return Obstacle.IN_USE;
        if (ClearanceCheck.blocks(host, record, context.situation.daemon().epoch())) return Obstacle.NOT_CLEARED;
        if (wanted != null && !restart && !PowerSwitching.begun(context)) {
            if (TurnChecks.due(context, wanted)) return Obstacle.NOT_ITS_TURN;
            if (TurnChecks.windowHasClosed(context, wanted)) return Obstacle.NOT_ITS_TURN;
            if (TurnChecks.budgetIsSpent(context, wanted)) return Obstacle.NOT_ITS_TURN;
            if (TurnChecks.clusterIsUnheard(context, host)) return Obstacle.CLUSTER_UNKNOWN;
            if (attempt != null && AttemptJob.of(attempt).obstacle(context, host) != null)
                return Obstacle.IMAGE_NOT_VERIFIED;
        }

        if (wanted != null
                && !restart
                && PowerSwitching.ignoredShutdown(context)
                && TurnChecks.mustKeepServing(context, wanted)) return Obstacle.NOT_ITS_TURN;
        if (ConfirmationTargets.confirmed(record, ConfirmationTargets.forceOff(host, record)))
            return new Allowed(Stop.FORCE_OFF);
        if (!PowerSwitching.hadItsTime(context)) return new Allowed(Stop.SHUT_DOWN);
        if (record.has(Mark.POWERED_BY_INGOT) && !BmcIdentity.mayBeAnotherHosts(context, host, record))
            return new Allowed(Stop.FORCE_OFF);
        if (attempt != null && AttemptJob.of(attempt) instanceof DiskJob && rootDiskIsWritten(host, record))
            return new Allowed(Stop.FORCE_OFF);
        return Obstacle.MAY_NOT_FORCE;
    }

    /**
     * Whether the machine has no system to shut down: it is on its way to the installer, or runs an installer that has
     * finished and waits for its ISO to be ejected.
     */
    private static boolean runsNoSystem(HostContext context, Host host, HostRecord record, @Nullable Attempt attempt) {
        if (record.has(Mark.START_UNWATCHED)) return false;
        if (BmcIdentity.mayBeAnotherHosts(context, host, record)) return false;
        // A machine that missed the installer boots from its disk, which may contain the install on record.
        return (record.has(Mark.POWERED_BY_INGOT) && record.install() == null)
                || (attempt != null
                        && attempt.awaitsEject()
                        && context.situation.observed().boot().whole());
    }

    /**
     * Whether the root disk is going to be overwritten. If not, ingot stops the machine only to look at its disks, and
     * may well keep its system.
     */
    private static boolean rootDiskIsWritten(Host host, HostRecord record) {
        WipeReason wipeReason = WipeReason.of(host, record);
        if (ConfirmationTargets.anyConfirmed(record, Target.Kind.DISK)
                || ConfirmationTargets.anyConfirmed(record, Target.Kind.WHOLE_DISK)) return true;
        if (record.has(Mark.WRITE_UNWATCHED) || record.has(Mark.UNPROVEN_STAMP)) return false;
        boolean named = DiskMatching.namesADisk(host.rootDisk());
        Install install = record.install();
        if (install == null || wipeReason == WipeReason.FIRST_INSTALL) {
            boolean severalDisks = host.rootDisk().mirror()
                    || record.has(Mark.HAD_SEVERAL_DISKS)
                    || record.hardware().disks().size() > 1;
            return DrainAndStop.halfWritten(record) || (WipeReason.takesOver(host, record) && (named || !severalDisks));
        }
        if (install.stampedAs() == null) return wipeReason == WipeReason.ASKED_FOR && named;
        return wipeReason == WipeReason.RETIRED || DiskSelection.keepsRootDisk(host, install);
    }

    sealed interface Verdict {}

    public enum Obstacle implements Verdict {
        NOT_ASKED,
        /** The BMC must first show which machine it controls. */
        MACHINE_UNKNOWN,
        OTHER_MACHINE,
        DAEMON_MAY_BE_STALE,
        /** Someone else switched the machine on, and nothing allows a takeover. */
        IN_USE,
        /** The stop has not passed {@code confirmAbove}, or one of its targets is not confirmed. */
        NOT_CLEARED,
        NOT_ITS_TURN,
        /** The host's cluster has yet to answer this daemon for the first time, so nothing could be checked again. */
        CLUSTER_UNKNOWN,
        IMAGE_NOT_VERIFIED,
        /** The system has had its time to shut down, and cutting its power needs a confirmation. */
        MAY_NOT_FORCE
    }

    /** The permission to send one command that stops the machine. */
    public static final class Allowed implements Verdict {
        private final Stop how;

        private Allowed(Stop how) {
            this.how = how;
        }

        public Stop how() {
            return how;
        }
    }
}
