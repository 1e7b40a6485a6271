package ingot.decide.attempt;

import ingot.decide.Action;
import ingot.decide.CallReply;
import ingot.decide.HostContext;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.plan.Plan;
import ingot.decide.wipe.WipeReason;
import ingot.decide.wipe.WipeRules;
import ingot.fleet.Host;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.Stage;
import ingot.status.report.Call;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job that destroys the contents of disks. {@link WritePermit} gives its order, and only if {@link WipeRules} allows
 * it.
 */
public sealed interface DiskJob extends AttemptJob permits InstallJob, EraseJob {
    /** Returns the work that a permit for these disks must cover. */
    Attempt.Work work(HostContext context, Host host, List<String> disks, int reinstall);

    /** Returns the installer's order, which is given once the permit is pushed. */
    CallReply order(HostContext context, Attempt attempt, Attempt.Work work, WipeRules.Allowed allowed);

    /** Records the installer's report of its finished work. Any other call changes nothing. */
    void recordOutcome(HostContext context, Attempt attempt, Attempt.Work work, Call call);

    /** Returns the reason to show while the installer is at work. */
    Reason working();

    /** Returns a sentence that says what the installer is doing. */
    String describe(Attempt.Work work);

    /** Returns the reason to show when the order fails at a disk. */
    Reason failed();

    /** Returns the verb for this job in a plan. */
    Plan.Verb verb();

    @Override
    default boolean stillWanted(Host host, HostRecord record, Attempt attempt) {
        if (!Objects.equals(attempt.media(), MediaBoot.declared(host))) return false;
        WipeReason wipeReason = WipeReason.of(host, record);
        if (wipeReason == null || record.cleared() == null || wipeReason.purpose() != attempt.purpose()) return false;
        // Consent to stop a machine that someone else started may have been taken back.
        return wipeReason != WipeReason.FIRST_INSTALL
                || !attempt.wasRunning()
                || ClearanceCheck.mayTakeOver(host, record);
    }

    @Override
    default Action atInstaller(HostContext context, Host host, Attempt attempt, @Nullable Call call) {
        return WritePermit.advance(context, host, attempt, this, call);
    }

    @Override
    default void show(HostContext context, Attempt attempt) {
        if (attempt.step() != Attempt.Step.INSTALL) {
            InstallerNetboot.show(context, attempt);
            return;
        }
        Attempt.Permit permit = attempt.permit();
        context.show(
                Phase.PROVISIONING,
                Stage.INSTALL,
                working(),
                permit == null ? "The installer has called in." : describe(permit.work()));
    }
}
