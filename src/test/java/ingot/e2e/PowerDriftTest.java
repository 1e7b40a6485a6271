package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Checks what the daemon does when a Ready host's power differs from the declared power, or its BMC is lost. */
@Tag("long")
class PowerDriftTest extends Site {
    @Scenario
    void restoreSwitchesAHostBackOnButNotTwiceWithinAnHour() throws IOException {
        bringUp(3, "powerDrift: restore");

        hosts().forEach(host -> host.machine().setPower(false));
        await(
                "them to run again",
                () -> hosts().stream().allMatch(host -> host.machine().running().isPresent()));
        awaitEach(hosts(), "to be restored", record -> record.phase() == Phase.READY && record.switchedOffAt() != null);
        assertInstalled(1, hosts());

        List<String> touches = touches(hosts());
        hosts().forEach(host -> host.machine().setPower(false));
        awaitReason(Reason.POWER_DRIFT, hosts());

        assertContains(letPass(hosts()).of(host(1)).message(), "twice within an hour");
        assertEquals(touches, touches(hosts()));
    }

    @Scenario
    void reportLeavesAHostOffAndSaysSo() throws IOException {
        bringUp(3, "powerDrift: report");
        List<String> touches = touches(hosts());

        hosts().forEach(host -> host.machine().setPower(false));
        awaitReason(Reason.POWER_DRIFT, hosts());

        HostRecord record = letPass(hosts()).of(host(1));
        assertEquals(Power.OFF, record.power());
        assertContains(record.message(), "off, but declared on");
        assertEquals(touches, touches(hosts()));

        hosts().forEach(host -> host.machine().setPower(true));
        awaitPhase(Phase.READY, hosts());
    }

    @Scenario
    void powerFollowsTheRepositoryEvenWhereDriftIsOnlyReported() throws IOException {
        bringUp(3, "powerDrift: report");

        pushHosts(hosts(), "power: off");
        awaitEach(hosts(), "to be off", record -> record.phase() == Phase.READY && record.power() == Power.OFF);
        assertTrue(hosts().stream().noneMatch(host -> host.machine().isOn()));

        pushHosts(hosts(), "power: on");
        awaitEach(hosts(), "to be on", record -> record.phase() == Phase.READY && record.power() == Power.ON);
        assertInstalled(1, hosts());
    }

    @Scenario
    void aLostBmcIsAConditionOfAReadyHostAndRebootsNothing() throws IOException {
        bringUp(1, "retries: 0");
        List<String> touches = touches(hosts());

        host(1).set(Fault.BMC_PORT_CLOSED);
        Checkout status = awaitEach(
                hosts(), "to miss its BMC", record -> !record.conditions().isEmpty());
        assertEquals(
                Reason.BMC_CONNECTION_REFUSED,
                status.of(host(1)).conditions().get(0).reason());
        assertEquals(Phase.READY, letPass().of(host(1)).phase());

        host(1).clearFaults();
        awaitEach(hosts(), "to find its BMC", record -> record.conditions().isEmpty() && record.power() == Power.ON);
        assertEquals(touches, touches(hosts()));
    }
}
