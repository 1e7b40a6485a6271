package ingot.decide.wipe;

import static java.util.Objects.requireNonNull;

import ingot.decide.HostContext;
import ingot.decide.attempt.AttemptJob;
import ingot.decide.attempt.AttemptStart;
import ingot.decide.attempt.AttemptSteps;
import ingot.decide.attempt.BootDiagnosis;
import ingot.decide.attempt.BootPortChoice;
import ingot.decide.attempt.DiskJob;
import ingot.decide.attempt.ImageFit;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.SeenDisk.Contents;
import ingot.status.host.Target;
import ingot.status.report.Call;
import ingot.status.report.Disk;
import ingot.status.report.InstallerAbility;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether disks may be written or erased now. Every order to write or erase needs an {@link Allowed}, which
 * only this class can create.
 */
public final class WipeRules {
    private WipeRules() {}

    public static Verdict judge(HostContext context, Host host, Attempt attempt, Call.Report report) {
        HostRecord record = context.draft.build();
        if (!(AttemptJob.of(attempt) instanceof DiskJob job)) return Step.WITHDRAW;
        if (!AttemptSteps.stillWanted(context, host, attempt)) return Step.WITHDRAW;
        WipeReason wipeReason = requireNonNull(WipeReason.of(host, record));

        Finding wrongMachine = MachineIdentity.mismatch(host, record.hardware(), report);
        if (wrongMachine != null) return new Refused(wrongMachine);
        Target sibling = BmcIdentity.possibleSibling(host, record, report);
        if (sibling != null) return new Held(List.of(sibling), List.of());

        var choice = new DiskSelection(
                host,
                record,
                wipeReason,
                FoundDisk.in(report, host, record, context.situation.daemon().fleet()));
        if (choice.disks().isEmpty()) return new Refused(choice.whyNone());
        if (choice.contradictsTheRecord())
            return new Unrecorded(choice.withLatestStamp().toList());
        List<FoundDisk> disks = choice.chosen();
        if (disks.isEmpty()) return new Refused(choice.whyNone());

        List<FoundDisk> roots = wipeReason == WipeReason.RETIRED
                ? disks
                : disks.subList(0, host.rootDisk().count());
        Finding unfit = wipeReason == WipeReason.RETIRED ? null : unfit(context, host, report, roots);
        if (unfit != null) return new Refused(unfit);

        boolean disables = disks.size() > roots.size();
        if (disables && !report.machine().abilities().contains(InstallerAbility.DISABLE))
            return new Refused(AttemptStart.CANNOT_DISABLE);
        List<Target> targets = disks.stream()
                .flatMap(disk -> Stream.ofNullable(targetFor(context, choice, report, disk, roots.contains(disk))))
                .toList();
        if (!targets.stream().allMatch(target -> ConfirmationTargets.confirmed(record, target)))
            return new Held(targets, disks);

        if (job.obstacle(context, host) != null) return Step.AWAIT_INPUT;

        List<String> keys = disks.stream().map(FoundDisk::key).toList();
        Attempt.Work work = job.work(context, host, keys, Math.max(host.reinstall(), record.reinstall()));
        Attempt.Permit permit = attempt.permit();
        // The installer may have received the earlier order, so a permit is never changed to cover other work.
        if (permit != null && !permit.work().equals(work)) return Step.WITHDRAW;
        if (permit == null || !permit.boot().equals(report.boot())) return new NeedsPermit(work, disks.get(0));
        // Only the daemon that owns the repository can push the permit, so a replaced daemon gives no order.
        if (!context.mayAct() || context.situation.daemon().git() != null) return Step.AWAIT_PUSH;
        return new Allowed(disks.stream().map(FoundDisk::disk).toList());
    }

    /**
     * Returns the target that a person must have confirmed for this disk, or null if its contents may be destroyed
     * without a confirmation.
     */
    private static @Nullable Target targetFor(
            HostContext context, DiskSelection choice, Call.Report report, FoundDisk disk, boolean root) {
        if (choice.wipeReason() == WipeReason.RETIRED) return ConfirmationTargets.toErase(choice.host(), disk.seen());
        boolean free = switch (disk.contents()) {
            case NOTHING, INSTALL -> true;
            // The plan named the disk on record, so only an empty disk may replace that one without a confirmation.
            case UNFINISHED -> !choice.replacesLostRoot(disk);
            case UNRECORDED_INSTALL ->
                choice.host().reinstall() > requireNonNull(disk.ownStamp()).reinstall();
            case DATA -> flagNamesTheDisk(context, choice, report);
            case COPY, UNPROVEN_INSTALL, OTHER_INSTALL, UNREADABLE_STAMP, SHARED -> false;
        };
        return free ? null : disk.seen().as(root ? Target.Kind.DISK : Target.Kind.OLD_INSTALL);
    }

    /**
     * Whether {@code takeover}, or an adopted host's {@code reinstall}, can only have meant the disk that was chosen.
     */
    private static boolean flagNamesTheDisk(HostContext context, DiskSelection choice, Call.Report report) {
        Host host = choice.host();
        HostRecord record = choice.record();
        var bmc = context.bmc.inventory() == null
                ? record.hardware()
                : context.bmc.inventory().value().hardware();
        if (MachineIdentity.restsOnSerial(host, bmc, report)) return false;
        // The plan named the confirmed disk, so no flag may choose another disk in its place.
        if (ConfirmationTargets.anyConfirmed(record, Target.Kind.DISK)) return false;
        boolean named = DiskMatching.namesADisk(host.rootDisk());
        // An installer that lists no abilities doesn't report controllers without a driver, so use the BMC's disks.
        boolean mayMissADisk = report.machine().abilities().isEmpty()
                ? bmc.disks().size() > 1
                : !report.machine().unclaimedControllers().isEmpty();
        boolean onlyDisk = choice.disks().size() == 1 && !mayMissADisk && !record.has(Mark.HAD_SEVERAL_DISKS);
        if (WipeReason.takesOver(host, record)) return named || onlyDisk;
        boolean adopted =
                record.install() != null && record.install().stampedAs() == null && !record.has(Mark.UNPROVEN_STAMP);
        // Like takeover, the number is spent by the write that it allowed, even an abandoned write.
        boolean believed = !record.has(Mark.UNVERIFIED) && !record.has(Mark.WRITE_UNWATCHED);
        return named && adopted && choice.wipeReason() == WipeReason.ASKED_FOR && believed;
    }

    private static @Nullable Finding unfit(HostContext context, Host host, Call.Report report, List<FoundDisk> roots) {
        Finding lacks = HardwareRequirements.beforeWrite(host, context.draft.hardware, report);
        if (lacks != null) return lacks;
        if (report.mode() != host.bootMode()) return BootDiagnosis.wrongMode(host);
        if (host.bootMac() == null && report.machine().bootPort() == null) return BootPortChoice.CANNOT_TELL_PORT;
        if (host.rootDisk().mirror() && !report.machine().abilities().contains(InstallerAbility.MIRROR))
            return AttemptStart.CANNOT_MIRROR;
        return roots.stream()
                .flatMap(root -> Stream.ofNullable(
                        ImageFit.beforeWrite(context, host, report.machine().devices(), root.disk())))
                .findFirst()
                .orElse(null);
    }

    public sealed interface Verdict {}

    public enum Step implements Verdict {
        /** The documents no longer ask for this write, so the attempt ends. */
        WITHDRAW,
        /** The image, a secret or the host's name in its cluster is not there yet. */
        AWAIT_INPUT,
        AWAIT_PUSH
    }

    public record Refused(Finding why) implements Verdict {}

    /**
     * The disks contradict the record, which must be corrected first. {@code stamped} is the disk with the host's
     * latest stamp and any other half of its mirror, and is empty if no disk has a stamp.
     */
    public record Unrecorded(List<FoundDisk> stamped) implements Verdict {}

    public record Held(List<Target> targets, List<FoundDisk> disks) implements Verdict {}

    public record NeedsPermit(Attempt.Work work, FoundDisk root) implements Verdict {
        /**
         * Whether the root disk is empty or has only this host's data. A disk with other data counts as half written
         * only once the installer says that it has begun.
         */
        public boolean rootIsOwn() {
            return root.contents() == Contents.NOTHING || root.contents().own();
        }
    }

    /** The permission to give the installer one order. */
    public static final class Allowed implements Verdict {
        private final List<Disk> disks;

        private Allowed(List<Disk> disks) {
            this.disks = disks;
        }

        /**
         * Returns the root disks and then the old installs to make unbootable, or for an erasure every disk to erase.
         */
        public List<Disk> disks() {
            return disks;
        }
    }
}
