package ingot.decide.attempt;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.HostDecision;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.drift.InputDigests;
import ingot.decide.failure.RetryRules;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.record.CallEvidence;
import ingot.decide.record.InventoryMerge;
import ingot.decide.record.OwnActions;
import ingot.decide.wipe.DiskMatching;
import ingot.decide.wipe.FoundDisk;
import ingot.decide.wipe.WipeRules;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.Attempt.Permit;
import ingot.status.host.BootDevices;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.Milestone;
import ingot.status.host.SeenDisk.Contents;
import ingot.status.host.Stage;
import ingot.status.host.Stamp;
import ingot.status.report.Call;
import ingot.status.report.Disk;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs the install stage of an attempt. A permit is recorded and pushed, and {@link WipeRules} judges the write once
 * more at the moment when the order is given.
 */
public final class WritePermit {
    private WritePermit() {}

    static Action advance(HostContext context, Host host, Attempt attempt, DiskJob job, @Nullable Call call) {
        Permit permit = attempt.permit();
        if (permit != null
                && call instanceof Call.Failed failed
                && failed.boot().equals(permit.boot())) {
            if (failed.touched()) OwnActions.writeBegan(context, permit);
            else context.draft.partial = permit.earlierPartial();
            Reason reason = failed.cause() == Call.Cause.DOWNLOAD ? Reason.IMAGE_DOWNLOAD_FAILED : job.failed();
            return fail(context, host, attempt, new Finding(reason, "The installer says: " + failed.detail()));
        }
        if (permit != null && call instanceof Call.Erased erased) {
            String errors = erased.disks().stream()
                    .filter(disk -> disk.error() != null)
                    .map(disk -> disk.disk() + ": " + disk.error())
                    .collect(Collectors.joining("; "));
            return fail(
                    context, host, attempt, new Finding(Reason.ERASE_FAILED, "Not every disk was erased. " + errors));
        }
        Action action = call instanceof Call.Report report ? answer(context, host, attempt, job, report) : null;
        return action != null
                ? action
                : AttemptSteps.awaitEvidence(
                        context, host, attempt, context.policy.timeouts().install(), Milestone.WRITTEN);
    }

    /** Acts on the verdict for a report. Returns null if there is nothing to do but wait for the deadline. */
    private static @Nullable Action answer(
            HostContext context, Host host, Attempt attempt, DiskJob job, Call.Report report) {
        if (showsFinishedWrite(context, host, attempt, report)) {
            CallEvidence.written(
                    context, attempt, requireNonNull(attempt.permit()).work());
            return context.restart();
        }
        disproveWrite(context, host, attempt, report);
        // Giving the permit has put its disk into partial. WipeRules must judge the record as it was before that, or
        // the permit would be its own justification.
        String partial = context.draft.partial;
        noteNothingWritten(context, attempt, report);
        WipeRules.Verdict verdict = WipeRules.judge(context, host, attempt, report);
        context.draft.partial = partial;
        if (verdict == WipeRules.Step.WITHDRAW) return withdraw(context, attempt, report);
        if (MachineIdentity.mismatch(host, context.draft.hardware, report) == null
                && BmcIdentity.possibleSibling(host, context.draft.build(), report) == null)
            noteMachine(context, host, report);
        if (verdict instanceof WipeRules.Refused refused) {
            noteNothingWritten(context, attempt, report);
            return fail(context, host, attempt, refused.why());
        }
        if (verdict instanceof WipeRules.Held held) {
            noteNothingWritten(context, attempt, report);
            return RetryRules.failAttempt(context, host, attempt, why(held), Milestone.WRITTEN, held.targets());
        }
        if (verdict instanceof WipeRules.Unrecorded found) {
            if (!found.stamped().isEmpty() || context.draft.install != null)
                return recordFoundInstall(context, host, attempt, found.stamped(), report);
            // The disk of the unfinished write is gone, so nothing is left to erase.
            context.draft.partial = null;
            return withdraw(context, attempt, report);
        }
        if (verdict instanceof WipeRules.NeedsPermit needed) {
            if (attempt.permit() == null && BurnInStage.isDue(host, context.draft.build()))
                return BurnInStage.begin(context, host, attempt, report);
            context.draft.attempt = attempt.permitting(new Permit(report.boot(), needed.work(), context.draft.partial));
            context.draft.caller = requireNonNull(context.situation.call()).source();
            context.draft.bootDevices =
                    BootDevices.of(report.machine().devices(), needed.root().disk());
            if (needed.rootIsOwn()) context.draft.partial = needed.root().key();
            return Action.Simple.AGAIN;
        }
        if (verdict instanceof WipeRules.Allowed allowed) {
            context.reply =
                    job.order(context, attempt, requireNonNull(attempt.permit()).work(), allowed);
            return null;
        }
        boolean input = verdict == WipeRules.Step.AWAIT_INPUT;
        Finding obstacle =
                input ? job.obstacle(context, host) : context.situation.daemon().git();
        if (obstacle == null) return Action.Simple.SYNC;
        context.show(Phase.PROVISIONING, Stage.INSTALL, obstacle);
        return pause(context, input ? Action.Simple.REST : Action.Simple.SYNC);
    }

    /** Whether a disk has this attempt's stamp. That write has ended, whether or not it would still be allowed. */
    private static boolean showsFinishedWrite(HostContext context, Host host, Attempt attempt, Call.Report report) {
        return attempt.permit() != null
                && MachineIdentity.mismatch(host, context.draft.hardware, report) == null
                && report.disks().stream()
                        .anyMatch(disk -> disk.stamp() != null
                                && attempt.id().equals(disk.stamp().attempt()));
    }

    /**
     * Forgets an unfinished write that never began. A write removes the old stamp first, so if the stamp is still in
     * place, the earlier boot never received its order.
     */
    private static void disproveWrite(HostContext context, Host host, Attempt attempt, Call.Report report) {
        if (attempt.permit() != null && attempt.permit().boot().equals(report.boot())) return;
        HostRecord record = context.draft.build();
        boolean whole = FoundDisk.in(
                        report, host, record, context.situation.daemon().fleet())
                .stream()
                .anyMatch(disk -> disk.key().equals(record.partial())
                        && disk.hasTheInstallOf(record)
                        && disk.disk().details().mark() == null);
        if (whole) context.draft.partial = null;
    }

    private static void noteMachine(HostContext context, Host host, Call.Report report) {
        InventoryMerge.take(context, report);
        if (host.bootMac() == null) context.draft.bootPort = report.machine().bootPort();
        context.draft.disks =
                FoundDisk.in(
                                report,
                                host,
                                context.draft.build(),
                                context.situation.daemon().fleet())
                        .stream()
                        .map(FoundDisk::seen)
                        .toList();
        if (context.draft.disks.size() > 1 && context.draft.install == null)
            context.draft.marks.add(Mark.HAD_SEVERAL_DISKS);
        context.draft.marks.remove(Mark.UNSEEN_DISKS);
        if (!report.machine().unclaimedControllers().isEmpty()) context.draft.marks.add(Mark.UNSEEN_DISKS);
    }

    private static Finding why(WipeRules.Held held) {
        List<Contents> found = held.disks().stream().map(FoundDisk::contents).toList();
        Reason reason = found.isEmpty()
                ? Reason.IDENTITY_MISMATCH
                : found.contains(Contents.OTHER_INSTALL)
                        ? Reason.DISK_OF_ANOTHER_HOST
                        : found.contains(Contents.UNREADABLE_STAMP) ? Reason.STAMP_UNREADABLE : Reason.DISK_NOT_EMPTY;
        return new Finding(reason, ConfirmationTargets.describe(held.targets()) + " Nothing was written.");
    }

    /**
     * Undoes the permit's advance note of a half-written disk, if the report comes from the permitted boot. An
     * installer that still reports has written nothing.
     */
    private static void noteNothingWritten(HostContext context, Attempt attempt, Call.Report report) {
        Permit permit = attempt.permit();
        if (permit != null && permit.boot().equals(report.boot())) context.draft.partial = permit.earlierPartial();
    }

    /** Restarts the install deadline, because the installer is waiting for the daemon and is not at fault. */
    private static Action pause(HostContext context, Action meanwhile) {
        context.deadline = HostDecision.Deadline.RESTARTS;
        return HostContext.by(context.now.plus(context.policy.timeouts().install()), meanwhile);
    }

    /** Ends the attempt even if it has a permit, and dismisses its installer. */
    static Action withdraw(HostContext context, Attempt attempt, Call.Report report) {
        Permit permit = attempt.permit();
        noteNothingWritten(context, attempt, report);
        context.draft.attempt = attempt.permitting(null);
        AttemptSteps.callOff(context);
        context.draft.attempt = requireNonNull(context.draft.attempt).permitting(permit);
        return context.restart();
    }

    private static Action recordFoundInstall(
            HostContext context, Host host, Attempt attempt, List<FoundDisk> halves, Call.Report report) {
        FoundDisk stamped = halves.isEmpty() ? null : halves.get(0);
        Stamp stamp = stamped == null ? null : stamped.ownStamp();

        Attempt.EarlierWrite earlier = attempt.earlier();
        if (stamp != null && earlier != null && stamp.attempt().equals(earlier.attempt())) {
            // The installed system has the tokens of the attempt that wrote it, so the first boot goes on under that
            // id.
            CallEvidence.written(context, attempt.as(earlier), earlier.work());
            context.draft.failure = null;
            return context.restart();
        }
        if (stamped == null || stamp == null) {
            CallEvidence.installed(
                    context, attempt, Install.unstamped(context.situation.newId(), context.draft.reinstall));
            context.draft.marks.add(Mark.UNPROVEN_STAMP);
        } else {
            // If today's hints choose these disks, record them in place of the hints that first chose them.
            List<Disk> matching = DiskMatching.real(report.disks(), host.rootDisk()).stream()
                    .filter(disk -> DiskMatching.matches(host.rootDisk(), disk))
                    .toList();
            boolean chosen = matching.size() == host.rootDisk().count()
                    && Set.copyOf(matching)
                            .equals(halves.stream().map(FoundDisk::disk).collect(Collectors.toSet()));
            String hints = chosen ? InputDigests.ofHints(host.rootDisk()) : stamp.hints();
            CallEvidence.installed(
                    context,
                    attempt,
                    new Install(
                            stamp.attempt(),
                            stamp.host(),
                            stamp.reinstall(),
                            stamp.image(),
                            stamped.key(),
                            // Of three disks with one stamp, any may be a copy.
                            halves.size() == 2 ? halves.get(1).key() : null,
                            null,
                            hints,
                            false,
                            null));
            if (stamp.fleet() == null) context.draft.marks.add(Mark.UNPROVEN_STAMP);
        }
        context.draft.attempt = attempt.permitting(null);
        context.draft.failure = null;
        return context.restart();
    }

    private static Action fail(HostContext context, Host host, Attempt attempt, Finding why) {
        return RetryRules.failAttempt(context, host, attempt, why, Milestone.WRITTEN);
    }
}
