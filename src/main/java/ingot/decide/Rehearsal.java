package ingot.decide;

import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Ability;
import ingot.status.BiosReading;
import ingot.status.BootSetup;
import ingot.status.HostRecord;
import ingot.status.ImageState;
import ingot.status.Inventory;
import ingot.status.Power;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Runs {@link Decide} for one host on assumptions: its BMC answers, its image is good, Git is up, and a window is open. */
final class Rehearsal {
    private static final int ROUNDS = 30;

    private final DesiredState desired;
    private final Services services;
    private final Instant now;
    private final Instant wallClock;

    Rehearsal(DesiredState desired, long epoch, Instant now) {
        this.desired = desired;
        var boot = new BootSetup(Set.of(Ability.values()), null);
        this.services =
                new Services(epoch, "", null, true, null, null, Services.Dhcp.OFF, boot, new ImageState.Verified(""));
        this.now = now;
        this.wallClock =
                Budgets.closedWindow(desired.policy(), now) == null ? now : Budgets.nextWindow(desired.policy(), now);
    }

    /** The first decision that waits for something or does something. With {@code UNKNOWN}, the BMC has yet to answer. */
    Decision run(String name, HostRecord start, Power power, Standing standing) {
        BmcView bmc = BmcView.begin(
                start.failure() == null ? "" : start.failure().inputs().secret(), null, now);
        if (power != Power.UNKNOWN) bmc = bmc.read(power, now).read(new Inventory(start.hardware(), false), now);
        Host host = desired.hosts().get(name);
        if (host != null)
            bmc = bmc.read(host, Action.Request.READ_BIOS, new BiosReading(List.of(), null, false, null), now);
        Observed observed = new Observed(bmc, now, Observed.BootEvidence.NONE, true, true, null);
        HostRecord record = start;
        for (int round = 0; round < ROUNDS; round++) {
            Decision decision = Decide.next(new Situation(
                    name, desired, record, observed, services, standing, null, now, wallClock, "planned"));
            if (decision.action() != Action.Simple.AGAIN) return decision;
            record = decision.record();
        }
        throw new IllegalStateException("no decision is final for " + record);
    }
}
