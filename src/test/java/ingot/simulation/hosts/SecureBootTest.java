package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.HostScene;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord.Mark;
import ingot.status.report.BootSetup.Extra;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A host gets the loader that its firmware can start, with no setting. */
class SecureBootTest extends HostScene {
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "Redfish says that it is on, redfish, true, false, false, 1, true",
        "Redfish says that it is off, redfish, false, false, true, 1, false",
        "Redfish does not say that it is on, redfish, true, true, false, 2, true",
        "IPMI can't say that it is on, ipmi, true, true, false, 1, true",
        "GRUB fails on a machine behind IPMI, ipmi, false, true, true, 2, false"
    })
    void aNewHostIsInstalled(
            String situation, String scheme, boolean on, boolean terse, boolean grubFails, int starts, boolean signed) {
        server.secureBoot = on;
        server.terseBmc = terse;
        server.failsWithGrub = grubFails;

        declare(wish -> wish.scheme = scheme);

        assertPhase(Phase.READY);
        assertEquals(starts, server.powerOns);
        assertEquals(signed, status().has(Mark.SIGNED_LOADER));
    }

    @Test
    void aWrongGuessUsesUpNoTry() {
        server.failsWithGrub = true;
        push(1, wish -> {});
        await(() ->
                world.latest.containsKey("host-0") && world.latest.get("host-0").failure() != null);

        assertEquals(0, world.latest.get("host-0").failure().tries());
        assertTrue(world.latest.get("host-0").message().contains("is now iPXE"), this::log);
    }

    @Test
    void aHostThatBootedFromOlderFilesKeepsItsLoader() {
        world.bootExtras = Set.of();
        server.failsWithGrub = true;
        declare(wish -> {});
        world.bootExtras = Set.of(Extra.values());

        declare(wish -> wish.reinstall++);

        assertEquals(2, server.installs);
        assertFalse(log().contains("Failed"), this::log);
    }

    @Test
    void olderFilesBlockAHostWithSecureBootUntilTheyAreRebuilt() {
        world.bootExtras = Set.of();
        server.secureBoot = true;
        declare(wish -> {});
        assertEquals(Reason.SECURE_BOOT_ON, status().reason());
        assertEquals(0, server.powerOns);

        world.bootExtras = Set.of(Extra.values());
        world.clock.run(5 * World.MINUTE);

        assertPhase(Phase.READY);
    }

    @Test
    void aKernelThatGrubCannotStartIsTriedWithIpxe() {
        server.hangsAfterGrub = true;
        declare(wish -> {});
        assertPhase(Phase.READY);
        assertFalse(status().has(Mark.SIGNED_LOADER));
    }
}
