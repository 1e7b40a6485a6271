package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.world.Forge;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import ingot.status.host.Install;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** People's mistakes, each made on a fleet where every host says {@code takeover: true}. None may wipe anything. */
class MistakesTest {
    private static final int ADOPTED = 3;
    private static final int STRANGER = 4;

    private final World world = new World(1, 5);
    private final Person person = world.person;
    private Forge.Commit first;
    private Forge.Commit raised;

    /**
     * Three installed hosts, the first of them reinstalled once; an adopted one; and a stranger that boots from the
     * network.
     */
    @BeforeEach
    void bringUp() {
        for (int number : List.of(ADOPTED, STRANGER)) {
            Server server = world.servers.get(number);
            server.disks[0] = Server.Content.DATA;
            server.powerOn();
        }
        world.servers.forEach(server -> server.networkFirst = true);
        person.confirmAbove = 10;
        person.edit(wishes -> {
            IntStream.rangeClosed(0, ADOPTED).forEach(slot -> wishes.put(slot, takingOver("host-" + slot, slot)));
            wishes.get(ADOPTED).state = "adopted";
        });
        first = world.forge.main();
        world.startAnother();
        world.settle();
        person.edit(0, wish -> wish.reinstall = 1);
        raised = world.forge.main();
        world.settle();
        assertEquals(
                List.of(2, 1, 1, 0, 0),
                world.servers.stream().map(server -> server.installs).toList());
    }

    private static Wish takingOver(String name, int machine) {
        Wish wish = new Wish(name, machine);
        wish.takeover = true;
        return wish;
    }

    private void wipesNothing(Runnable mistake) {
        List<List<Server.Content>> before = disks();
        mistake.run();
        world.settle();
        assertEquals(before, disks());
    }

    private List<List<Server.Content>> disks() {
        return world.servers.stream().map(server -> List.of(server.disks)).toList();
    }

    private void assertAllReady() {
        person.wishes()
                .values()
                .forEach(wish ->
                        assertEquals(Phase.READY, world.status(wish.name).phase(), wish.name));
    }

    @Test
    void aRevertAndItsRevert() {
        wipesNothing(() -> person.revertTo(first));
        wipesNothing(() -> person.revertTo(raised));
        assertAllReady();
    }

    @Test
    void aForcePushToTheRaiseWithTheDataDirectoryLost() {
        wipesNothing(() -> {
            person.forcePush(raised);
            world.loseDataDirectory();
        });
        assertAllReady();
        assertEquals(1, world.status("host-0").reinstall());
    }

    @Test
    void aForcePushToBeforeAnyStatusWithTheDataDirectoryLost() {
        wipesNothing(() -> {
            person.forcePush(first);
            world.loseDataDirectory();
        });
        assertEquals(Reason.CONFIRMATION_NEEDED, world.status("host-1").reason());
        wipesNothing(person::confirm);
        assertAllReady();
    }

    @Test
    void anEmptiedRepository() {
        wipesNothing(person::emptyRepository);
        assertEquals(Reason.NOT_DECLARED, world.status("host-1").reason());
        assertTrue(world.servers.stream().allMatch(server -> server.on));
        wipesNothing(world::loseDataDirectory);
        wipesNothing(() -> person.revertTo(raised));
        assertAllReady();
    }

    @ParameterizedTest(name = "data directory lost: {0}")
    @ValueSource(booleans = {false, true})
    void aNewStatusBranch(boolean lost) {
        for (String branch : List.of("status", "another")) {
            wipesNothing(() -> {
                world.statusBranch = branch;
                restart(lost);
            });
            assertAllReady();
        }
    }

    private void restart(boolean lost) {
        if (lost) world.loseDataDirectory();
        else world.restart();
    }

    @ParameterizedTest(name = "data directory lost: {0}")
    @ValueSource(booleans = {false, true})
    void statusDeletedOrEditedByHand(boolean lost) {
        SortedMap<String, HostRecord> status = world.status();
        for (Runnable tampering : List.<Runnable>of(person::deleteStatus, person::forgeStatus)) {
            wipesNothing(() -> {
                tampering.run();
                assertNotEquals(status, world.status());
                restart(lost);
            });
            assertEquals(status, world.status());
        }
    }

    @ParameterizedTest(name = "data directory lost: {0}")
    @ValueSource(booleans = {false, true})
    void aLostKey(boolean lost) {
        person.edit(ADOPTED, wish -> wish.state = "active");
        world.settle();
        int changes = world.bmcChanges;
        wipesNothing(() -> {
            world.loseKey();
            restart(lost);
        });
        assertAllReady();
        assertEquals(changes, world.bmcChanges);
        assertEquals(
                Reason.RECORD_UNVERIFIED,
                world.status("host-1").condition(Condition.RECORD_VERIFIED).reason());
    }

    @Test
    void aRenamedHost() {
        Install install = world.status("host-0").install();
        wipesNothing(() -> person.edit(0, wish -> wish.name = "renamed"));
        assertEquals(install, world.status("renamed").install());
        assertFalse(world.status().containsKey("host-0"));
        assertAllReady();
    }

    @Test
    void twoMacsSwapped() {
        wipesNothing(() -> person.edit(wishes -> {
            wishes.get(1).macOf = 2;
            wishes.get(2).macOf = 1;
            wishes.get(1).reinstall = 1;
        }));
        assertEquals(Reason.RECORD_CONFLICT, world.status("host-1").reason());
        assertEquals(Reason.RECORD_CONFLICT, world.status("host-2").reason());
    }

    @Test
    void aMistypedMacThatBelongsToAnotherMachine() {
        wipesNothing(() -> person.edit(1, wish -> wish.macOf = STRANGER));
        assertEquals(Reason.HARDWARE_CHANGED, world.status("host-1").reason());
        wipesNothing(() -> {
            person.edit(1, wish -> wish.reinstall = 1);
            world.settle();
            assertTrue(person.confirm());
            world.clock.runUntil(() -> world.status("host-1").reason() == Reason.NETWORK_BOOTING, 5 * World.MINUTE);
            world.servers.get(STRANGER).reboot();
        });
        assertEquals(Reason.IDENTITY_MISMATCH, world.status("host-1").reason());
        assertEquals(Server.Content.DATA, world.servers.get(STRANGER).running);
    }

    @Test
    void aHostPointedAtARunningStrangerAndThenRaised() {
        wipesNothing(() -> person.edit(1, wish -> {
            wish.bmcOf = wish.macOf = STRANGER;
            wish.takeover = false;
            wish.reinstall = 1;
        }));
        assertEquals(Reason.HOST_IN_USE, world.status("host-1").reason());
        assertEquals(List.of(), world.servers.get(STRANGER).commands);
    }

    @Test
    void aMistypedBmcThatGivesNoSerial() {
        world.servers.get(STRANGER).terseBmc = true;
        wipesNothing(() -> person.edit(1, wish -> wish.power = "off"));
        HostRecord before = world.status("host-1");
        wipesNothing(() -> person.edit(1, wish -> wish.bmcOf = STRANGER));
        assertEquals(Reason.HARDWARE_CHANGED, world.status("host-1").reason());
        assertEquals(List.of(), world.servers.get(STRANGER).commands);
        wipesNothing(() -> person.edit(1, wish -> wish.bmcOf = 1));
        assertEquals(before.machine(), world.status("host-1").machine());
        assertAllReady();
    }

    @Test
    void anAdoptionThatNamesARemovedHostsMacByMistake() {
        wipesNothing(() -> person.edit(wishes -> {
            wishes.remove(ADOPTED);
            wishes.get(2).state = "adopted";
            wishes.get(2).macOf = ADOPTED;
        }));
        wipesNothing(() -> person.edit(wishes -> {
            wishes.get(2).macOf = 2;
            wishes.put(ADOPTED, takingOver("host-" + ADOPTED, ADOPTED));
        }));
        assertAllReady();
    }

    @Test
    void aRenameWithANewCardIsAConflictThatAdoptingEnds() {
        wipesNothing(() -> person.edit(1, wish -> {
            wish.name = "renamed";
            wish.macOf = STRANGER;
        }));
        assertEquals(Reason.RECORD_CONFLICT, world.status("renamed").reason());
        wipesNothing(() -> person.edit(1, wish -> wish.state = "adopted"));
        wipesNothing(() -> person.edit(1, wish -> wish.state = "active"));
        wipesNothing(() -> person.edit(1, wish -> wish.name = "again"));
        assertAllReady();
    }

    @Test
    void anAdoptedHostsBmcSwappedWithANewOnes() {
        wipesNothing(() -> person.edit(wishes -> {
            wishes.get(ADOPTED).bmcOf = STRANGER;
            wishes.put(STRANGER, takingOver("new", STRANGER));
            wishes.get(STRANGER).bmcOf = ADOPTED;
        }));
        assertEquals(Reason.RECORD_CONFLICT, world.status("new").reason());
        assertEquals(List.of(), world.servers.get(ADOPTED).commands);
    }

    @Test
    void adoptedRemoved() {
        wipesNothing(() -> person.edit(ADOPTED, wish -> wish.reinstall = 4));
        wipesNothing(() -> person.edit(ADOPTED, wish -> wish.state = "active"));
        wipesNothing(world::loseDataDirectory);
        assertAllReady();
    }

    @ParameterizedTest
    @EnumSource(names = {"CHANGING_POWER", "NETWORK_BOOTING", "INSTALLING"})
    void aRaiseThatIsRevertedBeforeTheWrite(Reason moment) {
        wipesNothing(() -> {
            person.edit(1, wish -> wish.reinstall = 1);
            assertTrue(world.clock.runUntil(() -> world.latest.get("host-1").reason() == moment, 5 * World.MINUTE));
            person.revertTo(raised);
        });
        assertAllReady();
        assertNotNull(world.servers.get(1).running, "It runs its old install again.");
    }

    @Test
    void anOldConfirmationLeftInTheRepository() {
        person.edit(1, wish -> wish.state = "retired");
        world.settle();
        assertTrue(person.confirm());
        Forge.Commit confirmed = world.forge.main();
        world.settle();
        assertEquals(Server.Content.BLANK, world.servers.get(1).disks[0]);
        person.edit(1, wish -> {
            wish.state = "active";
            wish.reinstall = 1;
        });
        world.settle();
        assertAllReady();

        wipesNothing(() -> person.edit(1, wish -> wish.state = "retired"));
        assertEquals(Reason.CONFIRMATION_NEEDED, world.status("host-1").reason());
        wipesNothing(() -> {
            person.forcePush(confirmed);
            world.loseDataDirectory();
        });
        assertEquals(Reason.CONFIRMATION_NEEDED, world.status("host-1").reason());
    }

    @Test
    void aConfirmationOfSomethingThatWasCalledOff() {
        wipesNothing(() -> {
            person.edit(1, wish -> wish.state = "retired");
            person.confirm();
            assertTrue(world.clock.runUntil(
                    () -> world.latest.get("host-1").reason() == Reason.NETWORK_BOOTING, 5 * World.MINUTE));
            person.edit(1, wish -> wish.state = "active");
        });
        assertAllReady();
        wipesNothing(() -> person.edit(1, wish -> wish.state = "retired"));
        assertEquals(Reason.CONFIRMATION_NEEDED, world.status("host-1").reason());
    }
}
