package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.Bmc;
import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.FleetRepo;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BootMode;
import ingot.fleet.Problem;
import ingot.simulator.Chassis;
import ingot.simulator.Machine;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.simulator.Vendor;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks the usual path: one push installs the hosts, and the daemon then leaves them alone. */
class PushToReadyTest extends Site {
    @Scenario
    void onePushInstallsEveryKindOfHost() throws IOException {
        build(12);
        assertEquals(
                (long) Protocol.values().length * BootMode.values().length,
                hosts().stream()
                        .map(host -> List.of(host.bmcAddress().protocol(), host.bootMode()))
                        .distinct()
                        .count());
        start();

        String revision = pushRack();
        Checkout status = awaitPhase(Phase.READY, hosts());

        assertInstalled(1, hosts());
        assertEquals(revision, status.fleet().observedRevision());
        assertEquals(List.of(), status.fleet().problems());
        assertContains(status.page(), "12 hosts: 12 Ready.");
        for (SimulatedHost host : hosts()) {
            assertEquals(Power.ON, status.of(host).power());
            assertEquals(
                    host.machine().hardware().serial(),
                    status.of(host).hardware().serial());
            assertEquals(rack.image().checksum(), status.of(host).install().image());
            assertEquals(new Machine.Counts(1, 2, 0), host.machine().counts(), "Once the installer, once the disk");
        }
    }

    @Scenario
    void aRackWithOneHostOfEachVendorBecomesReadyAtTheFirstTry() throws IOException {
        build(RackPlan.of(Vendor.values().length).withVendors(Vendor.values()));
        assertEquals(
                List.of(Vendor.values()),
                hosts().stream().map(SimulatedHost::vendor).toList());
        // With a shorter BMC timeout, a driver makes shorter pauses between its tries.
        pushRack("timeouts: {bmc: 1m}");
        start();

        Checkout status = awaitPhase(Phase.READY, hosts());

        assertInstalled(1, hosts());
        for (SimulatedHost host : hosts()) {
            Vendor vendor = host.vendor();
            assertEquals(
                    new Machine.Counts(1, 2, 0), host.machine().counts(), vendor + ": the installer, then the disk");
            assertEquals(0, host.counts().refusedLogins(), vendor.name());
            if (vendor.manufacturer != null)
                assertEquals(vendor.manufacturer, status.of(host).hardware().manufacturer());
        }
    }

    @Scenario
    void hostsThatIgnitionSetsUpCallHomeToo() throws IOException {
        build(2);
        pushRack();
        push(ignitionProfile());
        start();

        awaitPhase(Phase.READY, hosts());

        assertInstalled(1, hosts());
    }

    @Scenario
    void aRepositoryOnThisMachineServesAsWell() throws IOException {
        build(3);
        flags.repo = repo.dir.toString();
        pushRack();
        start();

        awaitPhase(Phase.READY, hosts());

        assertInstalled(1, hosts());
    }

    @Scenario
    void aPowerCycleDoesNotReinstallAndRaisingReinstallDoesOnce() throws IOException {
        bringUp(4, "powerDrift: report");

        for (SimulatedHost host : hosts()) {
            host.machine().setPower(false);
            // Even a machine that is set to boot from the network first must not be reinstalled.
            host.machine().setBootOverride(new Chassis.BootOverride(Bmc.BootDevice.NETWORK, host.bootMode()));
            host.machine().setPower(true);
        }
        await(
                "them to run again",
                () -> hosts().stream().allMatch(host -> host.machine().running().isPresent()));
        letPass(hosts());
        assertInstalled(1, hosts());

        pushHosts(hosts(), "reinstall: 1");
        awaitEach(hosts(), "to be reinstalled", record -> record.phase() == Phase.READY && record.reinstall() == 1);
        letPass(hosts());
        assertInstalled(2, hosts());
    }

    @Scenario
    void aConvergedFleetMakesNoCommitChangesNothingAndLogsNothing() throws IOException {
        InProcess daemon = bringUp(3);
        String tip = repo.tip(FleetRepo.MAIN);
        List<String> touches = touches(hosts());
        List<String> log = daemon.log();

        letPass(hosts());
        letPass(hosts());
        assertEquals(log, daemon.log());
        assertEquals(tip, repo.tip(FleetRepo.MAIN), this::evidence);
        assertEquals(touches, touches(hosts()));
    }

    @Scenario
    void aRestartOnAConvergedFleetMakesNoCommitChangesNothingAndLogsNothing() throws IOException {
        bringUp(3).close();
        String tip = repo.tip(FleetRepo.MAIN);
        List<String> touches = touches(hosts());

        InProcess restarted = start();
        letPass(hosts());
        letPass(hosts());

        assertEquals(List.of(), restarted.log());
        assertEquals(tip, repo.tip(FleetRepo.MAIN), this::evidence);
        assertEquals(touches, touches(hosts()));
    }

    @Scenario
    void aBrokenFileFreezesItsOwnHostAndItsLineIsNamed() throws IOException {
        bringUp(2);
        List<String> touches = touches(hosts(1));
        String broken = host(1).yaml("reinstall: 1", "takover: true");

        push(Map.of(host(1).path(), broken, host(2).path(), host(2).yaml("reinstall: 1")));
        awaitEach(hosts(2), "to be reinstalled", record -> record.phase() == Phase.READY && record.reinstall() == 1);

        assertEquals(Phase.INVALID, pull().of(host(1)).phase());
        assertEquals(touches, touches(hosts(1)));
        assertEquals(1, pull().fleet().problems().size());
        Problem problem = pull().fleet().problems().get(0);
        assertEquals(host(1).path(), problem.file());
        assertEquals("  takover: true", broken.lines().toList().get(problem.line() - 1));
        assertContains(problem.message(), "takeover");

        pushHosts(hosts(1));
        assertEquals(List.of(), awaitPhase(Phase.READY, hosts()).fleet().problems());
        assertEquals(touches, touches(hosts(1)));
    }

    @Scenario
    void aRunningHostAndADiskWithDataAreLeftAloneUntilTakeover() throws IOException {
        build(2);
        host(1).rootDisk().putSystem("elder");
        host(1).machine().setPower(true);
        host(2).rootDisk().putData();
        pushRack();
        start();

        awaitReason(Reason.HOST_IN_USE, hosts(1));
        awaitReason(Reason.DISK_NOT_EMPTY, hosts(2));
        assertEquals(2, letPass(hosts()).count(Phase.BLOCKED));
        assertEquals(Optional.of("elder"), host(1).machine().running());
        assertEquals(0, host(1).counts().bmcChanges());
        assertEquals(0, host(2).counts().writesBegun());

        pushHosts(hosts(), "takeover: true");
        awaitPhase(Phase.READY, hosts());
        assertInstalled(1, hosts());
    }
}
