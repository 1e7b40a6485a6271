package ingot.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Packaged;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.simulator.Fault;
import ingot.simulator.Machine;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.file.StatusYaml;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** Checks the packaged daemon as a process: its ports, its handling of signals and its exit status. */
@Tag("long")
class ProcessIT extends Site {
    private void killDuringTheWrite() throws IOException {
        build(4);
        hosts().forEach(host -> host.set(Fault.WRITE_STALLS));
        pushRack();
        Packaged daemon = launch().awaitListening();
        await(
                "the writes",
                () -> hosts().stream().allMatch(host -> host.rootDisk().hasImage()));
        daemon.kill();

        // Two hosts finish their writes while there is no daemon, and the other two finish under the next daemon.
        hosts(1, 2).forEach(SimulatedHost::clearFaults);
        await(
                "two to finish",
                () -> hosts(1, 2).stream().allMatch(host -> host.counts().writesFinished() == 1));
    }

    private void assertTheNextDaemonFinishes() throws IOException {
        launch().awaitListening();
        awaitPhase(Phase.READY, hosts(1, 2));
        hosts().forEach(SimulatedHost::clearFaults);
        awaitPhase(Phase.READY, hosts());
        letPass(hosts());

        assertInstalled(1, hosts());
        hosts().forEach(host ->
                assertEquals(new Machine.Counts(1, 2, 0), host.machine().counts()));
    }

    @Scenario
    void aKillDuringTheWriteEndsInReadyWithTheDiskWrittenOnce() throws IOException {
        killDuringTheWrite();

        assertTheNextDaemonFinishes();
        assertEquals(1, pull().epoch());
    }

    @Scenario
    void aKillDuringTheWriteEndsInReadyAlsoWithTheDataDirectoryDeletedAndTheKeyKept() throws IOException {
        killDuringTheWrite();
        deleteDataDirectory();

        assertTheNextDaemonFinishes();
        assertEquals(2, pull().epoch());
    }

    @Scenario
    void onRequestItLogsJsonAndKeepsNoSeriesOfHosts() throws IOException {
        build(1);
        pushRack();
        flags.more = List.of("--log-format=json", "--host-metrics=none");
        Packaged daemon = launch().awaitListening();
        awaitPhase(Phase.READY, hosts());
        letPass();
        String metrics = daemon.get("/metrics").body();
        assertContains(metrics, "\ningot_hosts{phase=\"Ready\"} 1.0\n");
        assertFalse(metrics.contains(host(1).name()), metrics);
        assertEquals(0, daemon.terminate(), daemon::toString);

        List<String> ready = new ArrayList<>();
        for (String line : daemon.log()) {
            JsonNode entry = StatusYaml.JSON.readTree(line);
            assertTrue(Stream.of("timestamp", "level", "message").allMatch(entry::hasNonNull), line);
            if (entry.at("/mdc/phase").asText().equals("Ready"))
                ready.add(entry.at("/mdc/host").asText());
        }
        assertEquals(List.of(host(1).name()), ready);
    }

    @Scenario
    void itReportsItsHealthAndOnSigtermLogsOutOfEveryBmcAndExitsWithZero() throws IOException {
        build(4);
        host(4).set(Fault.NO_DISK);
        pushRack("retries: 0");
        forge.down = true;
        Packaged daemon = launch().awaitListening();
        awaitPolls(2);
        assertEquals(200, daemon.get("/healthz").statusCode());
        assertEquals(503, daemon.get("/readyz").statusCode());
        assertContains(daemon.get("/readyz").body(), forge.url());
        assertContains(daemon.get("/metrics").body(), "\ningot_git_up 0.0\n");

        forge.down = false;
        awaitPhase(Phase.READY, hosts(1, 2, 3));
        awaitPhase(Phase.EXCLUDED, hosts(4));
        letPass();
        assertEquals(200, daemon.get("/readyz").statusCode());
        assertContains(
                daemon.get("/metrics").body(),
                "\ningot_git_up 1.0\n",
                "\ningot_hosts{phase=\"Ready\"} 3.0\n",
                "\ningot_hosts{phase=\"Excluded\"} 1.0\n",
                "\ningot_hosts{phase=\"Failed\"} 0.0\n",
                "\ningot_host_transitions_total{phase=\"Ready\"} 3.0\n");
        assertEquals(List.of(1, 1, 1), openSessions().subList(0, 3));

        assertEquals(0, daemon.terminate(), daemon::toString);
        assertEquals(List.of(0, 0, 0, 0), openSessions());
        // On a busy computer, Vert.x rightly warns that a thread has been blocked, so that warning is allowed.
        assertTrue(
                daemon.log().stream().noneMatch(line -> line.matches("\\S+ (WARN|ERROR) (?!.*has been blocked).*")),
                daemon::toString);
        for (SimulatedHost host : hosts()) {
            String password = Files.readString(
                    rack.secretsDir().resolve(host.secretName()).resolve("password"));
            assertFalse(daemon.said(password) || pull().files.toString().contains(password));
        }
    }

    private List<Integer> openSessions() {
        return hosts().stream().map(host -> host.counts().openSessions()).toList();
    }

    @Scenario
    void aSecondDaemonTakesOverAndTheFirstStopsAndReturnsOnlyWithClaim() throws IOException {
        build(3);
        pushRack();
        Packaged first = launch().awaitListening();
        awaitPhase(Phase.READY, hosts());
        Path firstData = flags.dataDir;

        flags.dataDir = dir.resolve("second");
        flags.takeNewPorts();
        InProcess second = start();
        assertEquals(1, first.awaitExit());
        assertContains(first.toString(), "Another daemon has taken this fleet over", "--claim");
        pushHosts(hosts(1), "reinstall: 1");
        awaitEach(hosts(1), "to be reinstalled", record -> record.phase() == Phase.READY && record.reinstall() == 1);
        assertEquals(List.of(1, 1, 1), openSessions());
        List<String> touches = touches(hosts());

        flags.dataDir = firstData;
        flags.takeNewPorts();
        assertEquals(1, launch().awaitExit());
        assertEquals(2, pull().epoch());

        flags.claim = true;
        start();
        await("the second to stop", () -> second.said("Another daemon has taken this fleet over"));
        assertEquals(3, letPass(hosts()).epoch());
        assertEquals(touches, touches(hosts()));
        assertInstalled(2, hosts(1));
    }

    @Scenario
    void clientsOfTheAdminPortThatAreSlowOrReadNothingAreBounded() throws IOException {
        build(1);
        pushRack();
        Packaged daemon = launch().awaitListening();
        try (Socket deaf = connect()) {
            byte[] requests =
                    "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n".repeat(1000).getBytes(UTF_8);
            assertThrows(SocketException.class, () -> {
                for (int i = 0; i < 500; i++) deaf.getOutputStream().write(requests);
            });
        }

        List<Socket> silent = new ArrayList<>();
        try {
            for (int i = 0; i < 300; i++) silent.add(connect());
            assertEquals(-1, silent.get(299).getInputStream().read());
            awaitPhase(Phase.READY, hosts());
        } finally {
            for (Socket socket : silent) socket.close();
        }
        assertEquals(0, daemon.terminate(), daemon::toString);
    }

    private Socket connect() throws IOException {
        var socket = new Socket(flags.listen().host(), flags.listen().port());
        socket.setSoTimeout(60_000);
        return socket;
    }
}
