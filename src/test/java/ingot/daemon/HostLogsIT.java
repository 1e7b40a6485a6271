package ingot.daemon;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cli.harness.Run;
import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.Packaged;
import ingot.e2e.harness.Site;
import ingot.fleet.BmcAddress;
import ingot.simulator.Fault;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.status.Transition;
import ingot.status.file.StatusYaml;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Checks that hosts' logs and console captures are fed by the channel, which only the packaged daemon has. */
@Tag("long")
class HostLogsIT extends Site {
    private String logs(SimulatedHost host) {
        return Run.ingot(
                        "logs",
                        host.name(),
                        "--server",
                        "http://" + flags.listen(),
                        "--token-file",
                        flags.dataDir.resolve(ApiToken.FILE))
                .out();
    }

    private static void assertInOrder(String text, String... parts) {
        int from = 0;
        for (String part : parts) {
            from = text.indexOf(part, from);
            assertTrue(from >= 0, "No '" + part + "' in its place in:\n" + text);
        }
    }

    @Test
    void aHostsLogHasItsTimelineItsInstallersOutputAndTheConsoleOfAFailure() throws IOException {
        build(RackPlan.of(2).withProtocols(BmcAddress.Protocol.IPMI));
        host(2).set(Fault.WRITE_ERROR);
        pushRack("retries: 0");
        flags.more = List.of("--log-format=json");
        Packaged daemon = launch().awaitListening();
        await("the install to be logged", () -> logs(host(1)).contains("Ready"));
        await("the console to be logged", () -> logs(host(2)).contains("console |"));

        assertInOrder(
                logs(host(1)),
                "--- Attempt",
                "fetched the loader.",
                "fetched the kernel.",
                "installer | writing /dev/sda",
                "Ready");
        assertInOrder(logs(host(2)), "Failed", "console | Booting Linux");
        await(
                "the metrics to count it",
                () -> daemon.get("/metrics").body().contains("\ningot_host_transitions_total{phase=\"Ready\"} 1.0\n"));

        assertEquals(0, daemon.terminate(), daemon::toString);
        Set<String> threads = new TreeSet<>();
        for (String line : daemon.log()) {
            JsonNode entry = StatusYaml.JSON.readTree(line);
            if (entry.at("/mdc/host").isTextual())
                threads.add(entry.at("/threadName").asText());
        }
        assertEquals(Set.of("ingot-events"), threads);
    }

    @Test
    void aStopInTheMiddleOfManyInstallsLosesNoTransition() throws IOException {
        build(8);
        pushRack();
        Packaged daemon = launch().awaitListening();
        await("an installer to start", () -> daemon.said("(Installing)"));
        assertEquals(0, daemon.terminate(), daemon::toString);

        Checkout status = pull();
        var files = new LogFiles(flags.dataDir.resolve("logs"), 0);
        for (String host : names(hosts())) {
            HostRecord last = status.of(rack.host(host));
            String expected = new Transition(host, HostRecord.NEW, last, Instant.EPOCH).describe();
            List<String> timeline = files.read(host, Set.of(LogEntry.Source.TIMELINE)).stream()
                    .map(LogEntry::text)
                    .toList();
            assertTrue(timeline.contains(expected), () -> "No '" + expected + "' in " + timeline);
        }
    }
}
