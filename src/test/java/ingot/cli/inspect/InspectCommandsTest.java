package ingot.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.Diagnosis;
import ingot.bmc.SerialConsole;
import ingot.boot.harness.Waits;
import ingot.cli.AsciiJson;
import ingot.cli.harness.LiveFleet;
import ingot.cli.harness.Run;
import ingot.daemon.HostLog;
import ingot.daemon.HostReport;
import ingot.daemon.LogEntry;
import ingot.fleet.BmcAddress.Protocol;
import ingot.simulator.Fault;
import ingot.simulator.FreePorts;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.file.StatusYaml;
import ingot.status.host.HostRecord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Tests {@code diag}, {@code logs} and {@code console} against a daemon and a simulated rack. */
class InspectCommandsTest {
    private static final String REDFISH = "node-01";
    private static final String IPMI = "node-02";
    private static final String LOCKED_OUT = "node-03";
    private static final String WRITE_FAILS = "node-04";

    @TempDir
    static Path dir;

    private static LiveFleet site;

    @BeforeAll
    static void bringUp() throws Exception {
        site = new LiveFleet(dir, RackPlan.of(4).withProtocols(Protocol.REDFISH_HTTP, Protocol.IPMI));
        site.rack.host(LOCKED_OUT).set(Fault.WRONG_PASSWORD);
        site.rack.host(WRITE_FAILS).set(Fault.WRITE_ERROR);
        site.declare("retries: 0");
        site.start();
        site.await(REDFISH, Phase.READY);
        site.await(IPMI, Phase.READY);
        site.await(WRITE_FAILS, Phase.EXCLUDED);
        Waits.until("the login is refused", () -> site.record(LOCKED_OUT).reason() == Reason.BMC_AUTH_REFUSED);
    }

    @AfterAll
    static void tearDown() {
        site.close();
    }

    private static void assertInOrder(String text, String... parts) {
        int from = 0;
        for (String part : parts) {
            from = text.indexOf(part, from);
            assertTrue(from >= 0, "No '" + part + "' in its place in:\n" + text);
        }
    }

    private static void assertRefused(int status, String words, Run run) {
        assertEquals(status, run.status(), run.toString());
        assertInOrder(run.err(), words);
        assertEquals("", run.out());
    }

    @Test
    void diagShowsTheStatusTheBmcAndTheTimeline() {
        for (String host : List.of(REDFISH, IPMI)) {
            Run run = site.ask("diag", host);
            assertEquals(0, run.status(), run.err());
            assertInOrder(
                    run.out(),
                    host,
                    "Ready",
                    site.rack.host(host).bmcAddress().toString(),
                    "Power          on\n",
                    "Boot override",
                    "Health",
                    "Event log\n  20",
                    "Timeline",
                    "The host fetched the kernel.",
                    "Ready");
        }
    }

    @Test
    void diagOffersNoRefusedPasswordAgainAndShowsTheRest() {
        Run run = site.ask("diag", LOCKED_OUT);
        assertInOrder(
                run.out(), "BmcAuthRefused", "Remedy", "The BMC can't be asked.", "could lock the account", "Timeline");
        assertEquals(1, site.rack.host(LOCKED_OUT).counts().refusedLogins());
    }

    @Test
    void aHostIsFoundByNameMacOrAddress() throws IOException {
        String address =
                requireNonNull(requireNonNull(site.record(IPMI).declared()).address());
        String mac = site.rack.host(IPMI).machine().bootMac().text();
        for (String spelling : List.of(IPMI, address, mac, mac.replace(':', '-').toUpperCase(Locale.ROOT))) {
            JsonNode report = StatusYaml.JSON.readTree(
                    site.ask("diag", spelling, "--json").out());
            assertEquals(IPMI, report.at("/host").asText());
            assertEquals("on", report.at("/bmc/power").asText());
        }
        String otherPort = site.rack.host(REDFISH).machine().hardware().macs().get(1);
        assertInOrder(site.ask("diag", otherPort).out(), REDFISH);
        assertRefused(1, "fits several hosts: node-01, node-02", site.ask("logs", "127.0.0.1"));
    }

    @Test
    void eachMistakeIsNamed() throws IOException {
        String wrong = Files.writeString(dir.resolve("wrong"), "0".repeat(64)).toString();
        String notOne =
                Files.writeString(dir.resolve("not-one"), "a private note\n").toString();
        String nobody = "http://127.0.0.1:" + FreePorts.inARow(1);
        for (String command : List.of("diag", "logs", "console")) {
            assertRefused(1, "No host has the name, MAC or address 'no such/one'.", site.ask(command, "no such/one"));
            assertRefused(1, "needs the daemon's API token", Run.ingot(command, IPMI, "--server", site.server));
            assertRefused(
                    1, "refuses the token", Run.ingot(command, IPMI, "--server", site.server, "--token-file", wrong));
            assertRefused(1, "No daemon answers at " + nobody, Run.ingot(command, IPMI, "--server", nobody));
        }
        Run run = Run.ingot("diag", IPMI, "--server", site.server, "--token-file", notOne);
        assertRefused(1, "contains no API token", run);
        assertFalse(run.err().contains("private"));
        assertRefused(
                1, "no token file", Run.ingot("diag", IPMI, "--server", site.server, "--token-file", wrong + "x"));
        assertRefused(2, "--server takes the URL", Run.ingot("diag", IPMI, "--server", "127.0.0.1"));
        assertRefused(1, "The console needs IPMI", site.ask("console", REDFISH));
        assertRefused(1, "bmc.console", site.ask("console", REDFISH));
    }

    @Test
    void onlyStatusAndHealthGoWithoutTheToken() throws Exception {
        assertEquals(
                "rw-------",
                PosixFilePermissions.toString(Files.getPosixFilePermissions(site.data.resolve("api-token"))));
        HttpClient client = HttpClient.newHttpClient();
        for (String path :
                List.of("/healthz", "/readyz", "/api/v1/status", "/api/v1/hosts/node-02/logs", "/api/v1/x")) {
            HttpRequest request =
                    HttpRequest.newBuilder(URI.create(site.server + path)).build();
            assertEquals(
                    path.endsWith("z") || path.endsWith("status") ? 200 : 401,
                    client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode(),
                    path);
        }
    }

    @Test
    void theLogHasTheConsoleOnlyOfAnAttemptThatFailed() throws IOException {
        String good = site.ask("logs", IPMI).out();
        assertInOrder(good, "--- Attempt", "The host fetched the loader.", "installer | writing /dev/sda", "Ready");
        assertFalse(good.contains("console |"), good);
        String bad = site.ask("logs", WRITE_FAILS).out();
        assertInOrder(bad, "Failed", "console | Simulated server SIM00004: self-test", "console | Booting Linux");
        JsonNode log = StatusYaml.JSON.readTree(site.ask("logs", IPMI, "--json").out());
        assertTrue(log.findValuesAsText("source").containsAll(List.of("timeline", "installer")));
    }

    @Test
    void textFromABmcOrAHostStaysText() {
        String nasty = "\033]0;title\007\033[2Jhello\u009b\u202e";
        var entry = new LogEntry(Instant.EPOCH, LogEntry.Source.INSTALLER, nasty, nasty);
        var report = new HostReport(
                IPMI,
                HostRecord.NEW,
                nasty,
                new Diagnosis(Power.ON, nasty, nasty, List.of(new Diagnosis.Event(nasty, nasty, nasty))),
                null,
                List.of(entry));
        var text = new StringWriter();
        DiagCommand.print(report, new PrintWriter(text));
        LogsCommand.print(new HostLog(IPMI, List.of(entry)), new PrintWriter(text));
        text.append(AsciiJson.indented(report));
        assertInOrder(text.toString(), "hello", "installer | hello\n");
        assertTrue(text.toString().chars().allMatch(c -> c == '\n' || (c >= ' ' && c <= '~')), text.toString());
    }

    /** Runs {@code ingot console} with piped input. */
    private static final class Viewer {
        final ByteArrayOutputStream screen = new ByteArrayOutputStream();
        final OutputStream keys;
        final CompletionStage<Integer> status;

        Viewer(String host, boolean toTerminal) throws IOException {
            Pipe pipe = Pipe.open();
            keys = Channels.newOutputStream(pipe.sink());
            var news = new StringWriter();
            var command = new ConsoleCommand(
                    Channels.newInputStream(pipe.source()), screen, descriptor -> descriptor == 1 && toTerminal);
            status = CompletableFuture.supplyAsync(
                    () -> new CommandLine(command).setErr(new PrintWriter(news)).execute(site.withFlags(host)),
                    task -> new Thread(task).start());
            Waits.until("the console is open", () -> news.toString().contains("Connected"));
        }

        void await(String text) {
            Waits.until(
                    "the console shows " + text, () -> screen.toString(UTF_8).contains(text));
        }
    }

    @Test
    void viewersShareOneConsoleThroughAPowerCycleAndThenFreeIt() throws IOException {
        SimulatedHost host = site.rack.host(IPMI);
        var piped = new Viewer(IPMI, false);
        var terminal = new Viewer(IPMI, true);
        assertEquals(1, host.counts().openSessions());

        piped.keys.write("\033[31mred\035\r".getBytes(UTF_8));
        terminal.await("\033[31mred\035\r\n");
        piped.await("red\n");
        assertEquals("red\n", piped.screen.toString(UTF_8));

        synchronized (host.machine()) {
            host.machine().setPower(false);
            host.machine().setPower(true);
        }
        piped.await("node-02 login:");
        piped.keys.write("last words\r".getBytes(UTF_8));
        piped.keys.close();
        assertEquals(0, Waits.result(piped.status));
        assertInOrder(piped.screen.toString(UTF_8), "self-test", "last words");

        terminal.keys.write("still here\r".getBytes(UTF_8));
        terminal.await("still here");
        terminal.keys.close();
        assertEquals(0, Waits.result(terminal.status));
        Waits.until(
                "the console is free",
                () -> Waits.result(site.provisioner()
                        .engine()
                        .withBmc(IPMI, bmc -> bmc.console(output -> {}).thenAccept(SerialConsole::close))
                        .handle((done, error) -> error == null)));
    }
}
