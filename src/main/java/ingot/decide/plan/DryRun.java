package ingot.decide.plan;

import ingot.decide.Action;
import ingot.decide.DaemonState;
import ingot.decide.FleetConstraints;
import ingot.decide.HostDecider;
import ingot.decide.HostDecision;
import ingot.decide.HostSituation;
import ingot.decide.Observed;
import ingot.decide.bmc.BmcView;
import ingot.decide.disruption.MaintenanceWindows;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Power;
import ingot.status.host.HostRecord;
import ingot.status.report.BiosReading;
import ingot.status.report.BootSetup;
import ingot.status.report.ImageState;
import ingot.status.report.InstallerAbility;
import ingot.status.report.Inventory;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * Runs {@link HostDecider} for one host, assuming that its BMC answers, its image and secrets are good, Git is reachable and a
 * maintenance window is open.
 */
final class DryRun {
    private static final int ROUNDS = 30;

    private final DesiredState desired;
    private final DaemonState daemon;
    private final Instant now;
    private final Instant wallClock;

    DryRun(DesiredState desired, long epoch, Instant now) {
        this.desired = desired;
        var boot = new BootSetup(Set.of(InstallerAbility.values()), null, Set.of(BootSetup.Extra.values()));
        this.daemon = new DaemonState(
                epoch,
                "",
                null,
                true,
                null,
                null,
                DaemonState.Dhcp.OFF,
                boot,
                new ImageState.Verified(""),
                null,
                file -> new ImageState.Verified(""));
        this.now = now;
        this.wallClock = MaintenanceWindows.closed(desired.policy(), now) == null
                ? now
                : MaintenanceWindows.next(desired.policy(), now);
    }

    /**
     * Returns the first decision that waits for something or does something. A {@code power} of {@code UNKNOWN} means
     * that the BMC has yet to answer.
     */
    HostDecision run(String name, HostRecord start, Power power, FleetConstraints constraints) {
        BmcView bmc = BmcView.begin(
                start.failure() == null ? "" : start.failure().inputs().secret(), null, now);
        if (power != Power.UNKNOWN) bmc = bmc.read(power, now).read(new Inventory(start.hardware(), false), now);
        Host host = desired.hosts().get(name);
        if (host != null)
            bmc = bmc.read(host, Action.Request.READ_BIOS, new BiosReading(List.of(), null, false, null), now);
        Observed observed = new Observed(bmc, now, Observed.BootEvidence.NONE, true, true, null);
        HostRecord record = start;
        for (int round = 0; round < ROUNDS; round++) {
            HostDecision decision = HostDecider.next(new HostSituation(
                    name, desired, record, observed, daemon, constraints, null, now, wallClock, "planned"));
            if (decision.action() != Action.Simple.AGAIN) return decision;
            record = decision.record();
        }
        throw new IllegalStateException("no decision is final for " + record);
    }
}
