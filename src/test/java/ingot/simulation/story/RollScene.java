package ingot.simulation.story;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.world.Image;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.status.Condition;
import ingot.status.Reason;
import java.util.List;
import java.util.stream.IntStream;

/** The base of tests that tell a fixed story of a change to running hosts. */
public abstract class RollScene extends ClusterScene {
    public RollScene() {
        super(24);
        person.terms.rolling = true;
        world.rollOracle.watch();
    }

    public void running(int controlPlane, int workers) {
        start(controlPlane, workers);
        settlesReady("Ready");
    }

    public void runningAlone(int hosts) {
        person.edit(wishes ->
                IntStream.range(0, hosts).forEach(slot -> wishes.put(slot, new Wish("host-" + slot, slot))));
        world.startAnother();
        world.settle();
    }

    public void assertQuietThroughARestart() {
        world.settle();
        int commits = world.forge.commits;
        world.restart();
        world.settle();
        assertEquals(
                commits,
                world.forge.commits,
                () -> String.join("\n", world.log.subList(world.log.size() - 10, world.log.size())));
    }

    public void push(Image image) {
        person.change(terms -> terms.image = image);
    }

    public Server server(int number) {
        return world.servers.get(number);
    }

    public List<Server> hosts() {
        return person.wishes().values().stream().map(world::serverOf).toList();
    }

    /** Asserts how often each host has been installed. */
    public void assertInstalls(Integer... times) {
        assertEquals(
                List.of(times),
                hosts().stream().map(server -> server.installs).toList(),
                () -> String.join("\n", world.log));
    }

    public void assertWaits(Server server, Reason reason, String words) {
        Condition condition = status(server).condition(Condition.UP_TO_DATE);
        assertNotNull(condition, () -> status(server).toString());
        assertEquals(reason, condition.reason(), condition.message());
        assertTrue(condition.message().contains(words), condition.message());
    }

    public void assertPlanned(Server server, Plan.Verb verb, String words) {
        Plan plan = person.plan();
        assertTrue(
                plan.steps().stream()
                        .anyMatch(step -> step.host().equals(world.wishFor(server).name)
                                && step.action() == verb
                                && step.why().contains(words)),
                plan::toString);
    }

    public boolean cordoned(Server server) {
        return cluster().nodes().containsKey(server.node)
                && cluster().nodes().get(server.node).cordoned();
    }
}
