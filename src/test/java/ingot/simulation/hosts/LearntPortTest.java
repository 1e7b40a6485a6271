package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.BootHost;
import ingot.fleet.Mac;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Bays;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Server.Kind;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A Host without a {@code bootMac} is installed through the port that its BMC lists, or that gives its BMC's UUID. */
class LearntPortTest extends HostScene {
    private BootHost bootHostOf(int machine) {
        return world.daemon().engine.bootHosts().byMac(new Mac(Server.mac(machine)));
    }

    @ParameterizedTest(name = "only a UUID: {0}, virtual media: {1}")
    @CsvSource({"false,false", "true,false", "false,true", "true,true"})
    void thePortIsFoundAndRecorded(boolean terse, boolean media) {
        server.terseBmc = terse;
        server.byMedia = media;
        declare(wish -> wish.withoutMac = true);

        assertPhase(Phase.READY);
        assertEquals(Server.mac(0), status().bootPort());
        assertNull(status().machine().bootMac());
        assertEquals("192.0.2.10", bootHostOf(0).address());

        declare(wish -> wish.reinstall++);
        assertPhase(Phase.READY);
        assertEquals(2, server.installs);
    }

    @Test
    void aBmcThatShowsNeitherMacsNorAUuidMakesTheStatusAskForTheMac() {
        server.terseBmc = server.hidesUuid = true;
        declare(wish -> wish.withoutMac = true);

        assertEquals(Reason.ADDRESS_MISSING, status().reason());
        assertEquals("The host has no bootMac, and its BMC shows neither MACs nor a UUID.", status().message());
        assertEquals(List.of(), server.commands);

        declare(wish -> wish.withoutMac = false);
        assertPhase(Phase.READY);
    }

    @Test
    void oldBootFilesBlockTheHostBeforeItIsStarted() {
        world.oldInstaller = true;
        declare(wish -> wish.withoutMac = true);

        assertEquals(Reason.BOOT_FILES_OUTDATED, status().reason());
        assertEquals(List.of(), server.commands);
    }

    @Test
    void anotherMachineThatBootsMeanwhileGetsSilence() {
        server.terseBmc = server.noLink = true;
        Server other = world.servers.get(1);
        other.networkFirst = true;
        push(1, wish -> wish.withoutMac = true);
        await(() -> server.on);
        technician.switchOn(other);
        world.clock.run(World.MINUTE);

        assertNull(bootHostOf(1));
        assertEquals(0, other.installs + other.inspections);
    }

    @ParameterizedTest(name = "running: {0}")
    @ValueSource(booleans = {true, false})
    void aTakeoverOfAMachineThatOnlyItsBmcNamesNeedsAConfirmation(boolean running) {
        server.bays.state[1] = Bays.State.GONE;
        server.disks[0] = Content.DATA;
        if (running) inUse(server);
        declare(wish -> wish.withoutMac = wish.takeover = true);

        assertEquals(Reason.CONFIRMATION_NEEDED, status().reason());
        assertEquals(List.of(), server.commands);
        assertTrue(person.planNow().steps().get(0).foreignData());

        confirm("serial SYS-0", "model One");
        assertPhase(Phase.READY);
        assertDisks(Kind.INSTALL, Kind.BLANK);
    }

    @Test
    void aSystemSerialNamesTheMachineForATakeover() {
        server.bays.state[1] = Bays.State.GONE;
        inUse(server);
        declare(wish -> {
            wish.withoutMac = wish.takeover = true;
            wish.serialOf = 0;
        });
        assertPhase(Phase.READY);
    }

    @Test
    void aRevertAfterRetiringDoesNotBringBackASpentTakeover() {
        declare(wish -> {
            wish.withoutMac = wish.takeover = true;
            wish.serialOf = 0;
            wish.hint = Wish.Hint.SERIAL;
        });
        Forge.Commit installed = world.forge.main();
        declare(wish -> wish.state = "retired");
        confirm("SN-0-0");
        person.edit(wishes -> wishes.remove(0));
        world.settle();
        inUse(server);

        person.revertTo(installed);
        world.settle();

        assertEquals(Reason.CONFIRMATION_NEEDED, status().reason());
        assertDisks(Kind.DATA, Kind.BLANK);
    }

    @Test
    void aBmcThatListsAnotherHostsPortIsNotSwitched() {
        declare(2, wish -> {
            wish.withoutMac = wish.bmcOf == 0;
            wish.macOf = 0;
            wish.profile = wish.withoutMac;
        });

        assertEquals("The host has no bootMac, and its BMC lists the bootMac of host-1.", status().message());
        assertEquals(List.of(), server.commands);
    }

    @Test
    void declaringTheLearntPortOrDroppingTheDeclaredOneChangesNothing() {
        person.terms.rolling = true;
        declare(wish -> wish.withoutMac = true);
        declare(wish -> wish.withoutMac = false);
        declare(wish -> wish.withoutMac = true);

        assertPhase(Phase.READY);
        assertEquals(List.of(), status().conditions());
        assertEquals(1, server.powerOns);
        assertEquals("192.0.2.10", bootHostOf(0).address());
    }

    @Test
    void aMachineWithTheSameUuidAndAnotherSerialIsNotWritten() {
        Server twin = world.servers.get(1);
        server.chassis = "OWN";
        server.noLink = twin.networkFirst = true;
        twin.uuidOf = server.number;
        push(1, wish -> wish.withoutMac = true);
        await(() -> server.on);
        technician.switchOn(twin);
        world.clock.run(5 * World.MINUTE);

        assertEquals(0, twin.installs);
        assertEquals(Reason.IDENTITY_MISMATCH, status().reason());
    }

    @Test
    void aMistypedBootMacDoesNotTakeALearntPortAway() {
        declare(wish -> wish.withoutMac = true);
        var second = new Wish("host-1", 1);
        second.macOf = 0;
        person.edit(wishes -> wishes.put(1, second));
        world.settle();

        assertEquals("192.0.2.10", bootHostOf(0).address());
        assertEquals(List.of(), world.servers.get(1).commands);
    }

    @Test
    void aHostWithAnotherPortDoesNotInheritTheRecordWhenTwoBmcAddressesAreSwapped() {
        declare(2, wish -> wish.profile = wish.withoutMac = wish.bmcOf == 0);
        person.edit(wishes -> wishes.values().forEach(wish -> wish.bmcOf = 1 - wish.bmcOf));
        world.settle();

        assertEquals(Reason.RECORD_CONFLICT, world.status("host-1").reason());
    }

    @Test
    void swappedBmcAddressesAreNoRenameWhileOneHostKeepsItsPort() {
        declare(2, wish -> {
            wish.profile = false;
            wish.withoutMac = wish.bmcOf == 0;
            wish.power = wish.withoutMac ? "off" : "on";
        });
        person.edit(wishes -> wishes.values().forEach(wish -> wish.bmcOf = 1 - wish.bmcOf));
        world.settle();

        assertEquals(Phase.BLOCKED, world.status("host-1").phase());
        assertEquals(List.of(), server.commands);
    }

    @Test
    void aMistypedMacOnAFrozenHostsRecordKeepsNoMachineFromBooting() {
        var mistyped = new Wish("host-1", 1);
        mistyped.macOf = 0;
        mistyped.profile = false;
        person.edit(wishes -> wishes.put(1, mistyped));
        world.startAnother();
        world.settle();

        var own = new Wish("host-0", 0);
        own.withoutMac = true;
        person.edit(wishes -> {
            wishes.get(1).macOf = 1;
            wishes.get(1).broken = true;
            wishes.put(0, own);
        });
        world.settle();

        assertPhase(Phase.READY);
    }

    @Test
    void aPortOnTheRecordOfAnInstallBlocksAHostThatReachesItsMachineByAnotherAddress() {
        declare(wish -> {});
        var other = new Wish("other", 0);
        other.withoutMac = true;
        person.edit(wishes -> wishes.remove(0));
        world.settle();
        technician.switchOff(server);

        server.byMedia = true;
        person.edit(wishes -> wishes.put(0, other));
        world.settle();

        assertEquals(Reason.RECORD_CONFLICT, world.status("other").reason());
        assertEquals(1, server.installs);
    }

    @Test
    void thePortOfAnotherMachineDoesNotMoveTheInstallThere() {
        server.terseBmc = true;
        declare(wish -> {
            wish.withoutMac = true;
            wish.hint = Wish.Hint.SERIAL;
        });
        declare(wish -> {
            wish.bmcOf = 4;
            wish.reinstall = 1;
        });
        confirm("SYS-4");
        assertEquals(Reason.NO_DISK_MATCHES, status().reason());
        assertEquals("ipmi://bmc0.test:623", status().machine().bmc());

        declare(wish -> wish.bmcOf = 0);

        assertPhase(Phase.READY);
        assertEquals(2, server.installs);
    }
}
