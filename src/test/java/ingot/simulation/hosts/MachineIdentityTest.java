package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc.PowerCommand;
import ingot.decide.plan.Plan;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Bays;
import ingot.simulation.world.Server;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A mistyped address or MAC harms no other machine. */
class MachineIdentityTest extends HostScene {
    private final Server stranger = world.servers.get(6);

    enum Known {
        ON_RECORD,
        ADOPTED,
        BY_SYSTEM_SERIAL,
        BY_BOOT_MAC
    }

    @ParameterizedTest
    @EnumSource
    void aMistypedBmcAddressStopsNoStranger(Known known) {
        inUse(server);
        inUse(stranger);
        if (known == Known.ON_RECORD) declare(wish -> wish.profile = false);
        if (known == Known.ADOPTED) declare(wish -> wish.state = "adopted");
        declare(wish -> {
            wish.bmcOf = stranger.number;
            if (known == Known.BY_SYSTEM_SERIAL) wish.serialOf = 0;
            if (known == Known.BY_BOOT_MAC) wish.takeover = true;
            else wish.power = "off";
        });
        assertEquals(List.of(), stranger.commands);
        assertPhase(Phase.BLOCKED);
    }

    @Test
    void aMachineWhoseBmcOmitsTheBootMacIsStoppedOnceThatIsConfirmed() {
        inUse(server);
        declare(wish -> {
            wish.macOf = stranger.number;
            wish.profile = false;
            wish.power = "off";
        });
        assertTrue(server.on);
        confirm(server.serial());
        assertFalse(server.on);
    }

    @Test
    void aSerialThatAChassisSharesDoesNotVouchForTheSiblingNode() {
        server.chassis = stranger.chassis = "CHASSIS-1";
        stranger.networkFirst = true;
        stranger.bays.state[1] = Bays.State.GONE;
        inUse(stranger);
        push(1, wish -> {
            wish.macOf = stranger.number;
            wish.takeover = true;
        });
        await(() -> server.on);
        stranger.reboot();
        world.settle();
        assertSame(Content.DATA, stranger.disks[0]);
        assertNotEquals(Phase.READY, status().phase());
    }

    @Test
    void aProfileDoesNotRebootAHostThatIngotOnceSwitchedOn() {
        server.disks[0] = Content.DATA;
        declare(wish -> wish.profile = false);
        server.commands.clear();
        declare(wish -> wish.profile = true);
        assertEquals(List.of(), server.commands);
        assertEquals(Reason.HOST_IN_USE, status().reason());
    }

    @Test
    void aHigherNumberDoesNotStartTheStrangerBehindAMistypedAddress() {
        declare(wish -> {});
        declare(wish -> {
            wish.bmcOf = stranger.number;
            wish.reinstall = 1;
        });
        assertEquals(List.of(), stranger.commands);
        assertEquals(Reason.HARDWARE_CHANGED, status().reason());
    }

    @Test
    void aPlanIsNotSureOfAReinstallThatSystemSerialWillTurnAway() {
        declare(wish -> {});
        push(1, wish -> {
            wish.serialOf = stranger.number;
            wish.reinstall = 1;
        });
        assertEquals(Plan.Certainty.MAY, person.plan().steps().get(0).certainty());
    }

    @Test
    void aSystemSerialThatAChassisSharesDoesNotVouchForTheSiblingsBmc() {
        Server sibling = world.servers.get(6);
        server.chassis = sibling.chassis = "CHASSIS-1";
        declare(wish -> {
            wish.profile = false;
            wish.serialOf = 0;
        });
        declare(wish -> wish.bmcOf = sibling.number);
        assertEquals(List.of(), sibling.commands);
        assertPhase(Phase.BLOCKED);
    }

    @Test
    void aRunningMachineCanBeAcceptedAndIsThenLeftRunning() {
        Server other = world.servers.get(1);
        server.terseBmc = other.terseBmc = true;
        inUse(server);
        inUse(other);
        declare(wish -> wish.bmcOf = 1);
        declare(wish -> wish.bmcOf = 0);
        assertEquals(Reason.HARDWARE_CHANGED, status().reason());
        confirm(server.uuid());
        assertEquals(Reason.HOST_IN_USE, status().reason());
        assertEquals(List.of(), server.commands);
    }

    @Test
    void aChassisSerialDoesNotVouchForASiblingOfANodeWhoseBmcShowedNone() {
        Server sibling = world.servers.get(1);
        server.chassis = sibling.chassis = "CHASSIS-1";
        server.terseBmc = true;
        declare(wish -> {
            wish.state = "adopted";
            wish.serialOf = 0;
        });
        declare(wish -> wish.bmcOf = 1);
        assertEquals(List.of(), sibling.commands);
    }

    @Test
    void aSystemSerialThatAChassisSharesWritesNoSibling() {
        server.chassis = world.servers.get(1).chassis = "CHASSIS-1";
        declare(2, wish -> {
            wish.serialOf = wish.macOf;
            wish.bmcOf = 1 - wish.macOf;
        });
        assertEquals(Reason.IDENTITY_MISMATCH, status().reason());
        assertDisks(Server.Kind.BLANK, Server.Kind.BLANK);
    }

    @Test
    void confirmingTheStopOfAMachineWithoutTheBootMacWritesNoSibling() {
        Server sibling = world.servers.get(1);
        server.chassis = sibling.chassis = "CHASSIS-1";
        sibling.networkFirst = true;
        inUse(server);
        declare(wish -> {
            wish.serialOf = 0;
            wish.macOf = sibling.number;
            wish.takeover = true;
        });
        assertTrue(person.confirm("host-0"));
        await(() -> status().reason() == Reason.NETWORK_BOOTING);
        sibling.powerOn();
        world.settle();

        assertEquals(0, sibling.installs);
        assertEquals(Reason.IDENTITY_MISMATCH, status().reason());
    }

    @Test
    void aMachineWithAnotherHostsBootPortIsNotForcedOffAtOnce() {
        server.noLink = world.servers.get(1).noLink = true;
        push(2, wish -> wish.macOf = 1 - wish.bmcOf);
        await(() -> server.commands.contains(PowerCommand.SHUTDOWN) || server.commands.contains(PowerCommand.OFF));
        assertFalse(server.commands.contains(PowerCommand.OFF), server.commands::toString);
    }

    @Test
    void adoptingAHostDoesNotAcceptAMachineThatOnlyItsBmcAddressNames() {
        Server stranger = world.servers.get(4);
        declare(wish -> {});
        declare(wish -> wish.bmcOf = stranger.number);

        declare(wish -> wish.state = "adopted");

        assertEquals(List.of(), stranger.commands);
        confirm("bmc4");
        assertPhase(Phase.READY);
    }

    @Test
    void aMachineStaysKnownWhenTheKeyIsLostWhileItsBmcIsSilent() {
        Server stranger = world.servers.get(4);
        declare(wish -> wish.profile = false);
        server.deadBmc = true;
        world.loseKey();
        world.clock.run(2 * World.MINUTE);

        declare(wish -> wish.bmcOf = stranger.number);

        assertEquals(List.of(), stranger.commands);
    }

    @Test
    void anErasedHostIsNotInConflictWithTheRecordThatItsAdoptionTookIn() {
        inUse(server);
        declare(wish -> {
            wish.name = "mistyped";
            wish.macOf = 5;
            wish.state = "adopted";
        });
        declare(wish -> {
            wish.name = "host-0";
            wish.macOf = 0;
        });
        declare(wish -> wish.state = "retired");
        for (int round = 0; round < 2 && person.confirm(); round++) world.settle();
        world.restart();
        world.settle();
        assertPhase(Phase.RETIRED);
    }

    @Test
    void anAdoptedHostIsAtHomeAgainOnceItsMistypedBmcIsMendedAndTheAdoptionEnds() {
        inUse(server);
        declare(wish -> wish.state = "adopted");
        declare(wish -> wish.bmcOf = 5);
        assertEquals(Reason.HARDWARE_CHANGED, status().reason());
        declare(wish -> {
            wish.bmcOf = 0;
            wish.state = "active";
        });
        assertPhase(Phase.READY);

        declare(wish -> wish.bmcOf = 5);

        assertEquals(Reason.HARDWARE_CHANGED, status().reason());
        assertEquals(List.of(), world.servers.get(5).commands);
    }

    @Test
    void mendingAMistypedMacDoesNotVouchForAMistypedBmcAddress() {
        inUse(server);
        declare(wish -> wish.state = "adopted");
        declare(wish -> wish.macOf = 5);

        declare(wish -> {
            wish.macOf = 0;
            wish.bmcOf = stranger.number;
        });

        assertEquals(List.of(), stranger.commands);
        assertEquals(Reason.HARDWARE_CHANGED, status().reason());
    }

    @Test
    void aMacThatWasMistypedDoesNotVouchForItsOwner() {
        inUse(server);
        declare(wish -> wish.state = "adopted");
        declare(wish -> wish.macOf = 5);
        declare(wish -> {
            wish.macOf = 0;
            wish.bmcOf = 5;
        });

        assertEquals(List.of(), world.servers.get(5).commands);
    }

    @Test
    void mendingAMistypedMacDoesNotMoveAnInstallToAStranger() {
        inUse(server);
        declare(wish -> wish.state = "adopted");
        declare(wish -> wish.macOf = 5);
        declare(wish -> wish.state = "active");
        declare(wish -> {
            wish.macOf = 0;
            wish.bmcOf = stranger.number;
            wish.reinstall = 1;
        });

        assertEquals(List.of(), stranger.commands);
    }

    @Test
    void aSystemSerialVouchesForTheMachineThatAHostMovesTo() {
        declare(wish -> {});
        push(1, wish -> {
            wish.bmcOf = wish.diskOf = 4;
            wish.serialOf = 4;
            wish.macOf = 5;
            wish.reinstall = 1;
        });
        world.clock.run(2 * World.MINUTE);
        assertTrue(world.servers.get(4).on);
    }

    @Test
    void aSerialThatTheFormerMachineLacksVouchesForTheNewOne() {
        world.servers.get(4).chassis = "CHASSIS-1";
        declare(wish -> wish.profile = false);
        declare(wish -> {
            wish.bmcOf = 4;
            wish.serialOf = 4;
        });
        assertTrue(world.servers.get(4).on);
    }

    @Test
    void aTakeoverStaysSpentWhenItsRecordHasStrayedToAnotherHost() {
        inUse(server);
        declare(2, wish -> {
            wish.takeover = wish.bmcOf == 0;
            wish.profile = false;
            wish.hint = Wish.Hint.SERIAL;
            wish.state = wish.takeover ? "adopted" : "active";
        });
        declare(2, wish -> {
            wish.broken = wish.bmcOf == 1;
            wish.bmcOf = wish.macOf = 1 - wish.bmcOf;
        });

        declare(2, wish -> {
            wish.broken = false;
            wish.bmcOf = wish.macOf = 1 - wish.bmcOf;
            wish.state = "active";
            wish.profile = true;
        });

        assertSame(Content.DATA, server.disks[0]);
        assertEquals(List.of(), server.commands);
    }
}
