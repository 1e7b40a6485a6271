package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.fleet.Architecture;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Server.Kind;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.report.ImageContents;
import ingot.status.report.ImageContents.Signing;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** No system is lost for an image that is known not to boot. */
class UnfitImageTest extends HostScene {
    private static final ImageContents UNSIGNED =
            new ImageContents(null, 512, true, Map.of(Architecture.X86_64, Signing.NONE));

    static Stream<Arguments> images() {
        return Stream.of(
                arguments("is an ISO, and not a whole disk", new ImageContents("an ISO", null, null, null)),
                arguments(
                        "is for aarch64, and the host is x86_64",
                        new ImageContents(null, 512, false, Map.of(Architecture.AARCH64, Signing.SIGNED))),
                arguments("has no EFI loader", new ImageContents(null, 512, true, Map.of())),
                arguments("has an unsigned EFI loader, and Secure Boot is on", UNSIGNED),
                arguments(
                        "has a GRUB that is too old for Secure Boot",
                        new ImageContents(null, 512, true, Map.of(Architecture.X86_64, Signing.REVOKED))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("images")
    void aRunningHostIsNotStoppedForAnImageThat(String flaw, ImageContents contents) {
        server.secureBoot = true;
        declare(wish -> {});
        server.commands.clear();
        world.imageContents = contents;

        declare(wish -> wish.reinstall++);

        assertPhase(Phase.BLOCKED);
        assertEquals(Reason.IMAGE_WONT_BOOT, status().reason());
        assertTrue(status().message().contains(flaw), status().message());
        assertEquals(List.of(), server.commands);

        world.imageContents = ImageContents.UNKNOWN;
        world.settle();
        assertEquals(2, server.installs);
    }

    @Test
    void whatOnlyTheInstallerCanSeeStopsTheWrite() {
        server.secureBoot = server.terseBmc = true;
        world.imageContents = UNSIGNED;

        declare(wish -> {});

        assertEquals(Reason.IMAGE_WONT_BOOT, status().reason());
        assertDisks(Kind.BLANK, Kind.BLANK);
    }

    @Test
    void anUnsignedImageSuitsAMachineWithoutSecureBoot() {
        world.imageContents = UNSIGNED;
        declare(wish -> {});
        assertPhase(Phase.READY);
    }

    @Test
    void aSystemThatNeverCallsIsExplainedByWhatTheMachineNeeds() {
        server.set(Fault.INSTALL_NEVER_BOOTS, true);

        declare(wish -> {});

        assertEquals(Reason.INSTALLED_NEVER_BOOTED, status().reason());
        for (String need :
                List.of("bnx2x for the boot port", "smartpqi for the root disk", "firmware files of bnx2x", "COM1"))
            assertTrue(status().message().contains(need), status().message());
    }

    @Test
    void secureBootThatOnlyAnInstallerHasSeenKeepsAHostRunningUntilARetry() {
        server.secureBoot = server.terseBmc = true;
        declare(wish -> {});
        server.commands.clear();
        world.imageContents = UNSIGNED;

        declare(wish -> wish.reinstall++);

        assertEquals(Reason.IMAGE_WONT_BOOT, status().reason());
        assertEquals(List.of(), server.commands);

        server.secureBoot = false;
        person.retry(List.of("host-0"));
        world.settle();
        assertEquals(2, server.installs);
    }

    @Test
    void aRunningHostIsNotStoppedForAnotherSectorSizeUntilARetry() {
        declare(wish -> {});
        server.commands.clear();
        world.imageContents = new ImageContents(null, 4096, true, null);

        declare(wish -> wish.reinstall++);

        assertPhase(Phase.BLOCKED);
        assertTrue(
                status().message().contains("sectors of 4096 bytes, and the root disk has sectors of 512"), this::log);
        assertEquals(List.of(), server.commands);

        server.sectorSize = 4096;
        person.retry(List.of("host-0"));
        world.settle();
        assertEquals(2, server.installs);
    }
}
