package ingot.decide;

import ingot.decide.Action.Stop;
import ingot.fleet.Host;
import ingot.status.Attempt;
import ingot.status.Departure.Purpose;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Install;
import ingot.status.Target;
import org.jspecify.annotations.Nullable;

/** Whether a running machine may be stopped now, and how. No BMC is told to without the {@link Allowed} made here. */
public final class StopRules {
    private StopRules() {}

    static Verdict judge(Turn t, Host host) {
        HostRecord record = t.r.build();
        Attempt attempt = record.activeAttempt();
        Purpose wish = Departing.wish(host, record);
        boolean restart = attempt != null && attempt.purpose() == Attempt.Purpose.BOOT;
        boolean declaredOff = attempt == null && wish == Purpose.POWER_OFF;

        if (host.state() == Host.State.PAUSED || record.excluded() != null) return Obstacle.NOT_ASKED;
        if (wish == null && !restart) return Obstacle.NOT_ASKED;
        if (!BmcIdentity.recentlyShown(t) || BmcIdentity.hasChanged(t, host)) return Obstacle.MACHINE_UNKNOWN;
        if (BmcIdentity.contradiction(host, record) != null) return Obstacle.OTHER_MACHINE;
        if (declaredOff && Identity.hardwareChanged(host, record)) return Obstacle.OTHER_MACHINE;
        // Declared power is kept while Git is away. All else could be the plan of a daemon that has been replaced.
        if (!declaredOff && !t.mayAct()) return Obstacle.DAEMON_MAY_BE_STALE;
        if (runsNoSystem(t, record, attempt)) return new Allowed(Stop.FORCE_OFF);

        if (Gate.inUse(host, record)) return Obstacle.IN_USE;
        if (Gate.holds(host, record, t.in.services().epoch())) return Obstacle.NOT_CLEARED;
        if (wish != null && !restart && !Switching.begun(t)) {
            if (Departing.due(t, wish)) return Obstacle.NOT_ITS_TURN;
            if (Departing.windowHasClosed(t, wish)) return Obstacle.NOT_ITS_TURN;
            if (Departing.budgetIsSpent(t, wish)) return Obstacle.NOT_ITS_TURN;
            boolean installs = attempt != null && attempt.purpose() == Attempt.Purpose.INSTALL;
            if (installs && Starting.imageObstacle(t, host) != null) return Obstacle.IMAGE_NOT_VERIFIED;
        }

        if (Targets.confirmed(record, Targets.forceOff(host, record))) return new Allowed(Stop.FORCE_OFF);
        if (!Switching.hadItsTime(t)) return new Allowed(Stop.SHUT_DOWN);
        if (record.has(Mark.POWERED_BY_INGOT)) return new Allowed(Stop.FORCE_OFF);
        if (attempt != null && !restart && rootDiskIsToGo(host, record)) return new Allowed(Stop.FORCE_OFF);
        return Obstacle.MAY_NOT_FORCE;
    }

    /** The machine is on its way to the installer, or runs one that has finished and waits for its ISO to be ejected. */
    private static boolean runsNoSystem(Turn t, HostRecord record, @Nullable Attempt attempt) {
        if (record.has(Mark.START_UNWATCHED)) return false;
        if (BmcIdentity.listsAnotherHostsPort(t, record)) return false;
        // A machine that missed the installer falls back on its disk, which may hold the install on record.
        return (record.has(Mark.POWERED_BY_INGOT) && record.install() == null)
                || (attempt != null
                        && attempt.awaitsEject()
                        && t.in.observed().boot().whole());
    }

    /** Otherwise the machine is stopped only so that ingot can look at its disks, and its system may well be kept. */
    private static boolean rootDiskIsToGo(Host host, HostRecord record) {
        Grounds grounds = Grounds.of(host, record);
        if (Targets.anyConfirmed(record, Target.Kind.DISK) || Targets.anyConfirmed(record, Target.Kind.WHOLE_DISK))
            return true;
        if (record.has(Mark.WRITE_UNWATCHED) || record.has(Mark.UNPROVEN_STAMP)) return false;
        boolean named = Disks.namesADisk(host.rootDisk());
        Install install = record.install();
        if (install == null || grounds == Grounds.FIRST_INSTALL) {
            boolean severalDisks = record.has(Mark.HAD_SEVERAL_DISKS)
                    || record.hardware().disks().size() > 1;
            return Departing.halfWritten(record) || (Grounds.takesOver(host, record) && (named || !severalDisks));
        }
        if (install.stampedAs() == null) return grounds == Grounds.ASKED_FOR && named;
        return grounds == Grounds.RETIRED || DiskChoice.keepsRootDisk(host, install);
    }

    sealed interface Verdict {}

    enum Obstacle implements Verdict {
        NOT_ASKED,
        /** The BMC must first show its machine. */
        MACHINE_UNKNOWN,
        OTHER_MACHINE,
        DAEMON_MAY_BE_STALE,
        /** Someone else switched the machine on, and nothing allows a takeover. */
        IN_USE,
        /** The stop has not passed {@code confirmAbove}, or a target of it is not confirmed. */
        NOT_CLEARED,
        NOT_ITS_TURN,
        IMAGE_NOT_VERIFIED,
        /** The system has had its time to shut down, and cutting its power needs a confirmation. */
        MAY_NOT_FORCE
    }

    /** Permission for one command. */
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
