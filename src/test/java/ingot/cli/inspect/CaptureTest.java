package ingot.cli.inspect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.ipmi.Ipmi;
import ingot.boot.harness.Waits;
import ingot.cli.harness.LiveFleet;
import ingot.cli.harness.Run;
import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.secrets.Credentials;
import ingot.simulator.Fault;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import io.vertx.core.Vertx;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how the daemon captures the console of an attempt when it is restarted, or the console is in use. */
class CaptureTest {
    private static final String HOST = "node-01";

    @TempDir
    Path dir;

    @Test
    void aRestartKeepsTheLogAndTheTokenAndTakesUpTheCapture() throws Exception {
        try (var site = new LiveFleet(dir, RackPlan.of(1).withProtocols(Protocol.IPMI))) {
            SimulatedHost host = site.rack.host(HOST);
            host.set(Fault.WRITE_STALLS);
            host.set(Fault.INSTALL_NEVER_BOOTS);
            site.declare("retries: 0", "timeouts: {firstBoot: 2s}");
            site.start();
            Waits.until("the write begins", () -> site.ask("logs", HOST).out().contains("installer | writing"));
            String before = site.ask("logs", HOST).out();
            String token = Files.readString(site.data.resolve("api-token"));
            site.stop();
            assertEquals(0, host.counts().openSessions());

            site.start();
            Waits.until("the daemon is back at the BMC", () -> host.counts().openSessions() == 1);
            host.clear(Fault.WRITE_STALLS);
            Waits.until(
                    "the panic is logged", () -> site.ask("logs", HOST).out().contains("console | Kernel panic"));
            assertTrue(site.ask("logs", HOST).out().startsWith(before));
            assertEquals(token, Files.readString(site.data.resolve("api-token")));
        }
    }

    @Test
    void aConsoleThatIsTakenChangesNothingAboutTheInstall() throws Exception {
        Vertx vertx = Vertx.vertx();
        try (var site = new LiveFleet(dir, RackPlan.of(1).withProtocols(Protocol.IPMI))) {
            SimulatedHost host = site.rack.host(HOST);
            Path secret = site.rack.secretsDir().resolve(host.secretName());
            Bmc other = new Ipmi(vertx, Duration.ofSeconds(30), () -> true)
                    .open(
                            new BmcSpec(
                                    host.bmcAddress(),
                                    host.secretName(),
                                    new BmcSpec.Trust.SystemStore(),
                                    null,
                                    BmcTuning.NONE),
                            new Credentials(
                                    Files.readString(secret.resolve("username")).strip(),
                                    Files.readString(secret.resolve("password")).strip()));
            Waits.result(other.console(output -> {}));
            site.declare("retries: 0");
            site.start();
            site.await(HOST, Phase.READY);
            assertEquals(1, host.counts().writesFinished());
            assertEquals(1, host.counts().powerOns());
            assertEquals(2, host.counts().openSessions());

            Run run = site.ask("console", HOST);
            assertEquals(1, run.status());
            assertEquals(
                    "The BMC of node-01 gives no console. The BMC's serial console is in use by someone else.\n",
                    run.err());
        } finally {
            Waits.result(vertx.close().toCompletionStage());
        }
    }
}
