package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.Problem;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Checks the cases in which ingot must not exclude a host that fails. */
@Tag("long")
class ExclusionGuardsTest extends Site {
    @Scenario
    void noMoreThanMaxExcludedButAlwaysOne() throws IOException {
        build(5);
        List<SimulatedHost> bad = hosts(1, 2, 3);
        bad.forEach(host -> host.set(Fault.NO_DISK));
        pushRack("retries: 0", "maxExcluded: 0");
        start();
        awaitPhase(Phase.READY, allBut(bad));

        awaitStatus("two to be kept in", status -> keptIn(status) == 2);
        assertEquals(1, letPass().exclusions().size());

        pushFleet("retries: 0", "maxExcluded: 40%");
        awaitStatus("one to be kept in", status -> keptIn(status) == 1 && status.count(Phase.EXCLUDED) == 2);
        assertEquals(2, letPass().exclusions().size());
    }

    private long keptIn(Checkout status) {
        return hosts().stream()
                .filter(host -> String.valueOf(status.of(host).remedy()).contains("maxExcluded is reached"))
                .count();
    }

    @Scenario
    void neverAHostThatHasBeenReady() throws IOException {
        bringUp(1, "retries: 0");
        host(1).set(Fault.WRITE_ERROR);

        pushHosts(hosts(), "reinstall: 1");
        awaitReason(Reason.WRITE_FAILED, hosts());

        Checkout status = letPass(hosts());
        assertEquals(Phase.FAILED, status.of(host(1)).phase());
        assertContains(status.of(host(1)).remedy(), "node-01 has worked before, so ingot does not exclude it");
        assertEquals(List.of(), status.exclusions());
    }

    @Scenario
    void neverWhileTheBootServiceLacksItsFiles() throws IOException {
        build(2);
        Files.move(rack.bootFiles(), dir.resolve("aside"));
        pushRack("retries: 0");
        assertContains(
                String.join("\n", start().log()),
                "lacks vmlinuz, initrd, undionly.kpxe, snponly.efi. Run: sudo ingot-build-installer "
                        + rack.bootFiles());

        awaitReason(Reason.BOOT_SERVICE_OFF, hosts());
        assertEquals(List.of(), letPass(hosts()).exclusions());
        assertUntouched(hosts());

        Files.move(dir.resolve("aside"), rack.bootFiles());
        awaitPhase(Phase.READY, hosts());
    }

    @Scenario
    void aWholeRackThatFailsAlikeIsReportedOnceAndOneHostRetriesForIt() throws IOException {
        build(RackPlan.of(8).withRacks(2));
        List<SimulatedHost> dark = hosts(1, 2, 3, 4);
        dark.forEach(host -> host.set(Fault.NO_LINK));
        pushRack("retries: 0");
        start();
        awaitPhase(Phase.READY, allBut(dark));

        pushFleet("retries: 0", "timeouts: {bmc: 2m, networkBoot: 2s}");
        Checkout status =
                awaitStatus("the problem", pulled -> !pulled.fleet().problems().isEmpty());
        assertEquals(1, status.fleet().problems().size());
        assertContains(status.fleet().problems().get(0).message(), "4 hosts in the rack 'r1' fail with NoDhcpRequest");
        await(
                "two retries",
                () -> dark.stream().mapToInt(host -> host.counts().boots()).sum() >= 6);
        history()
                .dropWhile(past -> past.fleet().problems().isEmpty())
                .forEach(past -> assertTrue(past.count(Phase.PROVISIONING) <= 1, past::toString));

        awaitRevision(pushFleet("retries: 0", "timeouts: {bmc: 2m, networkBoot: 30s}"));
        dark.forEach(SimulatedHost::clearFaults);
        assertEquals(List.of(), awaitPhase(Phase.READY, hosts()).fleet().problems());
        assertTrue(history().allMatch(past -> past.exclusions().isEmpty()));
    }

    @Scenario
    void aWholeProfileThatNeverBootsIsReportedOnceAndNotWrittenAgain() throws IOException {
        build(RackPlan.of(4).withRacks(4));
        hosts().forEach(host -> host.set(Fault.INSTALL_NEVER_BOOTS));
        pushRack("retries: 0");
        start();
        awaitReason(Reason.FIRST_BOOTING, hosts());

        pushFleet("retries: 0", "timeouts: {bmc: 2m, networkBoot: 2s, firstBoot: 1s}");
        Checkout status =
                awaitStatus("the problem", pulled -> !pulled.fleet().problems().isEmpty());
        await(
                "two retries",
                () -> hosts().stream().mapToInt(host -> host.counts().boots()).sum() >= 10);

        assertEquals(
                List.of(Rack.PROFILE_PATH),
                status.fleet().problems().stream().map(Problem::file).toList());
        assertContains(status.fleet().problems().get(0).message(), "4 hosts of the profile 'simulated'");
        assertEquals(List.of(), pull().exclusions());
        hosts().forEach(host -> assertEquals(1, host.counts().writesBegun()));
    }

    @Scenario
    void aSecretThatAllItsUsersRefuseIsReportedOnce() throws IOException {
        build(RackPlan.of(4).withSharedSecret());
        host(1).set(Fault.WRONG_PASSWORD);
        pushRack("retries: 0");
        start();

        awaitReason(Reason.BMC_AUTH_REFUSED, hosts());
        Checkout status = letPass();

        assertEquals(1, status.fleet().problems().size());
        assertContains(status.fleet().problems().get(0).message(), "4 hosts that use the secret 'bmc'");
        assertEquals(List.of(), status.exclusions());
        hosts().forEach(host -> assertEquals(1, host.counts().refusedLogins()));

        host(1).clearFaults();
        assertEquals(List.of(), awaitPhase(Phase.READY, hosts()).fleet().problems());
    }
}
