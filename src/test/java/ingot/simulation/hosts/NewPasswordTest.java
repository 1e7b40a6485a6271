package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.World;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ingot gives a BMC the Secret's new password itself, and always keeps a login. */
class NewPasswordTest extends HostScene {
    @BeforeEach
    void theSecretHasANewPassword() {
        world.password = "fresh";
        world.previousPassword = World.PASSWORD;
        person.terms.changePasswords = true;
    }

    private Condition condition() {
        return status().condition(Condition.PASSWORD_CURRENT);
    }

    private long changes() {
        return server.commands.stream().filter("password"::equals).count();
    }

    @ParameterizedTest(name = "the BMC demands it: {0}")
    @ValueSource(booleans = {false, true})
    void aNewHostGetsThePasswordBeforeItsInstall(boolean demanded) {
        server.demandsNewPassword = demanded;
        declare(wish -> {});

        assertPhase(Phase.READY);
        assertEquals("password", server.commands.get(0));
        assertEquals(List.of("fresh", 1L, 1), List.of(server.password, changes(), server.refusedLogins));
        assertNull(condition());
    }

    @Test
    void nothingIsChangedUntilTheFleetAsksAndThePlanSaysSo() {
        person.terms.changePasswords = false;
        declare(wish -> {});
        assertEquals(Reason.BMC_HAS_PREVIOUS_PASSWORD, condition().reason());
        assertEquals(0, changes());

        person.change(terms -> terms.changePasswords = true);
        assertEquals(Plan.Verb.CHANGE_PASSWORD, person.plan().steps().get(0).action());
        world.settle();

        assertEquals("fresh", server.password);
        assertEquals(1, server.powerOns);
    }

    @Test
    void aDemandThatIngotMayNotMeetBlocksTheHostWithoutExcludingIt() {
        person.terms.changePasswords = false;
        server.demandsNewPassword = true;
        declare(wish -> {});
        world.clock.run(30 * World.MINUTE);

        assertPhase(Phase.BLOCKED);
        assertEquals(Reason.BMC_PASSWORD_EXPIRED, status().reason());
        assertEquals(1, server.refusedLogins);
    }

    @Test
    void aPasswordThatGitDoesNotHoldIsNotSet() {
        world.secretInGit = false;
        declare(wish -> {});

        assertEquals(World.PASSWORD, server.password);
        assertTrue(condition().message().contains("--secrets-dir"), condition().message());
    }

    @Test
    void noPasswordIsSetWhileGitIsUnreachable() {
        server.deadBmc = true;
        push(1, wish -> wish.profile = false);
        world.clock.run(World.MINUTE);
        world.forge.down = true;
        world.clock.run(World.MINUTE);
        server.deadBmc = false;
        world.clock.run(10 * World.MINUTE);
        assertEquals(World.PASSWORD, server.password);

        world.forge.down = false;
        world.settle();
        assertEquals("fresh", server.password);
    }

    @Test
    void aRefusalShowsTheRuleAndIsNotRepeatedAfterARestart() {
        server.refusesNewPasswords = true;
        declare(wish -> {});
        assertPhase(Phase.READY);
        assertEquals(Reason.BMC_PASSWORD_REFUSED, condition().reason());
        assertTrue(
                condition().message().endsWith("A password needs 30 digits."),
                condition().message());

        server.refusesNewPasswords = false;
        world.loseDataDirectory();
        world.settle();
        assertEquals(World.PASSWORD, server.password);

        person.change(terms -> terms.changePasswords = false);
        world.settle();
        person.change(terms -> terms.changePasswords = true);
        world.settle();
        assertEquals("fresh", server.password);
    }

    @Test
    void aBmcThatOnlySaysThatItTookThePasswordIsAskedTwice() {
        world.faults.ignored = 1;
        declare(wish -> {
            wish.profile = false;
            wish.power = "unmanaged";
        });

        assertEquals(2, changes());
        assertEquals(Reason.BMC_PASSWORD_REFUSED, condition().reason());
    }

    @Test
    void aDaemonThatDiesAsTheBmcTakesThePasswordLocksNobodyOut() {
        push(1, wish -> {});
        server.onPasswordChange = () -> world.daemon().kill();
        world.settle();

        assertPhase(Phase.READY);
        assertEquals(List.of("fresh", 1L, 2), List.of(server.password, changes(), server.refusedLogins));
    }

    @Test
    void theBmcOfAnotherMachineKeepsItsPassword() {
        declare(wish -> wish.serialOf = 1);

        assertEquals(Reason.IDENTITY_MISMATCH, status().reason());
        assertEquals(List.of(), server.commands);
    }

    @Test
    void aBmcThatShowsNothingGetsNoPasswordInPlaceOfAKnownMachine() {
        person.terms.changePasswords = false;
        declare(wish -> {});
        server.demandsNewPassword = true;
        world.clock.run(10 * World.MINUTE);
        person.change(terms -> terms.changePasswords = true);
        world.clock.run(30 * World.MINUTE);

        assertEquals(0, changes());
        assertTrue(
                condition().message().contains("bmc.tls.fingerprint"),
                condition().message());
    }

    @Test
    void aChangeThatKeepsFailingSaysWhy() {
        server.busyAtPasswordChange = true;
        declare(wish -> {});

        assertTrue(condition().message().endsWith("It is busy."), condition().message());
        int before = world.passwordOracle.judged;
        world.clock.run(60 * World.MINUTE);
        assertTrue(world.passwordOracle.judged - before <= 4, "the tries do not slow down");
    }

    @Test
    void aRestartLeavesTheConditionOfAPausedHostAsItIs() {
        server.busyAtPasswordChange = true;
        declare(wish -> {});
        declare(wish -> wish.state = "paused");
        Condition before = condition();

        world.restart();
        world.settle();

        assertEquals(before, condition());
    }
}
