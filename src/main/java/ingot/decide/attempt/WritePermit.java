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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The install stage: a permit is recorded, pushed, and judged once more at the moment that the order is given. */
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

    /** Acts on the verdict for a report. Returns null if there is only the deadline to wait for. */
    private static @Nullable Action answer(
            HostContext context, Host host, Attempt attempt, DiskJob job, Call.Report report) {
        disproveWrite(context, host, attempt, report);
        // A permit notes its disk as half written in advance, which must not change the verdict that led to it.
        String partial = context.draft.partial;
        unwritten(context, attempt, report);
        WipeRules.Verdict verdict = WipeRules.judge(context, host, attempt, report);
        context.draft.partial = partial;
        if (verdict == WipeRules.Step.WITHDRAW) return withdraw(context, attempt, report);
        if (MachineIdentity.mismatch(host, context.draft.hardware, report) == null
                && BmcIdentity.doubt(host, context.draft.build(), report) == null) noteMachine(context, host, report);
        if (verdict instanceof WipeRules.Refused refused) {
            unwritten(context, attempt, report);
            return fail(context, host, attempt, refused.why());
        }
        if (verdict instanceof WipeRules.Held held) {
            unwritten(context, attempt, report);
            return RetryRules.failAttempt(context, host, attempt, why(held), Milestone.WRITTEN, held.targets());
        }
        if (verdict instanceof WipeRules.Unrecorded found) {
            if (found.stamped() != null || context.draft.install != null)
                return learn(context, host, attempt, found.stamped(), report);
            // The disk of the unfinished write is gone, so nothing is left to erase.
            context.draft.partial = null;
            return withdraw(context, attempt, report);
        }
        if (verdict instanceof WipeRules.NeedsPermit needed) {
            context.draft.attempt = attempt.permitting(new Permit(report.boot(), needed.work(), context.draft.partial));
            context.draft.caller = requireNonNull(context.situation.call()).source();
            if (needed.rootIsOwn()) context.draft.partial = needed.root().key();
            return Action.Simple.AGAIN;
        }
        if (verdict instanceof WipeRules.Allowed allowed) {
            context.reply =
                    job.order(context, attempt, requireNonNull(attempt.permit()).work(), allowed);
            return null;
        }
        boolean image = verdict == WipeRules.Step.AWAIT_IMAGE;
        Finding obstacle =
                image ? job.obstacle(context, host) : context.situation.daemon().git();
        if (obstacle == null) return Action.Simple.SYNC;
        context.show(Phase.PROVISIONING, Stage.INSTALL, obstacle);
        return pause(context, image ? Action.Simple.REST : Action.Simple.SYNC);
    }

    /** A write removes the old stamp first. If an earlier boot has left that in place, it never got its order. */
    private static void disproveWrite(HostContext context, Host host, Attempt attempt, Call.Report report) {
        if (attempt.permit() != null && attempt.permit().boot().equals(report.boot())) return;
        HostRecord record = context.draft.build();
        boolean whole = FoundDisk.in(
                        report, host, record, context.situation.daemon().fleet())
                .stream()
                .anyMatch(disk -> disk.key().equals(record.partial())
                        && disk.holdsTheInstallOf(record)
                        && disk.disk().details().mark() == null);
        if (whole) context.draft.partial = null;
    }

    private static void noteMachine(HostContext context, Host host, Call.Report report) {
        InventoryMerge.take(context, report);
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

    /** A report from the permitted boot proves that this boot has written nothing. */
    private static void unwritten(HostContext context, Attempt attempt, Call.Report report) {
        Permit permit = attempt.permit();
        if (permit != null && permit.boot().equals(report.boot())) context.draft.partial = permit.earlierPartial();
    }

    /** The installer waits for us, so its time does not run. */
    private static Action pause(HostContext context, Action meanwhile) {
        context.deadline = HostDecision.Deadline.RESTARTS;
        return HostContext.by(context.now.plus(context.policy.timeouts().install()), meanwhile);
    }

    /** Ends the attempt, and sends its installer away. */
    static Action withdraw(HostContext context, Attempt attempt, Call.Report report) {
        Permit permit = attempt.permit();
        unwritten(context, attempt, report);
        context.draft.attempt = attempt.permitting(null);
        AttemptSteps.callOff(context);
        context.draft.attempt = requireNonNull(context.draft.attempt).permitting(permit);
        return context.restart();
    }

    private static Action learn(
            HostContext context, Host host, Attempt attempt, @Nullable FoundDisk stamped, Call.Report report) {
        Stamp stamp = stamped == null ? null : stamped.ownStamp();
        if (stamp != null && attempt.permit() != null && stamp.attempt().equals(attempt.id())) {
            CallEvidence.written(context, attempt, attempt.permit().work());
            return context.restart();
        }
        if (stamped == null || stamp == null) {
            CallEvidence.installed(
                    context, attempt, Install.unstamped(context.situation.newId(), context.draft.reinstall));
            context.draft.marks.add(Mark.UNPROVEN_STAMP);
        } else {
            // Hints that choose this disk today lead to it as well as those that first chose it.
            List<Disk> matching = DiskMatching.real(report.disks()).stream()
                    .filter(disk -> DiskMatching.matches(host.rootDisk(), disk))
                    .toList();
            String hints =
                    matching.equals(List.of(stamped.disk())) ? InputDigests.ofHints(host.rootDisk()) : stamp.hints();
            CallEvidence.installed(
                    context,
                    attempt,
                    new Install(
                            stamp.attempt(),
                            stamp.host(),
                            stamp.reinstall(),
                            stamp.image(),
                            stamped.key(),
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
