package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc.PowerCommand;
import ingot.decide.plan.Plan;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Server.Kind;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Data that this fleet did not write is lost only if someone names it. */
class ForeignDataTest extends HostScene {
    @ParameterizedTest(name = "old installer: {0}")
    @ValueSource(booleans = {false, true})
    void aSystemThatWasInstalledByHandAfterAFailedWriteIsKept(boolean oldInstaller) {
        world.oldInstaller = oldInstaller;
        server.set(Fault.WRITE_ERROR, true);
        declare(wish -> {});
        assertPhase(Phase.EXCLUDED);
        server.set(Fault.WRITE_ERROR, false);
        technician.install(server, 0, Content.BY_HAND);
        world.settle();
        server.commands.clear();
        person.readmitAll();
        world.settle();
        assertEquals(List.of(), server.commands);
        assertSame(Content.BY_HAND, server.running);

        technician.switchOff(server);
        world.settle();
        assertDisks(Kind.DATA, Kind.BLANK);
        assertPhase(Phase.BLOCKED);
    }

    @Test
    void aRewindDoesNotBringBackTheMemoryOfAWriteThatLeftNoMark() {
        world.oldInstaller = true;
        server.set(Fault.WRITE_ERROR, true);
        push(1, wish -> {});
        await(() -> server.writing);
        Forge.Commit midWrite = world.forge.main();
        world.settle();
        server.set(Fault.WRITE_ERROR, false);
        technician.install(server, 0, Content.BY_HAND);
        world.settle();
        technician.switchOff(server);

        person.forcePush(midWrite);
        world.loseDataDirectory();
        world.settle();
        assertDisks(Kind.DATA, Kind.BLANK);
    }

    @Test
    void anUnfinishedWriteIsKnownByItsMarkAfterAnExclusion() {
        server.set(Fault.WRITE_ERROR, true);
        declare(wish -> {});
        server.set(Fault.WRITE_ERROR, false);
        person.readmitAll();
        world.settle();
        assertDisks(Kind.INSTALL, Kind.BLANK);
        assertPhase(Phase.READY);
    }

    @Test
    void aDaemonWithoutRecordsNeitherWipesAnAdoptedHostNorRebootsAnInstalledOne() {
        world.statusBranch = "status";
        inUse(server);
        declare(2, wish -> {
            wish.takeover = true;
            wish.hint = Wish.Hint.SERIAL;
            if (wish.bmcOf == 0) wish.state = "adopted";
        });
        declare(wish -> wish.state = "active");
        int changes = world.bmcChanges;
        world.statusBranch = "new";
        person.planAgain();
        world.loseDataDirectory();
        world.settle();
        assertEquals(changes, world.bmcChanges);
        assertDisks(Kind.DATA, Kind.BLANK);
        assertEquals(
                2, person.planNow().steps().stream().filter(Plan.Step::held).count());
    }

    @ParameterizedTest(name = "reinstall: {0}")
    @ValueSource(ints = {0, 1})
    void anotherFleetsInstallUnderTheSameNameIsNeitherAdoptedNorWiped(int reinstall) {
        Content theirs = Content.stamped("host-0", "0123456789abcdef");
        server.disks[0] = theirs;
        declare(wish -> wish.reinstall = reinstall);
        assertSame(theirs, server.disks[0]);
        assertPhase(Phase.BLOCKED);

        confirm("SN-0-0", "64 GiB", "fleet");
        assertEquals(1, server.installs);
    }

    @Test
    void aStampWithoutAFleetIsAdoptedAndOverwrittenOnlyAfterAConfirmation() {
        Content old = Content.stamped("host-0", null);
        server.disks[0] = old;
        declare(wish -> {});
        assertPhase(Phase.READY);
        declare(wish -> wish.reinstall = 1);
        assertSame(old, server.disks[0]);

        confirm("SN-0-0");
        assertEquals(1, server.installs);
        assertPhase(Phase.READY);
    }

    @Test
    void aTakeoverDoesNotReachASharedFileSystem() {
        server.disks[0] = Content.SHARED;
        declare(wish -> {
            wish.hint = Wish.Hint.SERIAL;
            wish.takeover = true;
        });
        assertDisks(Kind.SHARED, Kind.BLANK);
        confirm("SN-0-0", "VMFS");
        assertDisks(Kind.INSTALL, Kind.BLANK);
    }

    @Test
    void erasingAllDisksDoesNotReachASharedFileSystemThatNobodyWasShown() {
        declare(wish -> wish.eraseAll = true);
        server.disks[1] = Content.SHARED;
        declare(wish -> wish.state = "retired");
        person.confirm();
        world.settle();
        assertSame(Content.SHARED, server.disks[1]);

        confirm("SN-0-1", "VMFS");
        assertDisks(Kind.BLANK, Kind.BLANK);
    }

    @Test
    void aStampWithoutAFleetStaysUnprovenWhenTheKeyIsLost() {
        Content old = Content.stamped("host-0", null);
        server.disks[0] = old;
        declare(wish -> {});
        world.loseKey();
        world.settle();
        declare(wish -> wish.reinstall = 1);
        assertSame(old, server.disks[0]);
    }

    @Test
    void aConfirmedTakeoverEndsWhenItsFlagIsTakenBack() {
        inUse(server);
        person.edit(wishes -> {
            wishes.put(0, new Wish("host-0", 0));
            wishes.get(0).takeover = true;
        });
        world.startAnother();
        world.settle();
        assertTrue(person.confirm());
        await(() -> world.latest.get("host-0").reason() == Reason.NETWORK_BOOTING);
        declare(wish -> wish.takeover = false);
        assertDisks(Kind.DATA, Kind.BLANK);
        assertNull(status().cleared());
    }

    @Test
    void aTakeoverDoesNotFallOnTheOtherDiskWhenTheConfirmedOneHasDied() {
        server.disks[0] = Content.DATA;
        server.disks[1] = Content.FILES;
        declare(wish -> wish.takeover = true);
        server.breakDisk(0);
        confirm("SN-0-0");
        assertDisks(Kind.BLANK, Kind.FILES);
        assertPhase(Phase.BLOCKED);
    }

    @Test
    void aRetirementThatFindsItsInstallGoneDoesNotAdoptTheOtherDisk() {
        server.disks[1] = Content.FILES;
        declare(wish -> {});
        technician.switchOff(server);
        server.disks[0] = Content.BLANK;
        declare(wish -> wish.state = "retired");
        confirm();
        technician.switchOff(server);
        declare(wish -> {
            wish.state = "active";
            wish.hint = Wish.Hint.SERIAL;
            wish.rootDisk = wish.reinstall = 1;
        });
        assertEquals(Content.FILES, server.disks[1]);
    }

    @Test
    void aSystemThatWasInstalledByHandAfterAMarklessInstallerWentSilentIsKept() {
        world.oldInstaller = true;
        declare(wish -> {});
        push(1, wish -> wish.reinstall = 1);
        await(() -> server.writing);
        technician.install(server, 0, Content.BY_HAND);
        world.settle();

        assertSame(Content.BY_HAND, server.disks[0]);
    }

    @Test
    void aRevertToBeforeARetirementDoesNotBringItsTakeoverBack() {
        inUse(server);
        declare(2, wish -> {
            wish.hint = Wish.Hint.SERIAL;
            wish.takeover = true;
        });
        Forge.Commit before = world.forge.main();
        declare(wish -> wish.state = "retired");
        confirm();
        person.edit(wishes -> wishes.remove(0));
        world.settle();
        assertNull(world.status().get("host-0"), "Its record is dropped.");
        world.loseDataDirectory();
        technician.install(server, 0, Content.BY_HAND);
        world.settle();

        person.revertTo(before);
        assertTrue(person.plan().steps().get(0).why().contains("needs a confirmation"), person.plan()::toString);
        world.settle();

        assertSame(Content.BY_HAND, server.running);
        confirm("takeover");
        assertEquals(2, server.installs);
    }

    @Test
    void aDiskDoesNotBecomeTheOnlyOneThroughTheDeathOfAnother() {
        server.disks[0] = Content.DATA;
        server.disks[1] = Content.FILES;
        declare(wish -> wish.takeover = true);
        server.breakDisk(0);

        for (int tries = 0; tries < 2; tries++) {
            person.retry(List.of("host-0"));
            world.settle();
        }

        assertDisks(Kind.BLANK, Kind.FILES);
    }

    @Test
    void aSystemThatTookThePlaceOfAnInstallThatNeverBootedIsNotRestartedUnasked() {
        push(1, wish -> {});
        await(() -> server.installs == 1);
        server.set(Fault.INSTALL_NEVER_BOOTS, true);
        person.exclude("host-0");
        world.settle();
        technician.install(server, 0, Content.BY_HAND);
        world.settle();
        server.commands.clear();

        person.readmitAll();
        world.settle();

        assertEquals(List.of(), server.commands);
        confirm("may run another system");
        assertTrue(server.commands.contains(PowerCommand.SHUTDOWN), server.commands::toString);
    }

    @Test
    void aSystemThatWasStoppedOnlyToLookAtItsDiskRunsAgain() {
        declare(wish -> {});
        server.set(Fault.WRITE_ERROR, true);
        declare(wish -> wish.reinstall = 1);
        person.exclude("host-0");
        world.settle();
        technician.install(server, 0, Content.BY_HAND);
        world.settle();

        person.readmitAll();
        world.settle();

        assertEquals(Reason.DISK_NOT_EMPTY, status().reason());
        assertSame(Content.BY_HAND, server.running);
    }

    @Test
    void aHostThatWasAdoptedWhileItsBmcWasMistypedCanBeReinstalled() {
        server.disks[0] = Content.DATA;
        declare(wish -> wish.hint = Wish.Hint.SERIAL);
        declare(wish -> wish.bmcOf = 1);
        declare(wish -> wish.state = "adopted");
        declare(wish -> {
            wish.state = "active";
            wish.reinstall = 1;
        });
        declare(wish -> wish.bmcOf = 0);

        assertEquals(1, server.installs);
    }

    @Test
    void aPlanWarnsOfATakeoverThatMayComeBackWithItsInstaller() {
        server.disks[1] = Content.FILES;
        server.slowWrite = true;
        server.set(Fault.WRITE_ERROR, true);
        push(1, wish -> {
            wish.hint = Wish.Hint.SERIAL;
            wish.takeover = true;
        });
        await(() -> server.writing);
        world.clock.run(10_000);
        world.loseDataDirectory();
        await(() -> status().has(HostRecord.Mark.WRITE_UNWATCHED));
        push(1, wish -> wish.rootDisk = 1);
        String disks = person.plan().steps().get(0).disk();
        world.settle();

        assertTrue(disks.contains("SN-0-1"), disks);
    }

    @Test
    void anAbandonedWriteDoesNotVouchForWhatIsOnItsDiskAfterAnOutage() {
        world.oldInstaller = true;
        declare(wish -> {});
        server.set(Fault.WRITE_ERROR, true);
        push(1, wish -> wish.reinstall = 1);
        await(() -> server.writing);
        declare(wish -> wish.reinstall = 0);
        server.set(Fault.WRITE_ERROR, false);
        world.daemon().pause(300_000);
        technician.install(server, 0, Content.BY_HAND);
        world.clock.run(3 * World.MINUTE);
        technician.switchOff(server);
        world.settle();
        declare(wish -> wish.reinstall = 1);

        assertSame(Server.Content.BY_HAND, server.disks[0]);
    }

    @Test
    void aFailedWriteIsRememberedWhileGitIsAway() {
        world.oldInstaller = true;
        declare(wish -> {});
        server.set(Fault.WRITE_ERROR, true);
        push(1, wish -> wish.reinstall = 1);
        await(() -> server.writing);
        world.forge.down = true;
        await(() -> !server.writing);
        server.set(Fault.WRITE_ERROR, false);
        world.clock.run(4 * World.MINUTE);
        world.forge.down = false;
        world.settle();
        assertPhase(Phase.READY);
    }

    @Test
    void aFailedWriteSpendsTheReinstallOfAnAdoptedHost() {
        inUse(server);
        declare(wish -> wish.state = "adopted");
        server.set(Fault.WRITE_ERROR, true);
        declare(wish -> {
            wish.state = "active";
            wish.hint = Wish.Hint.SERIAL;
            wish.reinstall = 1;
        });
        person.exclude("host-0");
        world.settle();
        server.set(Fault.WRITE_ERROR, false);
        technician.install(server, 0, Content.BY_HAND);
        world.settle();
        person.readmitAll();
        world.settle();
        assertSame(Content.BY_HAND, server.disks[0]);
    }
}
