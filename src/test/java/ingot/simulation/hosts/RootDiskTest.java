package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Bays;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Server.Kind;
import ingot.simulation.world.Wish;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which disk a reinstall or a retirement reaches, when names swap, disks die and hints change. */
class RootDiskTest extends HostScene {
    @Test
    void aReinstallFollowsTheStampWhenTheKernelNamesSwap() {
        server.disks[1] = Content.FILES;
        declare(wish -> wish.takeover = true);
        server.bays.swapped = true;
        declare(wish -> wish.reinstall = 1);
        assertEquals(
                "serial SN-0-0",
                person.history.get(2).intent.plan().steps().get(0).disk());
        assertDisks(Kind.INSTALL, Kind.FILES);
        assertEquals(2, server.installs);
        assertPhase(Phase.READY);
    }

    @Test
    void aTakeoverThatWasUsedDoesNotReachTheDataDiskBesideADeadRootDisk() {
        server.bays.state[1] = Bays.State.GONE;
        declare(wish -> {
            wish.hint = Wish.Hint.NONE;
            wish.takeover = true;
        });
        server.bays.state[1] = Bays.State.SEEN;
        server.disks[1] = Content.FILES;
        server.breakDisk(0);
        declare(wish -> wish.reinstall = 1);
        assertDisks(Kind.BLANK, Kind.FILES);
        assertPhase(Phase.BLOCKED);

        confirm("SN-0-1", "64 GiB", "xfs");
        assertDisks(Kind.BLANK, Kind.INSTALL);
        assertPhase(Phase.READY);
    }

    @Test
    void aKernelNameDoesNotChooseAmongAnAdoptedHostsDisks() {
        adoptWithADataDisk();
        server.bays.swapped = true;
        declare(wish -> raise(wish, Wish.Hint.NAME));
        assertDisks(Kind.DATA, Kind.FILES);
        assertPhase(Phase.BLOCKED);

        declare(wish -> wish.hint = Wish.Hint.SERIAL);
        assertDisks(Kind.INSTALL, Kind.FILES);
        assertPhase(Phase.READY);
    }

    @ParameterizedTest
    @EnumSource(names = {"GONE", "UNSEEN"})
    void theOnlyDiskThatTheInstallerSeesNeedNotBeAnAdoptedHostsRootDisk(Bays.State root) {
        adoptWithADataDisk();
        server.bays.state[0] = root;
        declare(wish -> raise(wish, Wish.Hint.NONE));
        assertDisks(Kind.DATA, Kind.FILES);
        assertPhase(Phase.BLOCKED);
    }

    @Test
    void aControllerWithoutADriverKeepsATakeoverFromTheOnlyDisk() {
        server.disks[1] = Content.FILES;
        server.bays.state[0] = Bays.State.UNSEEN;
        declare(wish -> {
            wish.hint = Wish.Hint.NONE;
            wish.takeover = true;
        });
        assertDisks(Kind.BLANK, Kind.FILES);
        assertPhase(Phase.BLOCKED);
    }

    @Test
    void theOldInstallIsMadeUnbootableWhenTheRootDiskMovesAndErasedOnRetiring() {
        declare(wish -> {});
        declare(RootDiskTest::move);
        assertDisks(Kind.DISABLED, Kind.INSTALL);
        assertPhase(Phase.READY);

        declare(wish -> wish.state = "retired");
        confirm("SN-0-0", "SN-0-1");
        assertDisks(Kind.BLANK, Kind.BLANK);
        assertPhase(Phase.RETIRED);
    }

    @Test
    void theOldInstallerDoesNotMoveTheRootDisk() {
        world.oldInstaller = true;
        declare(wish -> {});
        server.commands.clear();
        declare(RootDiskTest::move);
        assertDisks(Kind.INSTALL, Kind.BLANK);
        assertPhase(Phase.BLOCKED);
        assertTrue(server.up);
    }

    @Test
    void retiringAfterAFailedMoveErasesTheInstallToo() {
        declare(wish -> {});
        server.set(Fault.WRITE_ERROR, true);
        push(1, RootDiskTest::move);
        await(() -> server.disks[1].kind() == Kind.PARTIAL && !server.writing);
        server.set(Fault.WRITE_ERROR, false);
        declare(wish -> wish.state = "retired");
        confirm("SN-0-0");
        assertDisks(Kind.BLANK, Kind.BLANK);
        assertPhase(Phase.RETIRED);
    }

    @Test
    void aRetiredHostsStatusNamesTheDiskThatStillHoldsData() {
        server.disks[1] = Content.FILES;
        declare(wish -> {});
        declare(wish -> wish.state = "retired");
        person.confirm();
        world.settle();
        assertDisks(Kind.BLANK, Kind.FILES);
        assertTrue(status().message().contains("SN-0-1"), status().message());
    }

    @Test
    void aHostOfWhichNothingWasErasedIsNotCalledRetired() {
        server.disks[0] = Content.DATA;
        declare(wish -> wish.state = "retired");
        assertPhase(Phase.PAUSED);
        assertDisks(Kind.DATA, Kind.BLANK);
    }

    @Test
    void noConfirmationIsAskedForWhatTheOldInstallerCannotDo() {
        world.oldInstaller = true;
        server.disks[1] = Content.stamped("elsewhere", null);
        declare(wish -> {});
        assertFalse(person.confirm());
        assertEquals(Reason.BOOT_FILES_OUTDATED, status().reason());
    }

    private void adoptWithADataDisk() {
        server.disks[1] = Content.FILES;
        inUse(server);
        declare(wish -> wish.state = "adopted");
    }

    private static void raise(Wish wish, Wish.Hint hint) {
        wish.state = "active";
        wish.hint = hint;
        wish.reinstall++;
    }

    private static void move(Wish wish) {
        wish.rootDisk = 1;
        raise(wish, Wish.Hint.SERIAL);
    }

    @Test
    void aDiskThatIsConfirmedHoursAfterAFailedWriteIsPlannedAsAWipeAndWrittenAtOnce() {
        server.disks[1] = Content.FILES;
        server.set(Fault.WRITE_ERROR, true);
        push(1, wish -> {});
        await(() -> server.writing);
        server.bays.swapped = true;
        world.settle();
        server.set(Fault.WRITE_ERROR, false);
        untilMinute(180);

        assertEquals(Plan.Verb.WIPE, person.planNow().steps().get(0).action());
        confirm("SN-0-1");
        assertDisks(Kind.PARTIAL, Kind.INSTALL);
    }

    @Test
    void aRetiredHostWhoseHalfWrittenDiskHasDiedHasNothingToErase() {
        server.disks[1] = Content.FILES;
        server.set(Fault.WRITE_ERROR, true);
        declare(wish -> {});
        server.breakDisk(0);
        declare(wish -> wish.state = "retired");
        person.readmitAll();
        world.settle();
        confirm("SN-0-0");
        assertEquals(Reason.NOTHING_TO_ERASE, status().reason());
        assertDisks(Kind.BLANK, Kind.FILES);
    }

    @Test
    void changedHintsThatMatchSeveralDisksDoNotLeadToAnInstallThatWasOnlyJustFound() {
        server.disks[1] = Content.FILES;
        push(1, wish -> wish.hint = Wish.Hint.SERIAL);
        Forge.Commit declared = world.forge.main();
        world.settle();
        person.forcePush(declared);
        technician.switchOff(server);
        person.edit(0, wish -> {
            wish.hint = Wish.Hint.NONE;
            wish.reinstall = 1;
        });
        world.loseDataDirectory();
        world.settle();
        assertEquals(Reason.SEVERAL_DISKS_MATCH, status().reason());
    }

    @Test
    void aReinstallFindsItsStampAfterTheHostWasAdoptedWithAnotherMac() {
        server.terseBmc = true;
        declare(wish -> {});
        declare(wish -> {
            wish.state = "adopted";
            wish.macOf = 1;
            wish.power = "unmanaged";
        });
        technician.switchOff(server);
        world.settle();
        server.bays.swapped = true;
        declare(wish -> {
            wish.state = "active";
            wish.macOf = 0;
            wish.reinstall = 1;
        });
        assertEquals(2, server.installs, this::log);
        assertDisks(Kind.INSTALL, Kind.BLANK);
    }

    @Test
    void aConfirmedErasureOfABlankDiskGoesToThatDiskAfterTheNamesHaveSwapped() {
        declare(wish -> {
            wish.state = "adopted";
            wish.power = "off";
        });
        declare(wish -> wish.state = "retired");
        confirm();
        technician.switchOff(server);
        world.settle();
        server.bays.swapped = true;
        confirm("SN-0-0");
        assertPhase(Phase.RETIRED);
    }

    @Test
    void thePlanNamesTheReplacementDiskThatIsBeingWritten() {
        declare(wish -> {});
        server.breakDisk(0);
        push(1, wish -> wish.reinstall = 1);
        await(() -> server.writing);
        declare(wish -> wish.reinstall = 2);
        assertEquals(3, server.installs);
    }

    @ParameterizedTest(name = "the kernel names swap: {0}")
    @ValueSource(booleans = {false, true})
    void aCopyOfTheRootDiskIsNotTheRootDisk(boolean swapped) {
        declare(wish -> wish.hint = Wish.Hint.SERIAL);
        Content copy = new Content(Kind.INSTALL, server.disks[0].stamp(), null, null, null, "ext4");
        server.disks[1] = copy;
        server.bays.swapped = swapped;

        declare(wish -> wish.reinstall = 1);

        assertSame(copy, server.disks[1]);
        confirm("SN-0-1", "a copy");
        assertDisks(Kind.INSTALL, Kind.DISABLED);
        assertEquals(2, server.installs);
    }

    @Test
    void erasingAllDisksSaysThatSomeCouldNotBeSeen() {
        server.disks[1] = Content.FILES;
        server.bays.state[1] = Bays.State.UNSEEN;
        declare(wish -> wish.eraseAll = true);
        declare(wish -> wish.state = "retired");

        confirm("no driver");

        assertPhase(Phase.RETIRED);
        assertTrue(status().message().contains("no driver"), status().message());
    }

    @Test
    void anOldInstallThatCouldNotBeMadeUnbootableIsShown() {
        declare(wish -> wish.hint = Wish.Hint.SERIAL);
        server.bays.readOnly = 0;

        declare(wish -> wish.rootDisk = wish.reinstall = 1);

        assertPhase(Phase.READY);
        assertEquals(1, status().conditions().size(), this::log);
        assertTrue(status().conditions().get(0).message().contains("/dev/sda"), this::log);
    }

    @Test
    void anAdoptedHostWhoseReinstallBeganOnAnotherDiskCanBeRetired() {
        inUse(server);
        declare(wish -> wish.state = "adopted");
        server.disks[0] = Content.BLANK;
        push(1, wish -> {
            wish.state = "active";
            wish.hint = Wish.Hint.SERIAL;
            wish.reinstall = 1;
        });
        await(() -> status().reason() == Reason.INSTALLING);
        technician.switchOff(server);
        declare(wish -> {
            wish.state = "retired";
            wish.rootDisk = 1;
        });
        for (int round = 0; round < 2 && person.confirm(); round++) world.settle();
        assertPhase(Phase.RETIRED);
        assertDisks(Kind.BLANK, Kind.BLANK);
    }

    @Test
    void aDiskWhoseErasureWasCutShortIsStillTheRootDisk() {
        declare(wish -> {});
        declare(wish -> wish.state = "retired");
        person.confirm();
        await(() -> server.writing);
        technician.switchOff(server);
        server.bays.swapped = true;
        declare(wish -> {
            wish.state = "active";
            wish.reinstall = 1;
        });

        assertDisks(Server.Kind.INSTALL, Server.Kind.BLANK);
    }

    @Test
    void aPlanNamesTheDiskThatIsBeingWrittenForTheNextReinstall() {
        server.disks[1] = Content.FILES;
        declare(wish -> {});
        server.breakDisk(0);
        declare(wish -> wish.reinstall = 1);
        person.confirm("host-0");
        await(() -> server.writing);
        push(1, wish -> wish.reinstall = 2);
        String disks = person.plan().steps().get(0).disk();
        world.settle();

        assertTrue(disks.contains("SN-0-1"), disks);
    }

    @Test
    void aReinstallFindsTheInstallWhoseMoveARewindHasHidden() {
        declare(wish -> {});
        Forge.Commit before = world.forge.main();
        server.breakDisk(0);
        declare(wish -> wish.reinstall = 1);
        person.forcePush(before);
        world.loseDataDirectory();
        world.settle();
        declare(wish -> wish.reinstall = 2);

        assertEquals(2, server.disks[1].stamp().reinstall());
    }

    @Test
    void aDiskWhoseErasureEndedUnheardIsStillTheRootDisk() {
        declare(wish -> {});
        declare(wish -> wish.state = "retired");
        person.confirm();
        await(() -> server.erasures == 1);
        world.daemon().kill();
        technician.switchOff(server);
        server.bays.swapped = true;
        declare(wish -> {
            wish.state = "active";
            wish.reinstall = 1;
        });
        assertDisks(Server.Kind.INSTALL, Server.Kind.BLANK);
    }
}
