package ingot.decide.attempt;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.Stage;
import ingot.status.report.Call;
import org.jspecify.annotations.Nullable;

/**
 * Boots an install that is already written, and follows it until it has called in and joined its cluster. This job
 * touches no disk.
 */
record FirstBootJob() implements AttemptJob {
    @Override
    public boolean stillWanted(Host host, HostRecord record, Attempt attempt) {
        return WipeReason.of(host, record) == null
                && (WipeReason.awaitsBoot(host, record) || WipeReason.awaitsJoin(host, record));
    }

    @Override
    public @Nullable Finding obstacle(HostContext context, Host host) {
        return null;
    }

    @Override
    public Action atInstaller(HostContext context, Host host, Attempt attempt, @Nullable Call call) {
        throw new IllegalStateException("a first boot starts no installer");
    }

    @Override
    public void show(HostContext context, Attempt attempt) {
        context.show(
                Phase.PROVISIONING,
                Stage.FIRST_BOOT,
                Reason.FIRST_BOOTING,
                "The disk is written. Waiting for the installed system to call in.");
    }
}
