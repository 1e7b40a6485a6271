package ingot.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.harness.Waits;
import ingot.cli.harness.LiveFleet;
import ingot.cli.harness.Run;
import ingot.fleet.BmcAddress.Protocol;
import ingot.secrets.Credentials;
import ingot.simulator.Fault;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.SimulatedHost;
import ingot.simulator.ipmi.IpmiBmc;
import ingot.status.Phase;
import io.vertx.core.Vertx;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Tests {@code bmc.console} with a machine that has both a Redfish and an IPMI BMC. */
class ConsoleBesideRedfishTest {
    private static final String HOST = "node-01";
    private static final String OTHER = "node-02";

    private final Vertx vertx = Vertx.vertx();
    private LiveFleet site;
    private SimulatedHost host;

    @BeforeEach
    void build(@TempDir Path dir) throws IOException {
        site = new LiveFleet(dir, RackPlan.of(2).withProtocols(Protocol.REDFISH_HTTP));
        host = site.rack.host(HOST);
    }

    @AfterEach
    void stop() {
        site.close();
        Waits.result(vertx.close().toCompletionStage());
    }

    /** Gives the first machine an IPMI BMC, names it as the console of these hosts, and starts the daemon. */
    private SimulatedBmc start(Credentials login, String tuning, String... names) {
        SimulatedBmc ipmi = Waits.result(IpmiBmc.start(vertx, host.machine(), login, Set.of(3), 0));
        Map<String, String> files = new HashMap<>(site.rack.repository("retries: 0"));
        for (String name : names) {
            SimulatedHost each = site.rack.host(name);
            String fields = "$1console: %s$1ipmi: {%s}$0".formatted(ipmi.address(), tuning);
            files.put(each.path(), each.yaml().replaceFirst("(\\n +)credentials:", fields));
        }
        site.push(files);
        site.start();
        return ipmi;
    }

    private void assertRefused(String name, String words) {
        Run run = site.ask("console", name);
        assertEquals(1, run.status(), run.toString());
        assertTrue(run.err().contains(words), run.err());
    }

    @Test
    void aPersonTypesAtTheConsoleAndTheDaemonLogsOutWhenItStops() throws IOException {
        SimulatedBmc ipmi = start(host.bmcAccount().credentials(), "", HOST);
        site.await(HOST, Phase.READY);
        Pipe pipe = Pipe.open();
        var screen = new ByteArrayOutputStream();
        var news = new StringWriter();
        var command = new ConsoleCommand(Channels.newInputStream(pipe.source()), screen, descriptor -> false);
        var status = CompletableFuture.supplyAsync(
                () -> new CommandLine(command).setErr(new PrintWriter(news)).execute(site.withFlags(HOST)),
                task -> new Thread(task).start());
        Waits.until("the console is open", () -> news.toString().contains("Connected") || status.isDone());
        assertFalse(status.isDone(), news::toString);
        try (OutputStream keys = Channels.newOutputStream(pipe.sink())) {
            keys.write("hello\r".getBytes(UTF_8));
            Waits.until("the host echoes", () -> screen.toString(UTF_8).contains("hello"));
        }
        assertEquals(0, Waits.result(status));

        site.stop();
        assertEquals(new SimulatedBmc.Counts(ipmi.counts().requests(), 0, 0, 0), ipmi.counts());
    }

    @Test
    void theConsoleOfAFailedAttemptIsLoggedOnlyForTheHostThatHasOne() {
        site.rack.hosts().forEach(each -> each.set(Fault.WRITE_ERROR));
        start(host.bmcAccount().credentials(), "", HOST);
        Waits.until("the console is logged", () -> site.ask("logs", HOST).out().contains("console | Booting Linux"));
        Waits.until("the other fails", () -> site.record(OTHER).failure() != null);
        site.stop();
        site.start();
        Waits.until("its log is read", () -> site.ask("logs", OTHER).out().contains("installer |"));
        assertFalse(site.ask("logs", OTHER).out().contains("console |"));
    }

    @Test
    void aRefusedLoginIsNotRepeatedAndLeavesRedfishAlone() {
        SimulatedBmc ipmi =
                start(new Credentials(host.bmcAccount().credentials().username(), "another"), "", HOST);
        site.await(HOST, Phase.READY);
        for (int tries = 0; tries < 3; tries++) assertRefused(HOST, "Check that the account may use IPMI over LAN.");

        assertEquals(1, ipmi.counts().refusedLogins());
        assertNull(site.record(HOST).refusedLogin());
        assertTrue(site.ask("diag", HOST).out().contains("Power          on"));
    }

    @Test
    void aPasswordThatRedfishRefusesIsNotOfferedOverIpmi() {
        host.set(Fault.WRONG_PASSWORD);
        SimulatedBmc ipmi = start(host.bmcAccount().credentials(), "", HOST);
        Waits.until("the login is refused", () -> site.record(HOST).refusedLogin() != null);
        assertRefused(HOST, "could lock the account");
        assertEquals(0, ipmi.counts().requests());
    }

    @Test
    void theConsoleFollowsTheIpmiSettings() {
        start(host.bmcAccount().credentials(), "cipherSuite: 17", HOST);
        site.await(HOST, Phase.READY);
        assertRefused(HOST, "cipher suite");
    }

    @Test
    void aConsoleThatTwoHostsNameIsOpenedForNeither() {
        SimulatedBmc ipmi = start(host.bmcAccount().credentials(), "", HOST, OTHER);
        site.await(OTHER, Phase.READY);
        assertRefused(OTHER, "have the same console");
        assertEquals(0, ipmi.counts().requests());
    }
}
