package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Host;
import ingot.status.Ability;
import ingot.status.Attempt;
import ingot.status.Call;
import ingot.status.Disk;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.SeenDisk.Contents;
import ingot.status.Target;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether disks may be written or erased now. No order to do so can be given without the {@link Allowed} made here. */
public final class WipeRules {
    private WipeRules() {}

    static Verdict judge(Turn t, Host host, Attempt attempt, Call.Report report) {
        HostRecord record = t.r.build();
        Grounds grounds = Grounds.of(host, record);
        if (grounds == null || !Attempts.stillWanted(t, host, attempt)) return Step.WITHDRAW;

        Finding stranger = Identity.mismatch(host, record.hardware(), report);
        if (stranger != null) return new Refused(stranger);
        Target sibling = BmcIdentity.doubt(host, record, report);
        if (sibling != null) return new Held(List.of(sibling), List.of());

        var choice = new DiskChoice(
                host,
                record,
                grounds,
                FoundDisk.in(report, host, record, t.in.services().fleet()));
        if (choice.disks().isEmpty()) return new Refused(choice.whyNone());
        if (choice.contradictsTheRecord()) return new Unrecorded(choice.stamped());
        List<FoundDisk> disks = choice.chosen();
        if (disks.isEmpty()) return new Refused(choice.whyNone());

        Finding unfit = grounds == Grounds.RETIRED ? null : unfit(host, record, report);
        if (unfit != null) return new Refused(unfit);

        boolean disables = grounds != Grounds.RETIRED && disks.size() > 1;
        if (disables && !report.machine().abilities().contains(Ability.DISABLE))
            return new Refused(Starting.CANNOT_DISABLE);
        List<Target> targets = disks.stream()
                .flatMap(disk -> Stream.ofNullable(needs(t, choice, report, disk, disk.equals(disks.get(0)))))
                .toList();
        if (!targets.stream().allMatch(target -> Targets.confirmed(record, target))) return new Held(targets, disks);

        if (grounds != Grounds.RETIRED && Starting.imageObstacle(t, host) != null) return Step.AWAIT_IMAGE;

        Attempt.Work work = Writing.work(t, host, attempt, disks);
        Attempt.Permit permit = attempt.permit();
        // The installer may hold the old order after all, so a permit is never turned to other work.
        if (permit != null && !permit.work().equals(work)) return Step.WITHDRAW;
        if (permit == null || !permit.boot().equals(report.boot())) return new NeedsPermit(work, disks.get(0));
        // Only one daemon can push a permit, so one that has been replaced gives no order.
        if (!t.mayAct() || t.in.services().git() != null) return Step.AWAIT_PUSH;
        return new Allowed(disks.stream().map(FoundDisk::disk).toList());
    }

    /** Returns what a person must have confirmed for this disk, or null if what it holds may go without that. */
    private static @Nullable Target needs(Turn t, DiskChoice choice, Call.Report report, FoundDisk disk, boolean root) {
        if (choice.grounds() == Grounds.RETIRED) return Targets.toErase(choice.host(), disk.seen());
        boolean free = switch (disk.contents()) {
            case NOTHING, INSTALL -> true;
            // The plan has named the disk on record, so only an empty one may take its place unasked.
            case UNFINISHED -> !choice.replacesLostRoot(disk);
            case UNRECORDED_INSTALL ->
                choice.host().reinstall() > requireNonNull(disk.ownStamp()).reinstall();
            case DATA -> flagNamesTheDisk(t, choice, report);
            case COPY, UNPROVEN_INSTALL, OTHER_INSTALL, UNREADABLE_STAMP, SHARED -> false;
        };
        return free ? null : disk.seen().as(root ? Target.Kind.DISK : Target.Kind.OLD_INSTALL);
    }

    /** Whether {@code takeover}, or an adopted host's {@code reinstall}, can only have meant the disk that was chosen. */
    private static boolean flagNamesTheDisk(Turn t, DiskChoice choice, Call.Report report) {
        Host host = choice.host();
        HostRecord record = choice.record();
        var bmc = t.bmc.inventory() == null
                ? record.hardware()
                : t.bmc.inventory().value().hardware();
        if (Identity.restsOnSerial(host, bmc, report)) return false;
        // The plan has named the confirmed disk, so no flag may choose another in its place.
        if (Targets.anyConfirmed(record, Target.Kind.DISK)) return false;
        boolean named = Disks.namesADisk(host.rootDisk());
        // An installer that names no abilities doesn't report controllers without a driver, so the BMC's list must do.
        boolean mayMissADisk = report.machine().abilities().isEmpty()
                ? bmc.disks().size() > 1
                : !report.machine().unclaimedControllers().isEmpty();
        boolean onlyDisk = choice.disks().size() == 1 && !mayMissADisk && !record.has(Mark.HAD_SEVERAL_DISKS);
        if (Grounds.takesOver(host, record)) return named || onlyDisk;
        boolean adopted =
                record.install() != null && record.install().stampedAs() == null && !record.has(Mark.UNPROVEN_STAMP);
        return named && adopted && choice.grounds() == Grounds.ASKED_FOR && !record.has(Mark.UNVERIFIED);
    }

    private static @Nullable Finding unfit(Host host, HostRecord record, Call.Report report) {
        Finding lacks = Requirements.beforeWrite(host, record.hardware(), report);
        return lacks != null || report.mode() == host.bootMode() ? lacks : Diagnose.wrongMode(host);
    }

    sealed interface Verdict {}

    enum Step implements Verdict {
        /** The documents no longer ask for this write. */
        WITHDRAW,
        AWAIT_IMAGE,
        AWAIT_PUSH
    }

    record Refused(Finding why) implements Verdict {}

    /** The record must first learn of the install on this disk, or with null that its own install is gone. */
    record Unrecorded(@Nullable FoundDisk stamped) implements Verdict {}

    record Held(List<Target> targets, List<FoundDisk> disks) implements Verdict {}

    record NeedsPermit(Attempt.Work work, FoundDisk root) implements Verdict {
        /** Other people's data counts as an unfinished write only once the installer says that it has begun. */
        boolean rootIsOwn() {
            return root.contents() == Contents.NOTHING || root.contents().own();
        }
    }

    /** Permission for one order. */
    public static final class Allowed implements Verdict {
        private final List<Disk> disks;

        private Allowed(List<Disk> disks) {
            this.disks = disks;
        }

        /** For an install, the root disk and then the old installs to make unbootable. For an erasure, all to erase. */
        public List<Disk> disks() {
            return disks;
        }
    }
}
