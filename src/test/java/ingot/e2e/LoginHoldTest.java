package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Site;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Checks that the daemon does not repeat a login that a BMC has refused. These tests run one after the other, because
 * one of them is timed.
 */
@Tag("long")
class LoginHoldTest extends Site {
    @Test
    void aWrongPasswordShowsWithinFiveSecondsAfterOneLoginAndCorrectingTheSecretClearsIt() throws IOException {
        build(4);
        List<SimulatedHost> wrong = hosts(1, 2, 3);
        wrong.forEach(host -> host.set(Fault.WRONG_PASSWORD));
        SortedMap<String, String> files = rack.repository();
        wrong.forEach(host -> files.remove(host.path()));
        push(files);
        start();
        awaitPhase(Phase.READY, hosts(4));

        pushHosts(wrong);
        awaitPolls(1);
        long fetched = System.nanoTime();
        Checkout status = awaitReason(Reason.BMC_AUTH_REFUSED, wrong);
        Duration took = Duration.ofNanos(System.nanoTime() - fetched);

        assertTrue(took.toMillis() < 5000, took::toString);
        letPass();
        for (SimulatedHost host : wrong) {
            assertContains(status.of(host).message(), "refused the login in the secret '" + host.secretName() + "'");
            assertContains(status.of(host).remedy(), "Correct the secret '" + host.secretName() + "'");
            assertEquals(1, host.counts().refusedLogins(), host.name());
        }

        wrong.forEach(SimulatedHost::clearFaults);
        awaitPhase(Phase.READY, hosts());
    }

    @Test
    void aRefusedLoginIsNotTriedAgainAfterARestartOrTheLossOfTheDataDirectory() throws IOException {
        build(4);
        List<SimulatedHost> wrong = hosts(1, 2, 3);
        wrong.forEach(host -> host.set(Fault.WRONG_PASSWORD));
        pushRack();
        InProcess first = start();
        awaitReason(Reason.BMC_AUTH_REFUSED, wrong);
        awaitPhase(Phase.READY, hosts(4));

        first.close();
        InProcess second = start();
        letPass(hosts(4));
        second.close();
        deleteDataDirectory();
        start();
        awaitStatus("the claim", status -> status.epoch() == 2);
        Checkout status = letPass(hosts(4));

        for (SimulatedHost host : wrong) {
            assertEquals(1, host.counts().refusedLogins(), host.name());
            assertEquals(Reason.BMC_AUTH_REFUSED, status.of(host).reason());
        }
        assertTrue(status.files.values().stream().noneMatch(text -> text.contains("not-the-password")));
    }
}
