package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.simulation.story.ClusterScene;
import ingot.simulation.world.Server;
import ingot.simulation.world.World;
import ingot.status.report.Call;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Someone on the boot network who knows a host's MAC gets neither its order nor its secrets. The intruder checks each
 * answer.
 */
class SecondCallerTest extends ClusterScene {
    private final Server server = world.servers.get(0);

    @ParameterizedTest(name = "knows the serials: {0}")
    @ValueSource(booleans = {false, true})
    void aCallerThatIsAheadOfTheMachineGetsNothingAndHoldsNothingUp(boolean wellInformed) {
        start(1, 0);
        world.intruder.stalk(server, wellInformed, 5 * World.MINUTE);
        await(() -> world.intruder.answered > 0);
        settlesReady("Ready");
        assertEquals(List.of(1, 1), List.of(server.powerOns, server.installs));
    }

    @Test
    void theFirstBootTokenWorksOnlyFromTheHostsAddress() {
        start(1, 0);
        await(() -> server.agent() != null);
        for (int call = 0; call < 20; call++) {
            world.intruder.useToken(server, new Call.Booted());
            server.agent()
                    .report(world.clock.now())
                    .thenAccept(report -> world.intruder.useToken(server, new Call.Node(report)));
            world.clock.run(2_000);
        }
        settlesReady("Ready");
        assertEquals(40, world.intruder.answered);
    }
}
