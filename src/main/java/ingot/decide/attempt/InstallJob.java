package ingot.decide.attempt;

import static java.util.Objects.requireNonNull;

import ingot.decide.CallReply;
import ingot.decide.HostContext;
import ingot.decide.cluster.MembershipRules;
import ingot.decide.drift.InputDigests;
import ingot.decide.drift.InstallDrift;
import ingot.decide.plan.Plan;
import ingot.decide.record.CallEvidence;
import ingot.decide.wipe.WipeRules;
import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Attempt;
import ingot.status.host.Stamp;
import ingot.status.report.Call;
import ingot.status.report.ImageState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the profile's image to the root disk, and makes any older install on another disk unbootable. */
record InstallJob() implements DiskJob {
    @Override
    public @Nullable Finding obstacle(HostContext context, Host host) {
        return AttemptStart.missingInput(context, host);
    }

    @Override
    public Attempt.Work work(HostContext context, Host host, List<String> disks, int reinstall) {
        String image =
                ((ImageState.Verified) requireNonNull(context.situation.daemon().image())).digest();
        Profile profile = requireNonNull(context.situation.desired().profileOf(host));
        return new Attempt.Work(
                disks,
                host.rootDisk().mirror() ? disks.get(1) : null,
                reinstall,
                image,
                InputDigests.ofInstall(host, profile),
                InputDigests.ofHints(host.rootDisk()),
                MembershipRules.fresh(host),
                InstallDrift.inputsOf(
                        host,
                        profile,
                        context.draft.install,
                        context.situation.constraints().profileHistory()));
    }

    @Override
    public CallReply order(HostContext context, Attempt attempt, Attempt.Work work, WipeRules.Allowed allowed) {
        String fleet = context.situation.daemon().fleet();
        return new CallReply.Write(
                allowed, new Stamp(attempt.host(), work.reinstall(), work.image(), attempt.id(), fleet, work.hints()));
    }

    @Override
    public void recordOutcome(HostContext context, Attempt attempt, Attempt.Work work, Call call) {
        if (call instanceof Call.Written || call instanceof Call.Booted) CallEvidence.written(context, attempt, work);
        if (call instanceof Call.Written done && !done.bootable().isEmpty())
            context.condition(
                    Condition.SOLE_INSTALL,
                    new Finding(
                            Reason.OLD_INSTALL_LEFT,
                            "The installer could not make the old install on %s unbootable, so the machine may start that one."
                                    .formatted(Text.names(done.bootable()))));
    }

    @Override
    public Reason working() {
        return Reason.INSTALLING;
    }

    @Override
    public String describe(Attempt.Work work) {
        String root = work.disks().get(0);
        return "Writing the image to "
                + (work.mirror() == null ? root : "a mirror of " + root + " and " + work.mirror()) + ".";
    }

    @Override
    public Reason failed() {
        return Reason.WRITE_FAILED;
    }

    @Override
    public Plan.Verb verb() {
        return Plan.Verb.WIPE;
    }
}
