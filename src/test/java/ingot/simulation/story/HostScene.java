package ingot.simulation.story;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Server.Kind;
import ingot.simulation.world.Technician;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.host.HostRecord;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The base of tests that tell a fixed story of hosts outside a cluster. The daemon starts before the hosts are
 * declared, so the rules for a daemon's first revision do not apply to them.
 */
public abstract class HostScene {
    public final World world = new World(3, 7);
    public final Person person = world.person;
    public final Technician technician = world.technician;
    /** The machine of host-0. */
    public final Server server = world.servers.get(0);

    /** Declares or changes this many hosts in one push. */
    public void push(int hosts, Consumer<Wish> each) {
        if (world.daemon() == null) {
            person.edit(wishes -> {});
            world.startAnother();
            world.clock.run(World.MINUTE);
        }
        person.edit(wishes -> IntStream.range(0, hosts)
                .forEach(slot -> each.accept(wishes.computeIfAbsent(slot, key -> new Wish("host-" + key, key)))));
    }

    public void declare(int hosts, Consumer<Wish> each) {
        push(hosts, each);
        world.settle();
    }

    /** Declares or changes host-0, and lets the fleet come to rest. */
    public void declare(Consumer<Wish> change) {
        declare(1, change);
    }

    public void await(BooleanSupplier condition) {
        assertTrue(world.clock.runUntil(condition, 60 * World.MINUTE), this::log);
    }

    public void untilMinute(int minute) {
        world.clock.run(minute * World.MINUTE - world.clock.millis());
    }

    /** Makes the machine run someone else's system. */
    public void inUse(Server machine) {
        machine.disks[0] = Content.DATA;
        machine.powerOn();
        await(() -> machine.running != null);
    }

    /** Confirms the held step of host-0, which must show all these words. */
    public void confirm(String... words) {
        Plan plan = person.planNow();
        Plan.Step held = plan.steps().stream()
                .filter(step -> step.held() && step.host().equals("host-0"))
                .findFirst()
                .orElseThrow(() -> new AssertionError("nothing is held: " + plan + "\n" + log()));
        for (String word : words) assertTrue((held.disk() + " " + held.why()).contains(word), held + " lacks " + word);
        assertTrue(person.confirm("host-0"), "The held step has a digest of its own.");
        world.settle();
    }

    public HostRecord status() {
        return world.status("host-0");
    }

    public void assertPhase(Phase phase) {
        assertEquals(phase, status().phase(), this::log);
    }

    public void assertDisks(Kind first, Kind second) {
        assertEquals(
                List.of(first, second),
                Arrays.stream(server.disks).map(Content::kind).toList(),
                this::log);
    }

    public long running() {
        return world.servers.stream().filter(machine -> machine.on).count();
    }

    public String log() {
        return String.join("\n", world.log);
    }
}
