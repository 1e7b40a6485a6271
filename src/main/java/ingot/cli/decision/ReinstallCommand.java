package ingot.cli.decision;

import ingot.cli.CommandError;
import ingot.cli.repo.DocumentEdit;
import ingot.cli.repo.HostChoice;
import ingot.cli.repo.LocalFleet;
import ingot.decide.plan.Plan.Step;
import ingot.fleet.Host;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** {@code ingot reinstall} commits a higher {@code reinstall} number for each host. */
@Command(
        name = "reinstall",
        description = "Commit a raise of hosts' reinstall numbers, which WIPES their root disks and installs again.")
public final class ReinstallCommand extends HostEditCommand {
    public ReinstallCommand() {
        super("reinstall");
    }

    @Override
    String subject() {
        return "Reinstall";
    }

    @Override
    String valueOf(Host host) {
        return String.valueOf(host.reinstall());
    }

    /** A raise that does nothing today would wipe the host on the day that someone removes the obstacle. */
    @Override
    @Nullable
    String obstacle(LocalFleet fleet, Host host) {
        String handsOff = handsOff(fleet, host);
        if (handsOff != null) return handsOff;
        if (host.state() == Host.State.ADOPTED) return "the host has state: adopted, so ingot never writes its disks";
        if (host.state() == Host.State.RESCUE)
            return "the host is in rescue. To end that, run: ingot rescue --end " + host.name();
        if (host.profile() == null) return "the host has no profile to install";
        return host.power() == Host.PowerWish.OFF ? "the host has power: off" : null;
    }

    @Override
    @Nullable
    String pending(LocalFleet fleet, Host host) {
        return unspent(host.reinstall(), fleet.recordOf(host.name()).reinstall());
    }

    @Override
    Edited edit(LocalFleet fleet, Host host, DocumentEdit document) {
        return raise(document, host.reinstall(), fleet.recordOf(host.name()).reinstall());
    }

    /**
     * {@code --all} names nothing, so it is no consent to a wipe. In a fleet with no more than {@code confirmAbove}
     * hosts, nothing else would stand between that flag, typed in the wrong folder, and the loss of every disk.
     */
    @Override
    void review(LocalFleet fleet, HostChoice.Chosen edited, List<Step> steps) {
        if (!choice.all()) return;
        Set<String> held = steps.stream().filter(Step::held).map(Step::host).collect(Collectors.toSet());
        List<String> unguarded = edited.hosts().stream()
                .filter(host -> !held.contains(host) && !edited.named().contains(host))
                .toList();
        if (unguarded.isEmpty()) return;
        HostLists.print(out(), "These would be wiped without a confirmation", unguarded);
        throw CommandError.problem("Nothing was changed, because --all alone wipes no host."
                + " If you mean it, name those hosts or their racks in place of --all.");
    }
}
