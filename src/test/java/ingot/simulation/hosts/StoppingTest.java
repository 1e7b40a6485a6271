package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.Bmc.PowerCommand;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Terms;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How gently, when and how many at a time running machines are stopped. */
class StoppingTest extends HostScene {
    private static final List<Terms.Window> ONE_TO_HALF_PAST = List.of(new Terms.Window(60, 90));

    @Test
    void aSlowShutdownIsWaitedFor() {
        server.slowShutdown = true;
        declare(wish -> {});
        declare(wish -> wish.power = "off");
        assertFalse(server.on);
        assertFalse(server.commands.contains(PowerCommand.OFF), server.commands::toString);
    }

    @Test
    void aSystemThatWillNotShutDownIsForcedOffOnlyAfterAConfirmation() {
        server.ignoresShutdown = true;
        declare(wish -> {});
        declare(wish -> wish.power = "off");
        assertTrue(server.up);
        assertEquals(Reason.POWER_NEVER_WENT_OFF, status().reason());
        confirm();
        assertFalse(server.on);
    }

    @Test
    void aSystemThatIsToBeWipedIsForcedOffAfterItsTime() {
        server.ignoresShutdown = true;
        declare(wish -> {});
        push(1, wish -> wish.reinstall = 1);
        world.clock.run(Person.SHUTDOWN);
        assertTrue(server.up);
        world.settle();
        assertEquals(2, server.installs);
    }

    @Test
    void anInstallThatHasNotCalledHomeIsAskedToShutDown() {
        server.set(Fault.INSTALL_NEVER_BOOTS, true);
        declare(wish -> {});
        assertTrue(server.commands.contains(PowerCommand.SHUTDOWN), server.commands::toString);
        assertFalse(server.commands.contains(PowerCommand.OFF), server.commands::toString);
    }

    @Test
    void aSystemThatWentOffAfterAllIsNoLongerOfferedForAForcedStop() {
        server.set(Fault.INSTALL_NEVER_BOOTS, true);
        server.ignoresShutdown = true;
        person.onFailure = "retry";
        push(1, wish -> {});
        await(() -> log().contains("still runs after"));

        server.ignoresShutdown = false;
        await(() -> server.powerOns == 2);
        world.clock.run(30_000);

        assertEquals(List.of(), status().failure().held());
    }

    @Test
    void bmcsThatAnswerLateDoNotEscapeTheLimitThroughUnrelatedPushes() {
        world.servers.forEach(this::inUse);
        world.servers.forEach(machine -> machine.deadBmc = true);
        person.onFailure = "retry";
        declare(world.servers.size(), wish -> {
            wish.profile = false;
            wish.power = "off";
        });
        for (Server machine : world.servers) {
            machine.deadBmc = false;
            world.settle();
            person.change(terms -> terms.maxUnavailable++);
        }
        world.settle();
        assertTrue(running() >= world.servers.size() - person.confirmAbove, this::log);
        person.confirm();
        world.settle();
        assertEquals(0, running());
    }

    @Test
    void aHostThatIngotSwitchedOnWaitsForTheWindowToo() {
        person.terms.windows = ONE_TO_HALF_PAST;
        server.disks[0] = Content.DATA;
        declare(wish -> wish.profile = false);
        push(1, wish -> wish.power = "off");
        untilMinute(60);
        assertTrue(server.on);
        untilMinute(70);
        assertFalse(server.on);
    }

    @Test
    void aTurnThatCameWhileTheBmcWasDeadEndsWithItsWindow() {
        person.terms.windows = ONE_TO_HALF_PAST;
        person.onFailure = "retry";
        declare(wish -> {});
        push(1, wish -> wish.reinstall = 1);
        untilMinute(59);
        server.deadBmc = true;
        untilMinute(120);
        server.deadBmc = false;
        untilMinute(240);
        assertEquals(1, server.installs);
        assertTrue(server.up);
    }

    @Test
    void aWindowGoesByTheClockAsItHasBeenCorrected() {
        person.terms.windows = ONE_TO_HALF_PAST;
        declare(wish -> {});
        world.clock.step(6 * 60 * World.MINUTE);
        push(1, wish -> wish.reinstall = 1);
        untilMinute(100);
        assertEquals(1, server.installs);

        world.clock.step(-(6 * 60 + 35) * World.MINUTE);
        untilMinute(115);
        assertEquals(2, server.installs);
    }

    @Test
    void aRewindIntoAFirstInstallDoesNotStopTheSystemThatRunsByNow() {
        push(1, wish -> {});
        await(() -> world.status().containsKey("host-0") && status().reason() == Reason.NETWORK_BOOTING);
        Forge.Commit midway = world.forge.main();
        world.settle();
        server.commands.clear();
        person.forcePush(midway);
        world.loseDataDirectory();
        world.settle();
        assertEquals(List.of(), server.commands);
        assertEquals(Reason.HOST_IN_USE, status().reason());
    }

    @Test
    void aRewindToBeforeAReinstallRestartsTheHostAndWritesNothing() {
        server.ignoresShutdown = true;
        declare(wish -> {});
        push(1, wish -> wish.reinstall = 1);
        Forge.Commit asked = world.forge.main();
        world.settle();
        person.forcePush(asked);
        world.loseDataDirectory();
        world.settle();
        assertEquals(2, server.installs);
        assertTrue(server.up);
        assertPhase(Phase.READY);
    }

    @Test
    void anInstallThatAReplacedDaemonMadeAfterARewindIsNotStoppedByItsSuccessor() {
        server.noLink = true;
        push(1, wish -> {});
        await(() -> server.on);
        world.clock.run(10_000);
        Forge.Commit started = world.forge.main();
        DaemonProcess first = world.daemon();
        first.pause(World.MINUTE);
        world.startAnother();
        world.clock.run(10_000);
        DaemonProcess.DataDir successor = world.daemon().data;
        world.daemon().kill();
        person.forcePush(started);
        server.noLink = false;
        await(() -> server.up);
        world.clock.run(World.MINUTE);
        int powerOns = server.powerOns;

        first.kill();
        world.start(successor, false);
        world.settle();

        assertEquals(powerOns, server.powerOns);
        assertPhase(Phase.READY);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aRewindDoesNotBringBackTheRecordOfAnEarlierHostOfTheSameName(int machine) {
        world.statusBranch = "status";
        declare(wish -> wish.reinstall = 2);
        Forge.Commit earlier = world.forge.branches.get("status");
        declare(wish -> wish.state = "retired");
        confirm();
        person.edit(wishes -> wishes.clear());
        world.settle();
        world.loseDataDirectory();
        world.settle();
        person.edit(wishes -> wishes.put(machine, new Wish("host-0", machine)));
        world.settle();
        String install = status().installId();

        world.forge.branches.put("status", earlier);
        world.settle();

        assertPhase(Phase.READY);
        assertEquals(install, status().installId());
    }

    @Test
    void aFinishedWriteIsRecordedByADaemonThatCouldNotHaveOrderedIt() {
        inUse(server);
        server.networkFirst = true;
        var wish = new Wish("host-0", 0);
        wish.hint = Wish.Hint.SERIAL;
        wish.takeover = true;
        person.edit(wishes -> wishes.put(0, wish));
        world.startAnother();
        world.settle();
        assertTrue(person.confirm("host-0"));
        await(() -> server.writing);
        world.forge.down = true;
        await(() -> server.installs == 1);
        world.clock.run(2_000);
        int commands = server.commands.size();

        // The next daemon has not heard of the write's end, and does not inherit the confirmation.
        world.forge.down = false;
        world.loseDataDirectory();
        world.settle();

        assertPhase(Phase.READY);
        assertEquals(commands, server.commands.size(), this::log);
    }

    @Test
    void aSystemThatCallsHomeForAnEarlierTryIsNotForcedOff() {
        push(1, wish -> {});
        await(() -> server.writing);
        world.daemon().pause(2 * World.MINUTE);
        await(() -> server.installs == 1);
        technician.switchOff(server);
        world.restart();
        // The next try can't reach the installer, so the machine starts the system that the first try wrote.
        server.noLink = true;
        await(() -> server.on);
        await(() -> server.running != null);
        server.noLink = false;
        int commands = server.commands.size();
        world.settle();

        assertPhase(Phase.READY);
        assertEquals(commands, server.commands.size(), this::log);
    }

    @Test
    void aWriteThatAReplacedDaemonSawThroughIsNotStoppedByItsSuccessor() {
        server.slowWrite = true;
        push(1, wish -> {});
        await(() -> server.writing);
        Forge.Commit writing = world.forge.main();
        DaemonProcess first = world.daemon();
        first.pause(30_000);
        world.startAnother();
        world.clock.run(10_000);
        DaemonProcess.DataDir successor = world.daemon().data;
        world.daemon().kill();
        person.forcePush(writing);
        await(() -> server.up);
        world.clock.run(World.MINUTE);
        int commands = server.commands.size();

        first.kill();
        world.start(successor, false);
        world.settle();

        assertEquals(commands, server.commands.size(), this::log);
        assertPhase(Phase.READY);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMachineThatWasStartedBeforeTheDaemonsOutageIsLeftRunning(boolean restarted) {
        server.noLink = true;
        push(1, wish -> {});
        await(() -> server.on);
        world.clock.run(10_000);
        world.daemon().pause(31 * World.MINUTE);
        technician.install(server, 0, Server.Content.BY_HAND);
        world.clock.run(30 * World.MINUTE);
        server.commands.clear();

        if (restarted) world.restart();
        world.settle();

        assertEquals(List.of(), server.commands);
        assertEquals(Reason.HOST_IN_USE, status().reason());
    }

    @Test
    void aShutdownThatIsTakenBackIsNotMistakenForAPersons() {
        declare(wish -> {});
        server.slowShutdown = true;
        for (int round = 0; round < 2; round++) {
            server.commands.clear();
            push(1, wish -> wish.power = "off");
            await(() -> server.commands.contains(Bmc.PowerCommand.SHUTDOWN));
            push(1, wish -> wish.power = "on");
            await(() -> !server.on);
            assertPhase(Phase.PENDING);
            world.clock.run(3 * World.MINUTE);
            assertPhase(Phase.READY);
        }
    }

    @Test
    void aSystemThatWasInstalledByHandDuringABmcsOutageIsNoUnfinishedWrite() {
        world.oldInstaller = true;
        declare(wish -> {});
        server.set(Fault.WRITE_ERROR, true);
        push(1, wish -> wish.reinstall = 1);
        await(() -> server.writing);
        declare(wish -> wish.reinstall = 0);
        server.set(Fault.WRITE_ERROR, false);
        server.deadBmc = true;
        technician.install(server, 0, Server.Content.BY_HAND);
        world.clock.run(5 * World.MINUTE);
        server.deadBmc = false;
        world.clock.run(2 * World.MINUTE);

        declare(wish -> wish.reinstall = 2);

        assertEquals(Server.Content.BY_HAND, server.disks[0], this::log);
    }

    @Test
    void aBmcThatNeverTellsThePowerHoldsUpNoOtherHost() {
        person.onFailure = "ask";
        declare(2, wish -> {});
        world.servers.get(2).vagueBmc = true;
        var vague = new Wish("host-2", 2);
        vague.takeover = true;
        person.edit(wishes -> wishes.put(2, vague));
        world.clock.run(10 * World.MINUTE);

        push(2, wish -> wish.reinstall++);
        world.clock.run(10 * World.MINUTE);

        assertNotEquals(Reason.WAITING_FOR_PEERS, status().reason());
    }

    @Test
    void aQuickRestartOfTheDaemonDoesNotSlowTheNextTry() {
        server.noLink = true;
        push(1, wish -> {});
        await(() -> server.on);
        world.clock.run(10_000);
        server.commands.clear();

        world.restart();
        await(() -> !server.commands.isEmpty());

        assertEquals(Bmc.PowerCommand.OFF, server.commands.get(0));
    }

    @Test
    void confirmingAForcedStopKeepsTheConfirmationOfTheDisk() {
        server.ignoresShutdown = true;
        server.powerOn();
        declare(wish -> wish.state = "adopted");
        declare(wish -> wish.state = "retired");
        for (int round = 0; round < 4 && person.confirm(); round++) world.settle();
        assertPhase(Phase.RETIRED);
    }

    @Test
    void aRewindToTheEjectOfAnIsoDoesNotCutThePowerOfTheSystemThatRunsByNow() {
        server.byMedia = true;
        push(1, wish -> {});
        await(() -> world.status().containsKey("host-0") && status().reason() == Reason.FIRST_BOOTING);
        Forge.Commit midway = world.forge.main();
        world.settle();
        server.commands.clear();
        person.forcePush(midway);
        world.loseDataDirectory();
        world.settle();
        assertFalse(server.commands.contains(PowerCommand.OFF), server.commands::toString);
        assertPhase(Phase.READY);
    }

    @Test
    void aRetryThatWaitsForAConfirmationIsHeldInThePlanToo() {
        server.noLink = true;
        person.edit(wishes -> {
            wishes.put(0, new Wish("host-0", 0));
            wishes.get(0).takeover = true;
        });
        world.startAnother();
        await(() -> server.on);
        world.clock.run(10_000);
        push(1, wish -> wish.state = "paused");
        world.clock.run(World.MINUTE);
        declare(wish -> wish.state = "active");
        assertEquals(Reason.CONFIRMATION_NEEDED, status().reason());
        assertEquals(
                world.daemon().engine.view().status().held().digest(),
                person.planNow().confirmation());
    }

    @Test
    void aStopThatWasCountedBeforeAnExclusionIsCountedAgainAfterIt() {
        person.terms.windows = ONE_TO_HALF_PAST;
        declare(3, wish -> {});
        declare(wish -> wish.power = "off");
        person.exclude("host-0");
        declare(wish -> wish.power = "on");
        untilMinute(61);
        person.readmitAll();
        declare(3, wish -> wish.power = "off");
        assertEquals(3, running());
    }

    @Test
    void aStopThatWasInterruptedByAPauseIsCountedAgainAfterIt() {
        server.ignoresShutdown = true;
        declare(3, wish -> {});
        push(1, wish -> wish.reinstall = 1);
        await(() -> status().reason() == Reason.CHANGING_POWER);
        declare(wish -> wish.state = "paused");
        declare(3, wish -> {
            wish.state = "active";
            wish.reinstall = 1;
        });
        assertEquals(Reason.CONFIRMATION_NEEDED, status().reason());
        assertEquals(1, server.installs);
    }

    @Test
    void aHoldOutlivesTheKey() {
        declare(3, wish -> {});
        declare(3, wish -> wish.power = "off");
        declare(wish -> wish.power = "on");
        world.loseKey();
        world.settle();
        assertEquals(3, running());
    }

    @Test
    void anInstallerOnVirtualMediaSwitchesItselfOffForANewDaemon() {
        server.byMedia = true;
        push(1, wish -> {});
        await(() -> server.installs == 1);
        world.loseDataDirectory();
        world.clock.run(2 * World.MINUTE);
        assertPhase(Phase.READY);
    }

    @Test
    void aHostThatComesBackFromAMistypedBmcCountsAsRunning() {
        declare(3, wish -> {});
        declare(wish -> wish.bmcOf = 5);
        declare(3, wish -> {
            wish.bmcOf = wish.macOf;
            wish.power = "off";
        });
        assertEquals(3, running());
    }

    @Test
    void aSystemThatIgnoresTheShutdownBeforeAnEjectIsNotBlamedOnAnEarlierDownload() {
        server.byMedia = server.ignoresShutdown = true;
        world.faults.downloadError = 1;
        push(1, wish -> {});
        await(() ->
                world.latest.containsKey("host-0") && world.latest.get("host-0").failure() != null);
        world.faults.downloadError = 0;
        await(() -> status().reason() == Reason.FIRST_BOOTING);
        Forge.Commit midway = world.forge.main();
        world.settle();
        person.forcePush(midway);
        world.loseDataDirectory();
        world.settle();
        assertEquals(Reason.POWER_NEVER_WENT_OFF, status().reason());
    }

    @Test
    void aMachineThatWasStartedWhileItWasExcludedCountsAsRunning() {
        declare(3, wish -> {});
        declare(wish -> wish.power = "off");
        declare(wish -> wish.power = "unmanaged");
        person.exclude("host-0");
        world.settle();
        technician.switchOn(server);
        world.settle();
        person.readmitAll();
        declare(3, wish -> wish.power = "off");
        assertTrue(running() >= 3 - person.confirmAbove, this::log);
    }

    @Test
    void aHostThatWasOffOnceCountsWhenItIsDeclaredOffAgain() {
        declare(3, wish -> wish.power = "off");
        world.servers.subList(0, 3).forEach(machine -> machine.disks[0] = Content.DATA);
        declare(3, wish -> wish.state = "paused");
        declare(3, wish -> wish.power = "on");
        world.servers.subList(0, 3).forEach(technician::switchOn);
        declare(3, wish -> wish.state = "active");
        world.clock.run(20 * World.MINUTE);
        push(3, wish -> wish.power = "off");
        world.settle();
        assertTrue(status().message().startsWith("To power the host off"), status().message());
    }

    @Test
    void anInstallThatEndedUnheardIsAskedToShutDown() {
        server.set(Fault.INSTALL_NEVER_BOOTS, true);
        push(1, wish -> {});
        await(() -> server.writing);
        world.faults.loss = 1;
        await(() -> server.installs == 1);
        server.reboot();
        world.faults.loss = 0;
        world.settle();
        assertFalse(server.commands.contains(PowerCommand.OFF), server.commands::toString);
    }

    @Test
    void aHostGoesOnOnceAPersonHasShutItsSystemDown() {
        server.ignoresShutdown = true;
        inUse(server);
        declare(wish -> wish.state = "adopted");
        declare(wish -> {
            wish.state = "active";
            wish.reinstall = 1;
        });
        assertEquals(Reason.POWER_NEVER_WENT_OFF, status().reason());

        technician.switchOff(server);
        world.settle();

        assertEquals(Reason.DISK_NOT_EMPTY, status().reason());
    }

    @Test
    void aSystemIsNotBlamedForTheShutdownThatAnEarlierOneIgnored() {
        server.ignoresShutdown = true;
        inUse(server);
        declare(wish -> wish.state = "adopted");
        declare(wish -> wish.state = "retired");
        person.confirm();
        await(() -> status().reason() == Reason.POWER_NEVER_WENT_OFF);
        world.loseDataDirectory();
        world.settle();
        technician.install(server, 0, Content.BY_HAND);
        world.settle();

        person.confirm();
        await(() -> server.commands.size() > 1);

        assertEquals(List.of(PowerCommand.SHUTDOWN, PowerCommand.SHUTDOWN), server.commands);
    }

    @Test
    void aMachineThatIsOnAfterItsBmcWasAwayMayBeSomeoneElses() {
        server.disks[0] = Content.DATA;
        push(1, wish -> {});
        await(() ->
                world.latest.containsKey("host-0") && world.latest.get("host-0").reason() == Reason.DISK_NOT_EMPTY);
        server.deadBmc = true;
        await(() -> !server.on);
        technician.install(server, 0, Content.BY_HAND);
        await(() -> server.running != null);

        server.deadBmc = false;
        world.settle();

        assertSame(Content.BY_HAND, server.running);
    }

    @Test
    void aFirstBootThatAReplacedDaemonHeardOfCounts() {
        push(1, wish -> {});
        await(() -> server.installs == 1 && status().reason() == Reason.FIRST_BOOTING);
        Forge.Commit before = world.forge.main();
        world.daemon().pause(10_000);
        world.startAnother();
        await(() -> world.forge.main() != before);
        world.clock.run(2_000);
        DaemonProcess successor = world.daemon();
        successor.kill();
        person.forcePush(before);
        world.settle();
        server.commands.clear();

        world.start(successor.data, false);
        world.settle();

        assertEquals(List.of(), server.commands);
        assertPhase(Phase.READY);
    }

    @Test
    void anOldStatusDoesNotMakeARunningMachineIngotsOwn() {
        push(1, wish -> wish.hint = Wish.Hint.NONE);
        await(() -> server.on);
        world.clock.run(5_000);
        server.deadBmc = true;
        await(() -> status().reason() == Reason.SEVERAL_DISKS_MATCH);
        Forge.Commit justBlocked = world.forge.main();
        server.deadBmc = false;
        world.settle();
        technician.install(server, 0, Content.BY_HAND);
        world.settle();
        server.commands.clear();

        person.forcePush(justBlocked);
        world.loseDataDirectory();
        world.settle();

        assertEquals(List.of(), server.commands);
    }

    @Test
    void aMachineThatWasSeenOffIsNoLongerOneThatIngotStarted() {
        server.disks[0] = Content.DATA;
        server.noLink = true;
        push(1, wish -> {});
        await(() -> server.running != null);
        world.restart();
        technician.switchOff(server);
        await(() -> world.oracle.stops.wasReadOff(server));
        server.deadBmc = true;
        server.commands.clear();
        technician.switchOn(server);
        world.clock.run(30_000);

        server.deadBmc = false;
        world.settle();

        assertEquals(List.of(), server.commands);
    }

    @Test
    void anAttemptThatWentIntoAnUnansweredClaimHasStartedNothing() {
        server.disks[0] = Content.DATA;
        person.edit(wishes -> wishes.put(0, new Wish("host-0", 0)));
        world.startAnother();
        await(() -> !world.daemon().fetches().isEmpty());
        world.forge.down = true;
        world.clock.run(5_000);
        world.forge.down = false;
        world.forge.losesAReply = true;
        await(() -> !world.forge.losesAReply);

        technician.switchOn(server);
        world.settle();

        assertEquals(List.of(), server.commands);
    }

    @Test
    void aMachineThatMayNoLongerBeStoppedAsksForNoConsentToCutItsPower() {
        server.ignoresShutdown = true;
        server.disks[1] = Content.stamped("elsewhere", null);
        server.bootsFrom = 1;
        declare(wish -> wish.hint = Wish.Hint.SERIAL);
        technician.switchOn(server);
        world.settle();
        person.confirm();
        await(() -> status().reason() == Reason.POWER_NEVER_WENT_OFF);
        person.edit(wishes -> wishes.remove(0));
        await(() -> status().reason() == Reason.NOT_DECLARED);
        declare(wish -> wish.hint = Wish.Hint.SERIAL);
        assertEquals(Reason.HOST_IN_USE, status().reason());
        assertFalse(person.confirm(), "Nothing is held.");
        assertTrue(server.on);
    }

    @Test
    void aWriteThatEndsAfterItsDeadlineStartsNoSystemForTheNextTryToForceOff() {
        push(1, wish -> {});
        await(() -> server.writing);
        technician.switchOff(server);
        world.clock.run(Person.INSTALL - 60_000);
        server.networkFirst = server.slowWrite = true;
        technician.switchOn(server);
        world.settle();
        assertPhase(Phase.READY);
        assertEquals(1, server.installs);
        assertFalse(server.commands.contains(PowerCommand.OFF), server.commands::toString);
    }

    @Test
    void aMachineThatANewDaemonSawOffAndDidNotStartIsSomeoneElses() {
        server.disks[0] = Content.DATA;
        push(1, wish -> {});
        await(() -> world.status().containsKey("host-0") && status().reason() == Reason.CHANGING_POWER);
        world.restart();
        long before = server.requests;
        await(() -> server.requests > before + 1);
        server.deadBmc = true;
        world.clock.run(2_000);
        technician.switchOn(server);
        server.deadBmc = false;
        world.settle();

        assertEquals(Reason.HOST_IN_USE, status().reason());
        assertEquals(List.of(), server.commands);
    }

    @Test
    void aRenameDoesNotMakeAMachineThatSomeoneElseStartedIngotsOwn() {
        server.disks[0] = Content.DATA;
        push(1, wish -> {});
        await(() ->
                world.latest.containsKey("host-0") && world.latest.get("host-0").reason() == Reason.CHANGING_POWER);
        push(1, wish -> wish.name = "renamed");
        technician.switchOn(server);
        world.settle();

        assertEquals(Reason.HOST_IN_USE, world.status("renamed").reason());
        assertEquals(List.of(), server.commands);
    }

    @Test
    void theWaitForAConfirmationDoesNotUseUpTheTimeToSwitchOff() {
        declare(wish -> {
            wish.profile = false;
            wish.power = "off";
        });
        server.ignoresShutdown = true;
        inUse(server);
        await(() -> world.latest.get("host-0").reason() == Reason.CHANGING_POWER);
        declare(wish -> wish.macOf = 5);
        assertEquals(Reason.CONFIRMATION_NEEDED, status().reason());
        world.log.clear();
        server.ignoresShutdown = false;
        declare(wish -> wish.macOf = 0);

        assertFalse(server.on);
        assertFalse(log().contains("PowerNeverWentOff"), this::log);
    }

    @Test
    void aMachineThatSomeoneStartsDuringAnOutageBetweenTwoTriesIsSomeoneElses() {
        server.disks[0] = Content.DATA;
        server.noLink = true;
        push(1, wish -> {});
        await(() ->
                world.latest.containsKey("host-0") && world.latest.get("host-0").phase() == Phase.FAILED);
        world.daemon().pause(3 * World.MINUTE);
        server.commands.clear();
        technician.switchOff(server);
        technician.switchOn(server);
        world.settle();

        assertEquals(List.of(), server.commands);
        assertEquals(Reason.HOST_IN_USE, status().reason());
        assertTrue(status().message().contains("no DHCP request"), status().message());
        int commits = world.forge.commits;
        world.restart();
        world.settle();
        assertEquals(commits, world.forge.commits);
    }

    @Test
    void aDaemonThatTakesOverAsksAgainBeforeItOffersToCutThePower() {
        server.ignoresShutdown = true;
        declare(wish -> {});
        declare(wish -> wish.power = "off");
        Forge.Commit held = world.forge.main();
        confirm();
        declare(wish -> wish.power = "on");
        server.commands.clear();
        person.forcePush(held);
        world.loseDataDirectory();
        world.settle();
        confirm();

        assertEquals(
                List.of(PowerCommand.SHUTDOWN, PowerCommand.OFF),
                server.commands.stream().distinct().toList());
    }

    @Test
    void aDaemonThatTakesOverAnAttemptDoesNotKnowWhoStartedTheMachine() {
        server.disks[0] = Content.DATA;
        server.noLink = true;
        push(1, wish -> {});
        await(() -> world.status().containsKey("host-0") && status().reason() == Reason.NETWORK_BOOTING);
        world.forge.down = true;
        technician.switchOff(server);
        await(() -> world.oracle.stops.wasReadOff(server));
        world.clock.run(5_000);
        technician.switchOn(server);
        world.clock.run(2 * World.MINUTE);
        world.loseDataDirectory();
        world.forge.down = false;
        server.commands.clear();
        world.settle();
        assertEquals(List.of(), server.commands);
    }

    @Test
    void aSystemThatSomeoneStartsBeforeItsIsoIsEjectedIsAskedToShutDown() {
        server.byMedia = true;
        server.set(Fault.INSTALL_NEVER_BOOTS, true);
        push(1, wish -> {});
        await(() -> server.installs == 1);
        server.deadBmc = true;
        await(() -> !server.on);
        technician.switchOn(server);
        await(() -> server.running != null);
        world.clock.run(35_000);
        server.commands.clear();
        server.deadBmc = false;
        world.settle();

        assertEquals(PowerCommand.SHUTDOWN, server.commands.get(0));
    }
}
