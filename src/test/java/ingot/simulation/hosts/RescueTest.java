package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.HostScene;
import ingot.simulation.world.Server.Content;
import ingot.status.Phase;
import ingot.status.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code state: rescue} boots a system in memory, and taking it away boots the disk again. */
class RescueTest extends HostScene {
    RescueTest() {
        person.terms.sshKeys = 1;
    }

    private void rescued() {
        declare(wish -> {});
        declare(wish -> wish.state = "rescue");
        assertTrue(server.inRescue(), this::log);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theStatusSaysHowToLogInAndTheDiskBootsAfterwards(boolean byMedia) {
        server.byMedia = byMedia;
        rescued();
        assertEquals(Reason.RESCUING, status().reason());
        assertTrue(status().message().matches(".*ssh root@192.0.2.10 .*SHA256:.*"), status().message());

        declare(wish -> wish.state = "active");

        assertPhase(Phase.READY);
        assertTrue(server.up);
        assertEquals(1, server.installs);
    }

    @Test
    void aReinstallThatIsRaisedMeanwhileWaitsForTheEndOfTheRescue() {
        rescued();

        declare(wish -> wish.reinstall = 1);
        assertEquals(1, server.installs);
        assertTrue(server.inRescue());

        declare(wish -> wish.state = "active");
        assertEquals(2, server.installs);
    }

    @Test
    void whoeverWorksThereIsNotInterruptedByALostKeyOrLostRecords() {
        rescued();
        int life = server.life();

        world.loseKey();
        world.loseDataDirectory();
        world.settle();
        assertEquals(life, server.life(), this::log);

        world.statusBranch = "empty";
        person.deleteStatus();
        world.loseDataDirectory();
        world.settle();
        assertEquals(life, server.life(), this::log);
    }

    @Test
    void aRunningMachineOfWhichIngotKnowsNothingIsRescuedOnlyOnceThatIsConfirmed() {
        inUse(server);

        declare(wish -> wish.state = "rescue");
        assertEquals(Content.DATA, server.running);

        confirm("of which ingot has no record");
        assertTrue(server.inRescue(), this::log);
    }

    @Test
    void aMachineThatIsSwitchedOffStaysOffUntilRebootIsRaised() {
        rescued();

        technician.switchOff(server);
        world.settle();
        assertEquals(Reason.RESCUE_ENDED, status().reason());
        assertFalse(server.on);

        declare(wish -> wish.reboot = 1);
        assertTrue(server.inRescue(), this::log);
    }

    @Test
    void aHostWhoseDiskWasBootedByHandNeedsNoRestartToEndTheRescue() {
        rescued();
        server.reboot();
        world.settle();
        int life = server.life();

        declare(wish -> wish.state = "active");

        assertPhase(Phase.READY);
        assertEquals(life, server.life());
    }

    @Test
    void oldBootFilesBlockTheHostBeforeItIsStopped() {
        world.oldInstaller = true;
        declare(wish -> {});

        declare(wish -> wish.state = "rescue");

        assertEquals(Reason.BOOT_FILES_OUTDATED, status().reason());
        assertEquals(1, server.powerOns);
    }

    @Test
    void theFleetsRebootDoesNotEndARescue() {
        rescued();
        int life = server.life();

        person.change(terms -> terms.reboot = 1);
        world.settle();

        assertEquals(life, server.life(), this::log);
    }

    @Test
    void aForeignSystemThatWasBootedFromTheRescueSystemIsNotTakenOver() {
        server.disks[0] = Content.DATA;
        declare(wish -> wish.state = "rescue");
        server.reboot();
        world.settle();
        int life = server.life();

        declare(wish -> wish.state = "active");

        assertEquals(Reason.HOST_IN_USE, status().reason());
        assertEquals(life, server.life());
    }
}
