package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.Bmc.PowerCommand;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Server;
import ingot.simulation.world.World;
import ingot.status.Phase;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A BMC keeps its boot override in force, and the firmware tries no other device. */
class OddOverrideTest extends HostScene {
    @BeforeEach
    void theOverrideStays() {
        server.keepsOverride = server.triesOneDevice = true;
    }

    @Test
    void theHostIsInstalledOnceAndBootsFromItsDisk() {
        declare(wish -> {});

        assertPhase(Phase.READY);
        assertEquals(1, server.installs);
        assertEquals(List.of(BootDevice.NETWORK, PowerCommand.ON, "end override"), server.commands);
    }

    @Test
    void aNewDaemonKnowsThatTheOverrideMustEnd() {
        push(1, wish -> wish.scheme = "redfish");
        await(() -> server.on);
        world.daemon().kill();
        world.startAnother();
        world.settle();

        assertPhase(Phase.READY);
        assertEquals(1, server.powerOns);
    }

    @Test
    void aBmcThatGoesSilentOnlyDelaysTheInstall() {
        server.triesOneDevice = false;
        push(1, wish -> {});
        await(() -> server.on);
        world.clock.run(4_000);
        server.deadBmc = true;
        world.clock.run(15 * World.MINUTE);
        assertEquals(1, server.installs);

        server.deadBmc = false;
        world.settle();

        assertPhase(Phase.READY);
        assertEquals(List.of(BootDevice.NETWORK, PowerCommand.ON, "end override"), server.commands);
    }

    @Test
    void aReinstallThatFailsAndIsRevertedLeavesTheOldSystemBootable() {
        declare(wish -> {});
        server.noLink = true;
        declare(wish -> wish.reinstall++);
        server.noLink = false;
        declare(wish -> wish.reinstall--);

        technician.switchOff(server);
        world.settle();

        assertNotNull(server.running, this::log);
        assertEquals(1, server.installs);
    }

    @Test
    void anOverrideThatIsLeftOverIsEndedAfterAPowerOffToo() {
        server.noLink = true;
        server.disks[0] = Server.Content.DATA;
        push(1, wish -> {});
        await(() -> server.on);
        world.clock.run(World.MINUTE / 2);
        declare(wish -> wish.state = "paused");

        declare(wish -> {
            wish.state = "active";
            wish.power = "off";
        });

        assertFalse(server.on, this::log);
        assertTrue(server.commands.contains("end override"), server.commands::toString);
    }

    @Test
    void aMachineThatNeverAsksIsExplainedByItsOverrideAndItsMacs() {
        server.noLink = true;
        declare(wish -> wish.macOf = 2);

        String message = status().message();
        assertTrue(message.contains("does not list that MAC, but only " + Server.mac(0)), message);
        assertTrue(message.contains("accepted the boot override but then showed another"), message);
    }

    @Test
    void aLenovoGetsNoOverrideForItsDisk() {
        server.maker = "Lenovo";
        server.byMedia = true;

        declare(wish -> {});

        assertPhase(Phase.READY);
        assertFalse(server.commands.contains(BootDevice.DISK));
    }

    @Test
    void anOverrideThatWasShownAsWrittenIsEndedToo() {
        server.hidesKeptOverride = true;

        declare(wish -> wish.scheme = "redfish");

        assertPhase(Phase.READY);
        assertEquals(List.of(BootDevice.NETWORK, PowerCommand.ON, "end override"), server.commands);
    }
}
