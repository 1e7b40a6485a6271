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
import ingot.status.ImageState;
import ingot.status.Install;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Reason;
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
            t.r.partial = failed.touched() ? permit.work().disks().get(0) : permit.earlierPartial();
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

    /** Absent if there is only the deadline to wait for. */
    private static @Nullable Action answer(Turn t, Host host, Attempt attempt, Call.Report report) {
        if (!Attempts.stillWanted(t, host, attempt)) return withdraw(t, attempt, report);
        HostRecord record = t.r.build();
        Permission.Verdict verdict = Permission.judge(host, record, requireNonNull(Grounds.of(host, record)), report);
        if (!(verdict instanceof Permission.Refused)) Inspection.take(t, report);
        if (verdict instanceof Permission.Granted && attempt.purpose() == Purpose.INSTALL) {
            Finding unfit = Requirements.beforeWrite(host, t.r.hardware, report);
            if (unfit != null) verdict = new Permission.Refused(unfit);
        }
        if (verdict instanceof Permission.Refused refused) {
            if (attempt.permit() != null && attempt.permit().boot().equals(report.boot()))
                t.r.partial = attempt.permit().earlierPartial();
            return fail(t, host, attempt, refused.why());
        }

        if (verdict instanceof Permission.Discovered discovered) return learn(t, attempt, discovered.stamped(), report);
        if (attempt.purpose() == Purpose.INSTALL) {
            if (report.mode() != host.bootMode()) return fail(t, host, attempt, Diagnose.wrongMode(host));
            Finding noImage = Starting.imageObstacle(t, host);
            if (noImage != null) {
                t.show(Phase.PROVISIONING, Stage.INSTALL, noImage);
                return pause(t, Action.Simple.REST);
            }
        }
        return permit(t, host, attempt, (Permission.Granted) verdict, report);
    }

    private static @Nullable Action permit(
            Turn t, Host host, Attempt attempt, Permission.Granted granted, Call.Report report) {
        Work work = work(
                t,
                host,
                attempt,
                granted.disks().stream()
                        .map(disk -> Disks.key(disk, report.disks()))
                        .toList());
        Permit permit = attempt.permit();
        // The installer may hold the old order after all, so a permit is never turned to other work.
        if (permit != null && !permit.work().equals(work)) return withdraw(t, attempt, report);
        if (permit == null || !permit.boot().equals(report.boot())) {
            t.r.attempt = attempt.permitting(new Permit(report.boot(), work, t.r.partial));
            // Another's data counts as our partial write only once the installer says that it has begun.
            if (!granted.foreign()) t.r.partial = work.disks().get(0);
            return Action.Simple.AGAIN;
        }
        Services services = t.in.services();
        if (services.git() != null) {
            t.show(Phase.PROVISIONING, Stage.INSTALL, services.git());
            return pause(t, Action.Simple.SYNC);
        }
        if (!t.mayAct()) return Action.Simple.SYNC;
        t.reply = attempt.purpose() == Purpose.ERASE
                ? new Reply.Erase(granted.disks())
                : new Reply.Write(
                        granted.disks().get(0),
                        new Stamp(attempt.host(), work.reinstall(), work.image(), attempt.id(), null));
        return null;
    }

    /** The installer waits for us, so its time does not run. */
    private static Action pause(Turn t, Action meanwhile) {
        t.deadline = Decision.Deadline.RESTARTS;
        return Turn.by(t.now.plus(t.policy.timeouts().install()), meanwhile);
    }

    private static Work work(Turn t, Host host, Attempt attempt, List<String> disks) {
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

    /** Ends the attempt. A report from the permitted boot proves that this boot has written nothing. */
    static Action withdraw(Turn t, Attempt attempt, Call.Report report) {
        Permit permit = attempt.permit();
        if (permit != null && permit.boot().equals(report.boot())) t.r.partial = permit.earlierPartial();
        t.r.attempt = attempt.permitting(null);
        Attempts.callOff(t);
        t.r.attempt = requireNonNull(t.r.attempt).permitting(permit);
        return t.restart();
    }

    private static Action learn(Turn t, Attempt attempt, @Nullable Disk stamped, Call.Report report) {
        Stamp stamp = stamped == null ? null : stamped.stamp();
        if (stamp != null && attempt.permit() != null && stamp.attempt().equals(attempt.id())) {
            Evidence.written(t, attempt, attempt.permit().work());
        } else {
            Evidence.installed(
                    t,
                    attempt,
                    stamped == null || stamp == null
                            ? Install.unstamped(t.in.newId(), t.r.reinstall)
                            : new Install(
                                    stamp.attempt(),
                                    stamp.host(),
                                    stamp.reinstall(),
                                    stamp.image(),
                                    Disks.key(stamped, report.disks()),
                                    null,
                                    null,
                                    false,
                                    null));
            t.r.attempt = attempt.permitting(null);
            t.r.failure = null;
        }
        return t.restart();
    }

    private static Action fail(Turn t, Host host, Attempt attempt, Finding why) {
        return Failures.ofAttempt(t, host, attempt, why, Milestone.WRITTEN);
    }
}
