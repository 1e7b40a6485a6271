package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Bays;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Server.Kind;
import ingot.simulation.world.Wish;
import ingot.simulator.Fault;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Consent, the stamp, the plan and retiring all cover both disks of a mirror. */
class MirrorTest extends HostScene {
    private static final List<String> BOTH = List.of("serial SN-0-0", "serial SN-0-1");

    private void declareMirror() {
        declare(wish -> {
            wish.mirror = true;
            wish.hint = Wish.Hint.NONE;
        });
    }

    private void assertMirrored(int installs) {
        assertPhase(Phase.READY);
        assertDisks(Kind.INSTALL, Kind.INSTALL);
        assertEquals(BOTH, status().install().disks().stream().sorted().toList());
        assertEquals(installs, server.installs);
    }

    @Test
    void aReinstallNamesBothDisksAndNeedsNoConfirmation() {
        declareMirror();
        assertMirrored(1);

        push(1, wish -> wish.reinstall++);
        Plan.Step step = person.plan().steps().get(0);
        assertEquals(List.of(Plan.Certainty.WILL, String.join(", ", BOTH)), List.of(step.certainty(), step.disk()));
        world.settle();

        assertMirrored(2);
    }

    @Test
    void dataOnTheSecondDiskHoldsTheWriteOfBoth() {
        server.disks[1] = Content.FILES;
        declare(wish -> wish.mirror = wish.takeover = true);

        assertEquals(Reason.DISK_NOT_EMPTY, status().reason());
        assertDisks(Kind.BLANK, Kind.FILES);
        confirm("SN-0-1", "xfs");
        assertMirrored(1);
    }

    @Test
    void takeoverCoversTwoDisksThatAreNamedByTheirSerials() {
        server.disks[0] = server.disks[1] = Content.FILES;
        declare(wish -> {
            wish.mirror = wish.takeover = true;
            wish.hint = Wish.Hint.SERIAL;
        });
        assertMirrored(1);
    }

    @Test
    void oneDiskIsNoMirror() {
        server.bays.state[1] = Bays.State.GONE;
        declareMirror();

        assertEquals(Reason.NO_DISK_MATCHES, status().reason());
        assertTrue(status().message().startsWith("A mirror needs two disks"), status().message());
        assertDisks(Kind.BLANK, Kind.BLANK);
    }

    @Test
    void aFailedWriteIsTriedAgainWithoutAConfirmation() {
        server.set(Fault.WRITE_ERROR, true);
        push(1, wish -> wish.mirror = true);
        await(() ->
                world.latest.containsKey("host-0") && world.latest.get("host-0").failure() != null);
        assertDisks(Kind.PARTIAL, Kind.PARTIAL);

        server.set(Fault.WRITE_ERROR, false);
        world.settle();
        assertMirrored(1);
    }

    @Test
    void anImageThatIgnoresTheArrayIsNeverReady() {
        server.ignoresArray = true;
        declareMirror();
        assertPhase(Phase.BLOCKED);
        assertEquals(Reason.ROOT_NOT_MIRRORED, status().reason());

        // The disks differ by now, so neither a retry nor a boot with the array helps.
        server.ignoresArray = false;
        server.reboot();
        person.retry(List.of("host-0"));
        world.settle();
        assertEquals(Reason.ROOT_NOT_MIRRORED, status().reason());

        declare(wish -> wish.reinstall++);
        assertMirrored(2);
    }

    @Test
    void aHostIsNotReadyUntilItHasBootedWithBothDisks() {
        push(1, wish -> wish.mirror = true);
        await(() -> server.installs == 1);
        Content install = server.disks[1];
        server.breakDisk(1);
        world.settle();
        assertPhase(Phase.BLOCKED);
        assertEquals(Reason.MIRROR_DEGRADED, status().reason());

        server.bays.state[1] = Bays.State.SEEN;
        server.disks[1] = install;
        server.reboot();
        world.settle();
        assertMirrored(1);
    }

    @Test
    void aReadyHostThatBootsWithoutItsArrayIsBlocked() {
        declareMirror();
        server.ignoresArray = true;
        server.reboot();
        world.settle();

        assertPhase(Phase.BLOCKED);
        assertEquals(Reason.ROOT_NOT_MIRRORED, status().reason());
    }

    @Test
    void aDeadDiskIsAConditionAndItsReplacementIsTakenAtTheNextInstall() {
        declareMirror();
        server.breakDisk(0);
        world.settle();
        assertPhase(Phase.READY);
        assertEquals(
                Reason.MIRROR_DEGRADED,
                status().condition(Condition.MIRROR_WHOLE).reason());

        server.bays.state[0] = Bays.State.SEEN;
        declare(wish -> wish.reinstall++);
        assertMirrored(2);
        assertNull(status().condition(Condition.MIRROR_WHOLE));
    }

    @Test
    void retiringErasesBothDisks() {
        declareMirror();
        declare(wish -> wish.state = "retired");
        confirm("SN-0-0", "SN-0-1");
        assertDisks(Kind.BLANK, Kind.BLANK);
    }

    @Test
    void askingForAMirrorWipesNothingUntilAReinstall() {
        declare(wish -> wish.rootDisk = 1);
        declareMirror();
        assertDisks(Kind.BLANK, Kind.INSTALL);
        assertTrue(status().condition(Condition.UP_TO_DATE).message().contains("installed on one disk"));

        declare(wish -> wish.reinstall++);
        assertMirrored(2);

        declare(wish -> {
            wish.mirror = false;
            wish.hint = Wish.Hint.SERIAL;
            wish.reinstall++;
        });
        assertDisks(Kind.DISABLED, Kind.INSTALL);
    }

    @Test
    void aMirrorIsFoundAgainWithoutItsRecord() {
        declareMirror();
        world.daemons().forEach(daemon -> daemon.kill());
        person.deleteStatus();
        technician.switchOff(server);
        world.loseDataDirectory();
        world.settle();
        assertMirrored(1);
    }

    @Test
    void oldBootFilesBlockTheHostBeforeItIsStarted() {
        world.oldInstaller = true;
        declareMirror();
        assertEquals(Reason.BOOT_FILES_OUTDATED, status().reason());
        assertEquals(List.of(), server.commands);
    }
}
