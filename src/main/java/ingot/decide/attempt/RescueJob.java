package ingot.decide.attempt;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.decide.Action;
import ingot.decide.CallReply;
import ingot.decide.HostContext;
import ingot.decide.failure.RetryRules;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.host.Rescue;
import ingot.status.host.Stage;
import ingot.status.host.Target;
import ingot.status.report.Call;
import ingot.status.report.InstallerAbility;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the installer into the rescue system. This is no {@link DiskJob}, so its token opens no order to write. */
record RescueJob() implements AttemptJob {
    static final Finding UNABLE = new Finding(Reason.BOOT_FILES_OUTDATED, "The boot files have no rescue system.");

    @Override
    public boolean stillWanted(Host host, HostRecord record, Attempt attempt) {
        return RescueRules.isDue(host, record)
                && record.cleared() != null
                && Objects.equals(attempt.media(), MediaBoot.declared(host));
    }

    @Override
    public @Nullable Finding obstacle(HostContext context, Host host) {
        return context.situation.daemon().bootSetup().abilities().contains(InstallerAbility.RESCUE) ? null : UNABLE;
    }

    @Override
    public Action atInstaller(HostContext context, Host host, Attempt attempt, @Nullable Call call) {
        String source =
                call == null ? "" : requireNonNull(context.situation.call()).source();
        boolean ordered = context.draft.marks.contains(Mark.IN_MEMORY);
        boolean bound = ordered && source.equals(context.draft.caller);
        if (bound && call instanceof Call.Rescuing up) {
            boolean proxied = context.policy.bootProxies().contains(source);
            context.draft.rescue =
                    new Rescue(proxied ? requireNonNullElse(host.address(), host.name()) : source, up.fingerprint());
            context.draft.attempt = attempt.at(Attempt.Step.ENDED);
            context.draft.failure = null;
            return context.restart();
        }
        if (bound && call instanceof Call.Failed failed) {
            context.draft.marks.remove(Mark.IN_MEMORY);
            return RetryRules.failAttempt(context, host, attempt, toolsFailed(failed), Milestone.WRITTEN);
        }
        Action answer = call instanceof Call.Report report && (bound || !ordered)
                ? answer(context, host, attempt, report, source)
                : null;
        return answer != null
                ? answer
                : AttemptSteps.awaitEvidence(
                        context, host, attempt, context.policy.timeouts().install(), Milestone.WRITTEN);
    }

    /** Says why the programs for a rescue or a burn-in did not start, which is no fault of the machine. */
    static Finding toolsFailed(Call.Failed failed) {
        return new Finding(
                failed.cause() == Call.Cause.DOWNLOAD ? Reason.IMAGE_DOWNLOAD_FAILED : Reason.BOOT_FILES_OUTDATED,
                "The installer says: " + failed.detail());
    }

    private static @Nullable Action answer(
            HostContext context, Host host, Attempt attempt, Call.Report report, String source) {
        // A login on another machine would have the person mend, or destroy, the wrong disks.
        Finding refusal = MachineIdentity.mismatch(host, context.draft.hardware, report);
        if (refusal == null && !report.machine().abilities().contains(InstallerAbility.RESCUE)) refusal = UNABLE;
        if (refusal != null) return RetryRules.failAttempt(context, host, attempt, refusal, Milestone.WRITTEN);
        Target sibling = BmcIdentity.possibleSibling(host, context.draft.build(), report);
        if (sibling != null) {
            var why = new Finding(Reason.IDENTITY_MISMATCH, sibling.describe());
            return RetryRules.failAttempt(context, host, attempt, why, Milestone.WRITTEN, List.of(sibling));
        }
        if (context.draft.marks.add(Mark.IN_MEMORY)) {
            context.draft.caller = source;
            // A person works on the machine from here on, so it may not be forced off as an idle installer may.
            context.draft.marks.remove(Mark.POWERED_BY_INGOT);
            if (host.bootMac() == null)
                context.draft.bootPort = report.machine().bootPort();
            return Action.Simple.AGAIN;
        }
        // The next daemon must know that the machine does not run from its disk.
        if (!context.mayAct()) return AttemptSteps.awaitGit(context);
        context.reply = new CallReply.Rescue(
                requireNonNull(context.situation.desired().profileOf(host)).sshKeys());
        return null;
    }

    @Override
    public void show(HostContext context, Attempt attempt) {
        if (attempt.step() != Attempt.Step.INSTALL) InstallerNetboot.show(context, attempt);
        else
            context.show(
                    Phase.PROVISIONING,
                    Stage.NETWORK_BOOT,
                    Reason.NETWORK_BOOTING,
                    "The installer has called in, and is starting the rescue system.");
    }
}
