package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.status.Attempt;
import ingot.status.Attempt.Permit;
import ingot.status.Attempt.Purpose;
import ingot.status.Attempt.Work;
import ingot.status.Call;
import ingot.status.Disk;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.ImageState;
import ingot.status.Install;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.SeenDisk.Contents;
import ingot.status.Stage;
import ingot.status.Stamp;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The install stage: a permit is recorded, pushed, and judged once more at the moment that the order is given. */
final class Writing {
    private Writing() {}

    static Action advance(Turn t, Host host, Attempt attempt, @Nullable Call call) {
        Permit permit = attempt.permit();
        if (permit != null
                && call instanceof Call.Failed failed
                && failed.boot().equals(permit.boot())) {
            if (failed.touched()) OwnWork.writeBegan(t, permit);
            else t.r.partial = permit.earlierPartial();
            Reason reason = failed.cause() == Call.Cause.DOWNLOAD
                    ? Reason.IMAGE_DOWNLOAD_FAILED
                    : attempt.purpose() == Purpose.ERASE ? Reason.ERASE_FAILED : Reason.WRITE_FAILED;
            return fail(t, host, attempt, new Finding(reason, "The installer says: " + failed.detail()));
        }
        if (permit != null && call instanceof Call.Erased erased) {
            String errors = erased.disks().stream()
                    .filter(disk -> disk.error() != null)
                    .map(disk -> disk.disk() + ": " + disk.error())
                    .collect(Collectors.joining("; "));
            return fail(t, host, attempt, new Finding(Reason.ERASE_FAILED, "Not every disk was erased. " + errors));
        }
        Action action = call instanceof Call.Report report ? answer(t, host, attempt, report) : null;
        return action != null
                ? action
                : Attempts.awaitEvidence(t, host, attempt, t.policy.timeouts().install(), Milestone.WRITTEN);
    }

    /** Acts on the verdict for a report. Returns null if there is only the deadline to wait for. */
    private static @Nullable Action answer(Turn t, Host host, Attempt attempt, Call.Report report) {
        disproveWrite(t, host, attempt, report);
        // A permit notes its disk as half written in advance, which must not change the verdict that led to it.
        String partial = t.r.partial;
        unwritten(t, attempt, report);
        WipeRules.Verdict verdict = WipeRules.judge(t, host, attempt, report);
        t.r.partial = partial;
        if (verdict == WipeRules.Step.WITHDRAW) return withdraw(t, attempt, report);
        if (Identity.mismatch(host, t.r.hardware, report) == null
                && BmcIdentity.doubt(host, t.r.build(), report) == null) noteMachine(t, host, report);
        if (verdict instanceof WipeRules.Refused refused) {
            unwritten(t, attempt, report);
            return fail(t, host, attempt, refused.why());
        }
        if (verdict instanceof WipeRules.Held held) {
            unwritten(t, attempt, report);
            return Failures.ofAttempt(t, host, attempt, why(held), Milestone.WRITTEN, held.targets());
        }
        if (verdict instanceof WipeRules.Unrecorded found) {
            if (found.stamped() != null || t.r.install != null) return learn(t, host, attempt, found.stamped(), report);
            // The disk of the unfinished write is gone, so nothing is left to erase.
            t.r.partial = null;
            return withdraw(t, attempt, report);
        }
        if (verdict instanceof WipeRules.NeedsPermit needed) {
            t.r.attempt = attempt.permitting(new Permit(report.boot(), needed.work(), t.r.partial));
            t.r.caller = requireNonNull(t.in.call()).source();
            if (needed.rootIsOwn()) t.r.partial = needed.root().key();
            return Action.Simple.AGAIN;
        }
        if (verdict instanceof WipeRules.Allowed allowed) {
            Work work = requireNonNull(attempt.permit()).work();
            t.reply = attempt.purpose() == Purpose.ERASE
                    ? new Reply.Erase(allowed)
                    : new Reply.Write(
                            allowed,
                            new Stamp(
                                    attempt.host(),
                                    work.reinstall(),
                                    work.image(),
                                    attempt.id(),
                                    t.in.services().fleet(),
                                    work.hints()));
            return null;
        }
        boolean image = verdict == WipeRules.Step.AWAIT_IMAGE;
        Finding obstacle =
                image ? Starting.imageObstacle(t, host) : t.in.services().git();
        if (obstacle == null) return Action.Simple.SYNC;
        t.show(Phase.PROVISIONING, Stage.INSTALL, obstacle);
        return pause(t, image ? Action.Simple.REST : Action.Simple.SYNC);
    }

    /** A write removes the old stamp first. If an earlier boot has left that in place, it never got its order. */
    private static void disproveWrite(Turn t, Host host, Attempt attempt, Call.Report report) {
        if (attempt.permit() != null && attempt.permit().boot().equals(report.boot())) return;
        HostRecord record = t.r.build();
        boolean whole = FoundDisk.in(report, host, record, t.in.services().fleet()).stream()
                .anyMatch(disk -> disk.key().equals(record.partial())
                        && disk.holdsTheInstallOf(record)
                        && disk.disk().details().mark() == null);
        if (whole) t.r.partial = null;
    }

    private static void noteMachine(Turn t, Host host, Call.Report report) {
        Inspection.take(t, report);
        t.r.disks = FoundDisk.in(report, host, t.r.build(), t.in.services().fleet()).stream()
                .map(FoundDisk::seen)
                .toList();
        if (t.r.disks.size() > 1 && t.r.install == null) t.r.marks.add(Mark.HAD_SEVERAL_DISKS);
        t.r.marks.remove(Mark.UNSEEN_DISKS);
        if (!report.machine().unclaimedControllers().isEmpty()) t.r.marks.add(Mark.UNSEEN_DISKS);
    }

    private static Finding why(WipeRules.Held held) {
        List<Contents> found = held.disks().stream().map(FoundDisk::contents).toList();
        Reason reason = found.isEmpty()
                ? Reason.IDENTITY_MISMATCH
                : found.contains(Contents.OTHER_INSTALL)
                        ? Reason.DISK_OF_ANOTHER_HOST
                        : found.contains(Contents.UNREADABLE_STAMP) ? Reason.STAMP_UNREADABLE : Reason.DISK_NOT_EMPTY;
        return new Finding(reason, Targets.describe(held.targets()) + " Nothing was written.");
    }

    /** A report from the permitted boot proves that this boot has written nothing. */
    private static void unwritten(Turn t, Attempt attempt, Call.Report report) {
        Permit permit = attempt.permit();
        if (permit != null && permit.boot().equals(report.boot())) t.r.partial = permit.earlierPartial();
    }

    /** The installer waits for us, so its time does not run. */
    private static Action pause(Turn t, Action meanwhile) {
        t.deadline = Decision.Deadline.RESTARTS;
        return Turn.by(t.now.plus(t.policy.timeouts().install()), meanwhile);
    }

    static Work work(Turn t, Host host, Attempt attempt, List<FoundDisk> chosen) {
        List<String> disks = chosen.stream().map(FoundDisk::key).toList();
        int number = Math.max(host.reinstall(), t.r.reinstall);
        if (attempt.purpose() == Purpose.ERASE) return new Work(disks, number, "", "", "", null, null);
        String image = ((ImageState.Verified) requireNonNull(t.in.services().image())).digest();
        Profile profile = requireNonNull(t.in.desired().profileOf(host));
        return new Work(
                disks,
                number,
                image,
                Inputs.ofInstall(host, profile),
                Inputs.ofHints(host.rootDisk()),
                Belonging.fresh(host),
                Drift.recipe(host, profile, t.r.install, t.in.standing().lineage()));
    }

    /** Ends the attempt, and sends its installer away. */
    static Action withdraw(Turn t, Attempt attempt, Call.Report report) {
        Permit permit = attempt.permit();
        unwritten(t, attempt, report);
        t.r.attempt = attempt.permitting(null);
        Attempts.callOff(t);
        t.r.attempt = requireNonNull(t.r.attempt).permitting(permit);
        return t.restart();
    }

    private static Action learn(Turn t, Host host, Attempt attempt, @Nullable FoundDisk stamped, Call.Report report) {
        Stamp stamp = stamped == null ? null : stamped.ownStamp();
        if (stamp != null && attempt.permit() != null && stamp.attempt().equals(attempt.id())) {
            Evidence.written(t, attempt, attempt.permit().work());
            return t.restart();
        }
        if (stamped == null || stamp == null) {
            Evidence.installed(t, attempt, Install.unstamped(t.in.newId(), t.r.reinstall));
            t.r.marks.add(Mark.UNPROVEN_STAMP);
        } else {
            // Hints that choose this disk today lead to it as well as those that first chose it.
            List<Disk> matching = Disks.real(report.disks()).stream()
                    .filter(disk -> Disks.matches(host.rootDisk(), disk))
                    .toList();
            String hints = matching.equals(List.of(stamped.disk())) ? Inputs.ofHints(host.rootDisk()) : stamp.hints();
            Evidence.installed(
                    t,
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
            if (stamp.fleet() == null) t.r.marks.add(Mark.UNPROVEN_STAMP);
        }
        t.r.attempt = attempt.permitting(null);
        t.r.failure = null;
        return t.restart();
    }

    private static Action fail(Turn t, Host host, Attempt attempt, Finding why) {
        return Failures.ofAttempt(t, host, attempt, why, Milestone.WRITTEN);
    }
}
