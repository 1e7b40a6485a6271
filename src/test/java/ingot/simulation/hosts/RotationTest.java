package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.PasswordRotation;
import java.util.List;
import org.junit.jupiter.api.Test;

/** BMCs that change their password one by one. */
class RotationTest {
    private static final List<Reason> PREVIOUS = List.of(Reason.BMC_HAS_PREVIOUS_PASSWORD);

    private final World world = new World(3, 2);
    private final Server first = world.servers.get(0);
    private final Server second = world.servers.get(1);

    private void start() {
        world.person.onFailure = "retry";
        world.person.edit(wishes -> List.of(0, 1).forEach(slot -> wishes.put(slot, new Wish("host-" + slot, slot))));
        world.startAnother();
    }

    private void secret(String password, String previous) {
        world.password = password;
        world.previousPassword = previous;
    }

    private void assertReady(Server server, int refusals, List<Reason> conditions) {
        var record = world.status("host-" + server.number);
        assertEquals(
                List.of(Phase.READY, refusals, conditions),
                List.of(
                        record.phase(),
                        server.refusedLogins,
                        record.conditions().stream().map(Condition::reason).toList()));
    }

    @Test
    void eachBmcCostsOneRefusalAtEachEndOfARotationHoweverOftenTheDaemonRestarts() {
        start();
        world.settle();
        secret("new", World.PASSWORD);
        world.settle();
        world.restart();
        world.settle();
        world.loseDataDirectory();
        world.settle();
        assertReady(first, 1, PREVIOUS);

        first.password = "new";
        world.settle();
        assertReady(first, 2, List.of());
        assertEquals(
                PasswordRotation.Step.ON_CURRENT,
                world.status("host-0").rotation().step());
        assertReady(second, 1, PREVIOUS);

        // Before the daemon has noticed, as with a session that outlives its password.
        second.password = "new";
        secret("new", "");
        world.restart();
        world.settle();
        assertReady(first, 2, List.of());
        assertReady(second, 1, List.of());
    }

    @Test
    void aHostIsInstalledWithThePreviousPasswordAndNeverFails() {
        secret("new", World.PASSWORD);
        start();
        world.settle();
        assertReady(first, 1, PREVIOUS);
        assertEquals(1, first.installs);
        assertTrue(world.log.stream().noneMatch(line -> line.contains("BmcAuthRefused")), world.log::toString);
    }

    @Test
    void whenBothAreRefusedEachIsOfferedOnceInFifteenMinutes() {
        secret("wrong", "also wrong");
        start();
        world.clock.run(World.MINUTE);
        world.restart();
        world.clock.run(World.MINUTE);
        world.loseDataDirectory();
        var diagnosis = world.daemon().engine.withBmc("host-0", Bmc::diagnose).toCompletableFuture();
        world.clock.run(14 * World.MINUTE);
        assertTrue(diagnosis.isCompletedExceptionally());
        assertEquals(2, first.refusedLogins);
        assertEquals(Reason.BMC_AUTH_REFUSED, world.status("host-0").reason());
        world.clock.run(2 * World.MINUTE);
        assertEquals(4, first.refusedLogins);

        first.password = "also wrong";
        world.clock.run(30 * World.MINUTE);
        assertReady(first, 5, PREVIOUS);
    }

    @Test
    void aReadyHostThatRefusesBothMakesNoFurtherCommits() {
        secret("new", World.PASSWORD);
        start();
        world.settle();
        first.password = "a third";
        world.settle();
        assertReady(first, 3, List.of(Reason.BMC_AUTH_REFUSED));
        Forge.Commit tip = world.forge.main();
        world.clock.run(15 * World.MINUTE);
        assertEquals(5, first.refusedLogins);
        assertEquals(tip, world.forge.main());
    }

    @Test
    void addingThePreviousPasswordLateDoesNotOfferTheRefusedOneAgain() {
        start();
        world.settle();
        secret("new", "");
        world.settle();
        assertReady(first, 1, List.of(Reason.BMC_AUTH_REFUSED));
        secret("new", World.PASSWORD);
        world.settle();
        assertReady(first, 1, PREVIOUS);
    }

    @Test
    void aBmcThatFallsSilentAfterTheRefusalIsNotOfferedItAgain() {
        secret("new", World.PASSWORD);
        start();
        assertTrue(world.clock.runUntil(() -> first.refusedLogins == 1, World.MINUTE));
        first.deadBmc = true;
        world.clock.run(World.MINUTE);
        world.restart();
        first.deadBmc = false;
        world.settle();
        assertReady(first, 1, PREVIOUS);
    }

    @Test
    void aPersonsRequestGoesOnToTheOtherPassword() {
        secret("new", World.PASSWORD);
        start();
        world.settle();
        first.password = "new";
        var diagnosis = world.daemon().engine.withBmc("host-0", Bmc::diagnose).toCompletableFuture();
        world.settle();
        assertTrue(diagnosis.isDone() && !diagnosis.isCompletedExceptionally());
        assertReady(first, 2, List.of());
    }
}
