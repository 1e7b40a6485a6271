package ingot.decide.attempt;

import ingot.decide.CallReply;
import ingot.decide.HostContext;
import ingot.decide.plan.Plan;
import ingot.decide.record.CallEvidence;
import ingot.decide.wipe.WipeRules;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Attempt;
import ingot.status.report.Call;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Erases the disks of a retired host. */
public record EraseJob() implements DiskJob {
    @Override
    public @Nullable Finding obstacle(HostContext context, Host host) {
        return null;
    }

    @Override
    public Attempt.Work work(HostContext context, Host host, List<String> disks, int reinstall) {
        return new Attempt.Work(disks, null, reinstall, "", "", "", null, null);
    }

    @Override
    public CallReply order(HostContext context, Attempt attempt, Attempt.Work work, WipeRules.Allowed allowed) {
        return new CallReply.Erase(allowed);
    }

    @Override
    public void recordOutcome(HostContext context, Attempt attempt, Attempt.Work work, Call call) {
        if (!(call instanceof Call.Erased erased)) return;
        context.draft.erased = erased.disks();
        boolean all = erased.disks().size() == work.disks().size();
        if (all && erased.disks().stream().allMatch(disk -> disk.error() == null))
            CallEvidence.erased(context, attempt, work);
    }

    @Override
    public Reason working() {
        return Reason.ERASING;
    }

    @Override
    public String describe(Attempt.Work work) {
        return "Erasing " + Text.names(work.disks()) + ".";
    }

    @Override
    public Reason failed() {
        return Reason.ERASE_FAILED;
    }

    @Override
    public Plan.Verb verb() {
        return Plan.Verb.ERASE;
    }
}
