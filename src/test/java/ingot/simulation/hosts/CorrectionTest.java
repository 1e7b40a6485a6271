package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.failure.Corrections;
import ingot.fleet.read.FleetReader;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Image;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import ingot.status.file.StatusFiles;
import ingot.status.host.HostDraft;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests when an edit ends an exclusion that ingot made. */
class CorrectionTest extends HostScene {
    private static final String FILE = DecisionFiles.exclusionPath("host-0");

    private void mistypeTheBmc() {
        world.servers.get(5).deadBmc = world.servers.get(6).deadBmc = true;
        declare(wish -> wish.bmcOf = 6);
        assertPhase(Phase.EXCLUDED);
        assertEquals(Reason.BMC_UNREACHABLE, status().reason());
    }

    private List<String> planned() {
        return person.plan().steps().stream().map(step -> step.action().name()).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {Forge.MAIN, "status"})
    void aHostWithAMistypedBmcAddressIsInstalledOnceThatIsCorrected(String statusBranch) {
        world.statusBranch = statusBranch;
        mistypeTheBmc();
        assertTrue(status().remedy().contains("by a change to bmc.address"), status().remedy());
        world.loseDataDirectory();
        world.settle();

        person.edit(0, wish -> wish.bmcOf = 0);
        assertEquals(List.of("INSTALL", "READMIT"), planned());
        world.settle();

        assertPhase(Phase.READY);
        assertNull(world.forge.branches.get(statusBranch).files.get(FILE));
    }

    @Test
    void aHostWithAMistypedBootMacIsInstalledOnceThatIsCorrected() {
        declare(wish -> wish.macOf = 6);
        assertPhase(Phase.EXCLUDED);

        declare(wish -> wish.macOf = 0);

        assertPhase(Phase.READY);
    }

    @Test
    void anUnrelatedEditReadmitsNothing() {
        mistypeTheBmc();
        String exclusion = status().excluded().id();

        person.change(terms -> terms.image = Image.good(1));
        declare(wish -> {
            wish.macOf = 4;
            wish.reinstall++;
            wish.takeover = true;
        });

        assertEquals(exclusion, status().excluded().id());
    }

    @Test
    void eachEditGivesOneRoundOfTries() {
        mistypeTheBmc();
        for (int wrong : List.of(5, 6, 5)) {
            String exclusion = status().excluded().id();
            declare(wish -> wish.bmcOf = wrong);
            assertNotEquals(exclusion, status().excluded().id());
        }
    }

    @Test
    void aPausedHostIsReadmittedOnlyWhenItGoesOn() {
        mistypeTheBmc();
        declare(wish -> {
            wish.bmcOf = 0;
            wish.state = "paused";
        });
        assertPhase(Phase.EXCLUDED);

        declare(wish -> wish.state = "active");

        assertPhase(Phase.READY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"replaces the file", "adds a file", "adds a comment"})
    void whatAPersonWroteStays(String how) {
        mistypeTheBmc();
        String own = DecisionFiles.exclusion("host-0", null, Reason.EXCLUDED_BY_HAND, "Fan", world.clock.now());
        switch (how) {
            case "replaces the file" -> person.write(FILE, own);
            case "adds a file" -> person.write("exclusions/rack.yaml", own);
            default -> person.write(FILE, Forge.text(world.forge.main().files.get(FILE)) + "# Keep this.\n");
        }

        declare(wish -> wish.bmcOf = 0);

        assertPhase(Phase.EXCLUDED);
        assertEquals(0, server.powerOns);
    }

    @Test
    void aRecordThatFailsItsSignatureCheckReadmitsNothing() {
        mistypeTheBmc();
        world.loseKey();
        world.loseDataDirectory();
        world.settle();

        declare(wish -> wish.bmcOf = 0);

        assertPhase(Phase.EXCLUDED);
    }

    @Test
    void anExclusionWithoutTheDigestsOfItsFieldsWaitsForAPerson() {
        mistypeTheBmc();
        HostDraft old = status().edit();
        old.excluded = old.excluded.withoutFields();

        person.edit(0, wish -> wish.bmcOf = 0);
        var desired = FleetReader.read(StatusFiles.sources(world.forge.main().files, world.forge.main().files));

        assertEquals(
                List.of("bmc.address"),
                Corrections.of(desired, "host-0", status()).fields());
        assertNull(Corrections.of(desired, "host-0", old.build()));
    }
}
