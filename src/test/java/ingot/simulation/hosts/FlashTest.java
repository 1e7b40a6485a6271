package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.fleet.FirmwareSpec.Part;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Release;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.report.Inventory;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Firmware is brought to its declared version, by the rule for that harmful step. */
class FlashTest extends HostScene {
    private static final Release BIOS = new Release(Part.BIOS, Release.FACTORY + 1, false);
    private static final Release BMC = new Release(Part.BMC, Release.FACTORY + 1, false);

    private void running(int hosts) {
        world.servers.forEach(machine -> machine.chips.shown = true);
        declare(hosts, wish -> wish.scheme = "redfish");
    }

    private void declareFile(Release file) {
        person.change(terms -> terms.declare(file));
        world.settle();
    }

    private List<List<Release>> taken(int hosts) {
        return world.servers.stream()
                .limit(hosts)
                .map(machine -> machine.chips.taken)
                .toList();
    }

    private void untilWriting(Release file) {
        running(1);
        declareFile(file);
        assertTrue(person.confirm("host-0"));
        await(server.chips::writing);
    }

    @Test
    void theFirstHostOfAModelIsConfirmedByNameAndTheOthersOfThatModelFollow() {
        world.servers.get(1).chips.writesBiosAtStart = true;
        world.servers.get(3).model = "Two";
        running(4);

        declareFile(BIOS);
        assertEquals(
                List.of(true),
                person.planNow().steps().stream()
                        .filter(Plan.Step::held)
                        .map(Plan.Step::foreignData)
                        .toList());
        assertEquals(List.of(List.of(), List.of(), List.of(), List.of()), taken(4));

        confirm("from 1.5 to 1.6", "as the first of its model", BIOS.checksum());
        assertEquals(List.of(List.of(BIOS), List.of(BIOS), List.of(BIOS), List.of()), taken(4), this::log);
        assertTrue(
                world.status().values().stream()
                        .allMatch(host ->
                                host.phase() == Phase.READY && host.conditions().isEmpty()),
                this::log);
    }

    @Test
    void eachDowngradeNeedsItsOwnConfirmation() {
        running(2);
        var older = new Release(Part.BMC, Release.FACTORY - 1, false);

        declareFile(older);
        confirm("may be a downgrade");

        assertEquals(List.of(List.of(older), List.of()), taken(2));
        assertEquals(Reason.CONFIRMATION_NEEDED, world.status("host-1").reason());
    }

    @Test
    void aBadFileStopsAtOneHostWhichRunsAgain() {
        running(3);
        var bad = new Release(Part.BIOS, Release.FACTORY + 1, true);

        declareFile(bad);
        confirm();

        assertEquals(List.of(List.of(bad), List.of(), List.of()), taken(3));
        assertEquals(
                Reason.FLASH_FAILED,
                status().condition(Condition.FIRMWARE_CURRENT).reason());
        assertEquals(
                Reason.ROLL_HALTED,
                world.status("host-1").condition(Condition.FIRMWARE_CURRENT).reason());
        assertTrue(server.up);
    }

    @Test
    void aBmcThatShowsNoTaskAndNeedsARestartGetsOneLongAfterTheUpload() {
        server.chips.hidesTasks = server.chips.needsRestart = true;
        untilWriting(BMC);

        world.settle();

        assertEquals(BMC.number(), server.chips.version(Part.BMC));
        assertEquals(1, server.powerOns);
    }

    @Test
    void aDaemonWithANewKeyGoesOnWatchingTheWrite() {
        untilWriting(BIOS);

        world.loseKey();
        world.loseDataDirectory();
        await(() -> server.on || !server.chips.writing());
        assertFalse(server.on, this::log);
        world.settle();

        assertEquals(List.of(BIOS), server.chips.taken);
        assertTrue(server.up);
    }

    @Test
    void aReinstallWaitsForTheWriteToEnd() {
        untilWriting(BMC);

        declare(wish -> wish.reinstall = 1);

        assertEquals(List.of(2, BMC.number()), List.of(server.installs, server.chips.version(Part.BMC)));
    }

    @Test
    void aHostThatIsRetiredBeforeItsUpdateIsErasedWithoutIt() {
        running(1);
        declareFile(BIOS);

        declare(wish -> wish.state = "retired");
        assertEquals(List.of(), status().flashes());
        confirm("SN-0-0");

        assertPhase(Phase.RETIRED);
        assertEquals(List.of(), server.chips.taken);
    }

    @Test
    void aBiosAfterWhichTheFirstHostDoesNotBootStaysUnprovenThroughItsRescue() {
        person.terms.sshKeys = 1;
        person.terms.maxUnavailable = 2;
        running(2);
        server.set(Fault.INSTALL_NEVER_BOOTS, true);
        declareFile(BIOS);
        confirm();
        assertEquals(Reason.HOST_NOT_BACK, status().reason());

        declare(wish -> wish.state = "rescue");
        assertEquals(List.of(List.of(BIOS), List.of()), taken(2));

        server.set(Fault.INSTALL_NEVER_BOOTS, false);
        declare(wish -> wish.state = "active");
        assertEquals(List.of(List.of(BIOS), List.of(BIOS)), taken(2), this::log);
    }

    @Test
    void oneProbeThatFindsTheBmcBusyFailsNothing() {
        running(1);
        declareFile(BMC);
        world.clock.run(30 * World.MINUTE);
        server.chips.busyProbes = 1;

        confirm();

        assertEquals(List.of(BMC), server.chips.taken, this::log);
    }

    @Test
    void aRetryDoesNotSwitchAMachineWhoseBmcStillWrites() {
        server.chips.slowBy = 40 * World.MINUTE;
        untilWriting(BIOS);
        await(() -> status().reason() == Reason.FLASH_FAILED);

        person.retry(List.of("host-0"));
        await(() -> server.on);
        world.settle();

        assertEquals(List.of(BIOS), server.chips.taken);
        assertPhase(Phase.READY);
    }

    @Test
    void aSystemThatStartsBeforeIngotSwitchesItOnStillCountsAsBack() {
        server.chips.hidesTasks = true;
        untilWriting(BIOS);
        await(() -> !server.chips.writing());

        technician.switchOn(server);
        world.settle();

        assertPhase(Phase.READY);
    }

    @Test
    void aMachineThatWasJustSwitchedOffByHandIsNotTakenForOneThatIngotHasStopped() {
        running(1);
        declareFile(BIOS);
        assertTrue(person.confirm("host-0"));
        await(() -> world.latest.get("host-0").reason() == Reason.DRAINING);

        technician.stopWith(server, Inventory.Hazard.CHASSIS_OPEN);
        world.settle();

        assertEquals(Reason.POWER_DRIFT, status().reason());
        assertFalse(server.on);
    }
}
