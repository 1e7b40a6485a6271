package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that a forgotten host is gone for good, and comes to no harm if it is declared again. */
class ForgettingTest extends HostScene {
    private static final String REQUEST = DecisionFiles.answerPath("host-0");

    /** Removes host-0, and returns the last commit that declared it. */
    private Forge.Commit remove() {
        Forge.Commit declared = world.forge.main();
        person.edit(wishes -> wishes.remove(0));
        world.settle();
        assertEquals(Reason.NOT_DECLARED, status().reason());
        return declared;
    }

    private void forget() {
        assertEquals(List.of("host-0"), person.forget());
        world.settle();
        assertGone();
    }

    private void assertGone() {
        assertEquals(
                List.of(),
                world.forge.branches.get(world.statusBranch).files.keySet().stream()
                        .filter(path -> path.contains("host-0"))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {Forge.MAIN, "status"})
    void anEmptySlotIsGoneForGood(String statusBranch) {
        world.statusBranch = statusBranch;
        server.deadBmc = true;
        declare(2, wish -> {});
        assertPhase(Phase.EXCLUDED);
        remove();

        person.forget();
        assertEquals(
                List.of(Plan.Verb.FORGET),
                person.planNow().steps().stream().map(Plan.Step::action).toList());
        world.settle();
        assertGone();

        int commits = world.forge.commits;
        world.restart();
        world.settle();
        assertEquals(commits, world.forge.commits);
        world.loseDataDirectory();
        world.settle();
        assertEquals(Set.of("host-1"), world.status().keySet());
    }

    @Test
    void aReplacedDaemonDoesNotBringTheRecordBack() {
        declare(2, wish -> {});
        remove();
        var first = world.daemon().data;
        world.loseDataDirectory();
        world.settle();
        forget();

        world.daemon().kill();
        world.start(first, true);
        world.settle();

        assertGone();
    }

    @Test
    void forgettingEveryHostLeavesTheTakeoverOfAnotherMachineFree() {
        declare(wish -> {});
        remove();
        forget();
        Server other = world.servers.get(1);
        inUse(other);

        person.edit(wishes -> {
            wishes.put(1, new Wish("host-1", 1));
            wishes.get(1).takeover = true;
            wishes.get(1).hint = Wish.Hint.SERIAL;
        });
        world.settle();

        assertEquals(1, other.installs);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTakeoverThatARevertBringsBackIsHeld(boolean withAnotherPort) {
        server.terseBmc = true;
        declare(wish -> wish.takeover = true);
        Forge.Commit declared = remove();
        forget();
        long since = server.runsSince;

        person.revertTo(declared);
        if (withAnotherPort) person.edit(0, wish -> wish.macOf = 6);
        world.settle();

        assertEquals(Reason.CONFIRMATION_NEEDED, status().reason());
        assertEquals(since, server.runsSince);
        assertTrue(server.on);
    }

    @Test
    void aReinstallThatAnAdoptionSpentStaysSpent() {
        declare(wish -> {});
        declare(wish -> {
            wish.state = "adopted";
            wish.reinstall = 3;
        });
        declare(wish -> wish.state = "active");
        Forge.Commit declared = remove();
        forget();
        technician.switchOff(server);

        person.revertTo(declared);
        world.settle();
        assertPhase(Phase.READY);
        assertEquals(1, server.installs);

        declare(wish -> wish.reinstall = 4);
        assertEquals(2, server.installs);
    }

    @Test
    void anOldRequestDropsNoLaterRecord() {
        declare(wish -> {});
        Forge.Commit declared = remove();
        person.forget();
        String request = Forge.text(world.forge.main().files.get(REQUEST));
        world.settle();
        person.revertTo(declared);
        world.settle();
        remove();

        person.write(REQUEST, request);
        world.settle();

        assertEquals(Reason.NOT_DECLARED, status().reason());
    }

    @Test
    void aHostThatIsDeclaredAgainBeforeTheDaemonAnswersKeepsItsRecord() {
        declare(wish -> {});
        String install = status().installId();
        remove();
        person.forget();

        declare(wish -> {});

        assertPhase(Phase.READY);
        assertEquals(install, status().installId());
        assertTrue(world.forge.main().files.keySet().stream().noneMatch(REQUEST::equals));
    }

    @Test
    void aHostWithAWriteUnderWayIsNotForgotten() {
        push(1, wish -> {});
        await(() -> server.writing);
        technician.switchOff(server);
        remove();

        assertEquals(List.of(), person.forget());
    }

    @Test
    void aRecordThatKeepsAnotherHostOffItsMachineIsNotForgotten() {
        declare(wish -> {});
        remove();
        person.forget();
        person.edit(wishes -> {
            wishes.put(1, new Wish("host-1", 1));
            wishes.get(1).bmcOf = 0;
            wishes.get(1).takeover = true;
        });
        world.settle();

        assertEquals(Reason.NOT_DECLARED, status().reason());
        assertEquals(Reason.RECORD_CONFLICT, world.status("host-1").reason());
    }

    @Test
    void aTakeoverIsHeldThoughItsNameWasReusedBeforeTheRevert() {
        declare(wish -> wish.takeover = true);
        Forge.Commit declared = remove();
        forget();
        person.edit(wishes -> {
            wishes.put(0, new Wish("host-0", 1));
            wishes.get(0).profile = false;
        });
        world.settle();
        long since = server.runsSince;

        person.revertTo(declared);
        world.settle();

        assertEquals(Reason.CONFIRMATION_NEEDED, status().reason());
        assertEquals(since, server.runsSince);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTakeoverThatAPersonsExclusionHeldBackIsHeld(boolean replacesIngots) {
        inUse(server);
        server.deadBmc = replacesIngots;
        push(1, wish -> {
            wish.withoutMac = true;
            wish.serialOf = 0;
            wish.hint = Wish.Hint.SERIAL;
            wish.takeover = true;
        });
        if (replacesIngots) world.settle();
        person.exclude("host-0");
        world.settle();
        server.deadBmc = false;
        Forge.Commit declared = remove();
        forget();

        person.revertTo(declared);
        person.readmitAll();
        world.settle();

        assertEquals(Reason.CONFIRMATION_NEEDED, status().reason());
        assertEquals(0, server.installs);
    }

    @Test
    void aRefusedRequestIsLoggedAndLiftsNoExclusion() {
        declare(wish -> {});
        person.exclude("host-0");
        declare(wish -> wish.reinstall = 1);
        remove();
        person.forget();

        declare(wish -> wish.reinstall = 1);

        assertPhase(Phase.EXCLUDED);
        assertEquals(1, server.installs);
        assertEquals(
                1,
                world.log.stream()
                        .filter(line -> line.contains("The request to forget host-0 is refused."))
                        .count());
    }
}
