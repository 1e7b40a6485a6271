package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.boot.BootHosts;
import ingot.fleet.Answer;
import ingot.fleet.Mac;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import ingot.status.report.BootEvent;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/**
 * Faults that last: each gets a status that names it, and none makes the daemon spin, hammer a machine or give up on
 * others.
 */
class PersistenceTest {
    private final World world = new World(3, 3);
    private final Person person = world.person;
    private final Server first = world.servers.get(0);

    private void start() {
        person.edit(wishes -> world.servers.forEach(
                server -> wishes.put(server.number, new Wish("host-" + server.number, server.number))));
        world.startAnother();
    }

    private void await(String host, Predicate<HostRecord> condition) {
        assertTrue(
                world.clock.runUntil(
                        () -> condition.test(world.latest.getOrDefault(host, HostRecord.NEW)), 60 * World.MINUTE),
                () -> "" + world.latest.get(host));
    }

    @Test
    void aBmcThatSaysNeitherOnNorOffFailsItsHost() {
        first.vagueBmc = true;
        start();
        world.settle();
        assertEquals(
                List.of(Phase.EXCLUDED, Reason.BMC_ERROR),
                List.of(world.status("host-0").phase(), world.status("host-0").reason()));
        assertEquals(List.of(), first.commands);
    }

    @Test
    void aHostThatIsExcludedBeforeItsFailureIsSavedDoesNotStayInTheInstaller() {
        world.faults.journalDelay = 500;
        first.set(Fault.NO_DISK, true);
        start();
        world.settle();
        assertEquals(Phase.EXCLUDED, world.status("host-0").phase());
        assertFalse(first.on);
    }

    @Test
    void aFaultThatAllMeetInTheMiddleOfTheirAttemptsIsOvercome() {
        start();
        world.servers.forEach(server -> await("host-" + server.number, record -> record.activeAttempt() != null));
        world.servers.forEach(server -> server.untrustedBmc = true);
        world.clock.run(30 * World.MINUTE);
        assertEquals(1, world.daemon().engine.view().status().problems().size());
        world.servers.forEach(server -> server.untrustedBmc = false);
        world.settle();
        world.status().values().forEach(record -> assertEquals(Phase.READY, record.phase()));
    }

    @Test
    void aFloodOfRequestsInAnArmedHostsNameMakesOneTask() {
        start();
        BootHosts desk = world.daemon().engine.bootHosts();
        Mac mac = new Mac(Server.mac(0));
        assertTrue(world.clock.runUntil(
                () -> desk.byMac(mac) != null && desk.byMac(mac).installer() != null, 60 * World.MINUTE));
        long before = world.clock.pending();
        for (int request = 0; request < 10_000; request++) desk.saw(mac, BootEvent.DHCP_AS_UEFI);
        assertEquals(before + 1, world.clock.pending());
        await("host-0", record -> record.phase() == Phase.READY);
    }

    @Test
    void aFaultOfOursBacksOffThoughItUsesNoTry() {
        world.faults.downloadError = 1;
        start();
        world.clock.run(60 * World.MINUTE);
        // Five pauses that double from 9 s, then 5 minutes each.
        assertTrue(first.powerOns > 10 && first.powerOns < 18, () -> first.powerOns + " power-ons");
        world.faults.stop();
        await("host-0", record -> record.phase() == Phase.READY);
    }

    @Test
    void aSystemIsAskedToShutDownHoweverLongItsBmcWasSilent() {
        start();
        world.settle();
        first.commands.clear();
        first.deadBmc = true;
        person.edit(0, wish -> wish.power = "off");
        world.clock.run(2 * World.MINUTE);
        first.deadBmc = false;
        world.settle();
        assertEquals(List.of(Bmc.PowerCommand.SHUTDOWN), first.commands);
    }

    @Test
    void aCancelAnswersOneFailureAndNotTheNext() {
        person.onFailure = "ask";
        first.noLink = true;
        start();
        world.settle();
        assertEquals(HostRecord.Wait.ANSWER, world.status("host-0").waitsFor());
        person.answer(Answer.Choice.CANCEL, List.of("host-0"));
        person.edit(1, wish -> wish.reinstall = 1);
        world.settle();
        assertEquals(Reason.INSTALLS_CANCELLED, world.status("host-1").reason());

        person.edit(0, wish -> wish.takeover = true);
        world.settle();
        assertEquals(HostRecord.Wait.ANSWER, world.status("host-0").waitsFor());
        assertEquals(2, world.servers.get(1).installs);
    }

    @Test
    void aRebootIsOffThenTheOverrideThenOnAndAShutdownThatIsIgnoredIsForcedAfterItsGrace() {
        start();
        world.settle();
        first.commands.clear();
        first.ignoresShutdown = true;
        person.edit(0, wish -> wish.reinstall = 1);
        assertTrue(world.clock.runUntil(() -> !first.commands.isEmpty(), 5 * World.MINUTE));
        // The grace is a third of timeouts.bmc.
        world.clock.run(World.MINUTE - 5_000);
        assertEquals(List.of(Bmc.PowerCommand.SHUTDOWN), first.commands);
        world.settle();
        assertEquals(
                List.of(Bmc.PowerCommand.SHUTDOWN, Bmc.PowerCommand.OFF, Bmc.BootDevice.NETWORK, Bmc.PowerCommand.ON),
                first.commands);
    }

    @Test
    void aPasswordThatIpmiRefusedIsNotOfferedOverRedfish() {
        first.password = "another";
        start();
        await("host-0", record -> record.reason() == Reason.BMC_AUTH_REFUSED);
        person.edit(0, wish -> wish.scheme = "redfish");
        world.clock.run(10 * World.MINUTE);
        assertEquals(1, first.refusedLogins);
        assertTrue(
                world.status("host-0").message().contains("redfish://"),
                world.status("host-0").message());
    }

    @Test
    void aDaemonWhoseFirstClaimLosesToAnEmptiedRepositoryLetsGoOfTheHosts() {
        first.deadBmc = true;
        person.edit(wishes -> {
            wishes.put(0, new Wish("host-0", 0));
            wishes.get(0).profile = false;
        });
        world.startAnother();
        await("host-0", record -> record.declared() != null);
        person.emptyRepository();
        world.clock.run(World.MINUTE);
        first.deadBmc = false;
        world.settle();
        assertEquals(List.of(), first.commands);
    }

    @Test
    void aMachineThatStartsJustBeforeTheBmcsDeadlineIsInstalled() {
        start();
        await("host-0", record -> record.phase() == Phase.PROVISIONING);
        first.deadBmc = true;
        world.clock.run(150_000);
        first.deadBmc = false;
        assertTrue(world.clock.runUntil(() -> first.on, 30_000));
        first.deadBmc = first.noLink = true;
        world.clock.run(30_000);
        first.deadBmc = first.noLink = false;
        world.settle();
        assertEquals(Phase.READY, world.status("host-0").phase());
    }
}
