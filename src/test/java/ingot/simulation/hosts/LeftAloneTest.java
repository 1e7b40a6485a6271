package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Image;
import ingot.simulation.world.Server;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what the status and the plan say about hosts that ingot leaves as they are. */
class LeftAloneTest extends HostScene {
    @Test
    void anExcludedHostKeepsItsRemedyWhenItsProfileChanges() {
        server.noLink = true;
        declare(wish -> {});
        assertPhase(Phase.EXCLUDED);
        String advice = status().remedy().replaceFirst(" \\(Once that is fixed.*", "");
        assertTrue(advice.startsWith("Check the cable"), advice);

        person.change(terms -> terms.image = Image.good(1));
        world.settle();

        assertPhase(Phase.EXCLUDED);
        assertEquals(
                advice + " (The host or its profile has changed since, but the host stays excluded."
                        + " To readmit it, delete exclusions/host-0.yaml: ingot readmit host-0)",
                status().remedy());
    }

    @Test
    void aReadyHostThatIsDeclaredOffSaysThatItIsOff() {
        declare(wish -> {});
        declare(wish -> wish.power = "off");
        assertFalse(server.on);
        assertPhase(Phase.READY);
        assertEquals("The host is off, as declared.", status().message());

        server.deadBmc = true;
        world.clock.run(10 * World.MINUTE);
        assertPhase(Phase.READY);
        assertEquals("The host is declared off, but the BMC does not say whether it is.", status().message());

        server.deadBmc = false;
        declare(wish -> wish.power = "on");
        assertEquals("The host was installed, and has booted.", status().message());
    }

    @Test
    void aPlanLeavesOutTheHostsThatWereAlreadyLeftAlone() {
        inUse(world.servers.get(3));
        world.servers.get(1).noLink = true;
        declare(4, wish -> {});
        person.edit(2, wish -> wish.state = "paused");
        assertEquals(List.of("HOLD host-2"), planned());
        world.settle();
        assertEquals(Phase.EXCLUDED, world.status("host-1").phase());
        assertEquals(Reason.HOST_IN_USE, world.status("host-3").reason());

        person.edit(0, wish -> wish.reinstall = 1);

        assertEquals(List.of("WIPE host-0"), planned());
        assertEquals(3, person.plan().unchanged());
    }

    @ParameterizedTest
    @ValueSource(strings = {"reinstall", "power", "retire"})
    void aPlanShowsAnEditThatAnExclusionKeepsFromTakingEffect(String edit) {
        declare(wish -> {});
        person.exclude("host-0");
        world.settle();
        assertEquals(List.of(), person.planNow().steps());

        person.edit(0, wish -> {
            switch (edit) {
                case "reinstall" -> wish.reinstall = 1;
                case "power" -> wish.power = "off";
                default -> wish.state = "retired";
            }
        });

        assertEquals(List.of("HOLD host-0"), planned());
    }

    @ParameterizedTest
    @ValueSource(strings = {"reinstall", "retire"})
    void aPlanShowsThatAnEditDoesNotReadmitAHostThatWasNeverInstalled(String edit) {
        server.noLink = true;
        declare(wish -> {});

        person.edit(0, wish -> {
            if (edit.equals("reinstall")) wish.reinstall = 1;
            else wish.state = "retired";
        });

        assertEquals(List.of("HOLD host-0"), planned());
    }

    @Test
    void aPlanShowsThatAPausedHostIsNotSwitchedOn() {
        declare(wish -> {});
        declare(wish -> wish.power = "off");
        declare(wish -> wish.state = "paused");
        assertEquals(List.of(), person.planNow().steps());

        person.edit(0, wish -> wish.power = "on");

        assertEquals(List.of("HOLD host-0"), planned());
    }

    @Test
    void aPlanShowsThatCorrectingABmcAddressDoesNotEndAPersonsExclusion() {
        server.noLink = true;
        declare(wish -> {});
        person.exclude("host-0");
        world.settle();
        assertEquals(List.of(), person.planNow().steps());

        person.edit(0, wish -> wish.bmcOf = 1);

        assertEquals(List.of("HOLD host-0"), planned());
    }

    @Test
    void aPlanKeepsShowingAStepThatWaitsForAConfirmation() {
        server.disks[0] = Server.Content.DATA;
        declare(wish -> {});
        assertPhase(Phase.BLOCKED);

        assertEquals(
                List.of(true),
                person.planNow().steps().stream().map(Plan.Step::held).toList());
    }

    private List<String> planned() {
        return person.plan().steps().stream()
                .map(step -> step.action() + " " + step.host())
                .toList();
    }
}
