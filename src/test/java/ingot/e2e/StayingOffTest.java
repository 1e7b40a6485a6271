package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.BmcAddress.Protocol;
import ingot.simulator.Fault;
import ingot.simulator.RackPlan;
import ingot.status.Phase;
import ingot.status.Reason;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Checks that each BMC driver reports an open chassis or a power fault, and that ingot then leaves the machine off. */
@Tag("long")
class StayingOffTest extends Site {
    @Scenario
    void aMachineThatGoesOffWithAnOpenChassisOrAPowerFaultStaysOff() throws IOException {
        build(RackPlan.of(5).withProtocols(Protocol.IPMI, Protocol.REDFISH_HTTP));
        pushRack();
        start();
        awaitPhase(Phase.READY, hosts());
        hosts(1, 2).forEach(host -> host.set(Fault.CHASSIS_OPEN));
        hosts(3, 4).forEach(host -> host.set(Fault.POWER_FAULT));
        List<String> touches = touches(hosts(1, 2, 3, 4));

        hosts().forEach(host -> host.machine().setPower(false));
        awaitReason(Reason.POWER_DRIFT, hosts(1, 2, 3, 4));
        await("the sound machine to be switched on", () -> host(5).machine().isOn());

        Checkout status = letPass(hosts());
        hosts(1, 2).forEach(host -> assertContains(status.of(host).message(), "chassis was opened"));
        hosts(3, 4).forEach(host -> assertContains(status.of(host).message(), "a power fault"));
        assertEquals(touches, touches(hosts(1, 2, 3, 4)));
    }
}
