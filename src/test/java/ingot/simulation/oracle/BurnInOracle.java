package ingot.simulation.oracle;

import ingot.boot.Order;
import ingot.simulation.world.Server;
import ingot.simulation.world.World;
import java.util.HashSet;
import java.util.Set;

/** Judges the burn-ins: that none is skipped before a first install, and that a rack has no more than one at a time. */
public final class BurnInOracle {
    private final World world;
    private final Set<Server> passed = new HashSet<>();

    public int judged;

    public BurnInOracle(World world) {
        this.world = world;
    }

    public void beginning(Server server) {
        judged++;
        // After an outage, an installer may be under load that has yet to hear that its burn-in is called off.
        if (!world.oracle.progressIsKept) return;
        world.clock.check(
                world.servers.stream()
                        .noneMatch(other -> other != server && other.burning && other.number % 2 == server.number % 2),
                () -> server + " is the second burn-in of its rack");
    }

    public void passed(Server server) {
        passed.add(server);
    }

    public void writing(Server server, Order.Write order) {
        boolean first = order.host().reinstall() == 0 && server.installs == 0;
        world.clock.check(
                Breach.BURN_IN_SKIPPED,
                !first || order.host().needs().burnIn() == null || passed.contains(server),
                () -> server + " is installed");
    }
}
