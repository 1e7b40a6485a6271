package ingot.cli.decision;

import ingot.cli.repo.DocumentEdit;
import ingot.cli.repo.HostChoice;
import ingot.cli.repo.LocalFleet;
import ingot.decide.plan.Plan.Step;
import ingot.fleet.Host;
import ingot.status.host.HostRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** {@code ingot reboot} commits a higher {@code reboot} number for each host. */
@Command(name = "reboot", description = "Commit a raise of hosts' reboot numbers, which restarts each gracefully.")
public final class RebootCommand extends HostEditCommand {
    public RebootCommand() {
        super("reboot");
    }

    @Override
    String subject() {
        return "Reboot";
    }

    @Override
    String valueOf(Host host) {
        return String.valueOf(host.reboot());
    }

    @Override
    @Nullable
    String obstacle(LocalFleet fleet, Host host) {
        String handsOff = handsOff(fleet, host);
        if (handsOff != null) return handsOff;
        if (host.state() == Host.State.RESCUE && fleet.recordOf(host.name()).runsRescue())
            return "the host runs the rescue system, and ingot rescue --end restarts it";
        return host.power() == Host.PowerWish.OFF ? "the host has power: off" : null;
    }

    @Override
    boolean covers(Host host) {
        return host.state() != Host.State.RESCUE;
    }

    @Override
    @Nullable
    String pending(LocalFleet fleet, Host host) {
        HostRecord record = fleet.records().get(host.name());
        return record == null ? null : unspent(host.reboot(), record.reboot());
    }

    @Override
    Edited edit(LocalFleet fleet, Host host, DocumentEdit document) {
        HostRecord record = fleet.recordOf(host.name());
        return raise(document, host.reboot(), Math.max(record.reboot(), record.rebooting()));
    }

    @Override
    void review(LocalFleet fleet, HostChoice.Chosen edited, List<Step> steps) {
        HostLists.print(
                out(),
                "A host with no status yet has spent its present number, so these restart only if the daemon has seen"
                        + " them before this commit",
                edited.hosts().stream()
                        .filter(host -> !fleet.records().containsKey(host))
                        .toList());
    }
}
