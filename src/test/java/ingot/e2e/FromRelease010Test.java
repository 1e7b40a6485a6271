package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import ingot.boot.AbilityNames;
import ingot.boot.StampFile;
import ingot.daemon.DaemonSettings;
import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.FixedBmcAddresses;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Site;
import ingot.git.GitStore;
import ingot.harness.Release010;
import ingot.secrets.Key;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.SimulatedHost;
import ingot.simulator.cluster.ClusterTiming;
import ingot.simulator.cluster.Kubernetes;
import ingot.simulator.cluster.ThreadScheduler;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.ClusterFile;
import ingot.status.file.FleetFile;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import ingot.status.host.HostRecord;
import ingot.status.host.Stamp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks that the present daemon takes over a fleet that release 0.1.0 ran. The README beside the samples lists the
 * fleet's hosts.
 */
@Tag("long")
class FromRelease010Test extends Site {
    /** The status fields that a newer daemon may word differently. */
    private static final Set<String> PROSE = Set.of("message", "remedy");

    private final ThreadScheduler scheduler = new ThreadScheduler();
    private FixedBmcAddresses addresses;
    private Checkout old;

    @BeforeEach
    void restoreTheSite() throws IOException {
        build(9);
        addresses = new FixedBmcAddresses(hosts());
        unzip("repository.zip", repo.dir);
        Files.copy(Release010.path("throw-away.key"), flags.key);
        old = pull();
        for (SimulatedHost host : hosts(1, 2, 3, 4, 7, 8, 9)) {
            host.rootDisk().putSystem(host.name());
            host.machine().disks().get(1).putData();
            host.machine().setPower(true);
        }
        for (SimulatedHost host : hosts(1, 2, 3, 8, 9))
            host.rootDisk().putStamp(Files.readAllBytes(Release010.path("stamps/" + host.name())));
    }

    @AfterEach
    void closeTheRelays() {
        if (addresses != null) addresses.close();
        scheduler.close();
    }

    @Test
    void everyFileIsVerifiedAndNoFieldIsLostInReading() throws IOException {
        unzip("data-directory.zip", flags.dataDir);
        // The sample's clone stores its branches under this repository URL. Opening the clone contacts no server.
        flags.repo = "http://127.0.0.1:46001/fleet.git";
        try (GitStore store = GitStore.open(flags.settings().git(), null)) {
            assertNotNull(store.remote().cached());
            assertEquals(old.fleet().observedRevision(), store.remote().cached().revision());
            assertReadWhole(store.journal().load());
        }
        assertReadWhole(old.files);

        for (SimulatedHost host : hosts(1, 2, 3, 8, 9)) {
            Stamp stamp = StampFile.read(host.rootDisk().stamp());
            var install = old.of(host).install();
            assertEquals(
                    List.of(install.stampedAs(), install.reinstall(), install.image(), install.id()),
                    List.of(stamp.host(), stamp.reinstall(), stamp.image(), stamp.attempt()));
        }
    }

    private static void assertReadWhole(Map<String, String> files) {
        Key key = Release010.key();
        RecordSignature signature = RecordSignature.of(text -> key.sign("record", text));
        Map<String, HostFile.Found> hosts = HostFile.read(files, text -> text, signature);
        assertEquals(9, hosts.size());
        hosts.forEach((path, found) -> {
            assertTrue(found.verified(), path);
            assertEquals(List.of(), lost(files.get(path), found.file().render(signature), Set.of()), path);
        });

        ClusterFile.Found cluster = ClusterFile.read(files, signature).get(0);
        Map<String, String> written = cluster.file().render(signature);
        String path = ClusterFile.path("prod");
        assertTrue(cluster.verified());
        assertEquals(List.of(), lost(files.get(path), written.get(path), Set.of()));
        assertEquals(files.get(ClusterFile.pkiPath("prod")), written.get(ClusterFile.pkiPath("prod")));

        assertTrue(FleetFile.read(files.get(FleetFile.PATH), signature).verified());
    }

    @ParameterizedTest(name = "with the data directory: {0}")
    @ValueSource(booleans = {true, false})
    void noHostIsTouchedAndEveryRecordIsKept(boolean withData) throws IOException {
        List<String> touches = touches(hosts());
        takeOver(withData);

        Checkout now = letPass(hosts(1, 2, 3, 4, 7, 8, 9));
        assertEquals(touches, touches(hosts()));
        List<String> lost = hosts().stream()
                .flatMap(host ->
                        lost(old.text(host), now.text(host), PROSE).stream().map(loss -> host + ": " + loss))
                .toList();
        // The daemon drops these standing permissions on purpose. The excluded host may be running something by the
        // time that it is readmitted, and having switched a machine on long ago gives ingot no right to stop it.
        assertEquals(
                List.of(
                        "node-05: status.cleared.of was \"3d07007431c2a9fc\", and is missing",
                        "node-05: status.cleared.epoch was 1, and is missing",
                        "node-07: the mark poweredByIngot is missing"),
                lost,
                this::evidence);
        assertEquals(Reason.CONFIRMATION_NEEDED, now.of(host(9)).reason());
        assertEquals(old.exclusions(), now.exclusions());
        assertEquals(old.files.get(ClusterFile.pkiPath("prod")), now.files.get(ClusterFile.pkiPath("prod")));
        assertEquals(old.cluster("prod").origin(), now.cluster("prod").origin());
    }

    @ParameterizedTest(name = "node-0{0}, with the data directory: {1}, with abilities: {2}")
    @CsvSource({"1, true, true", "2, true, false", "2, false, true", "3, false, false"})
    void oneHostIsReinstalledWhenAskedWithNoConfirmation(int number, boolean withData, boolean abilities)
            throws IOException {
        SimulatedHost host = host(number);
        List<SimulatedHost> others = allBut(List.of(host));
        List<String> touches = touches(others);
        if (!abilities) {
            Files.delete(rack.bootFiles().resolve(AbilityNames.FILE_NAME));
            host.set(Fault.NO_ABILITIES);
        }
        takeOver(withData);

        int raised = old.of(host).reinstall() + 1;
        push(Map.of(
                // The simulated machines call from loopback, and not from their declared addresses.
                Rack.FLEET_PATH,
                old.files.get(Rack.FLEET_PATH) + "  bootProxies: [127.0.0.1]\n",
                host.path(),
                old.files.get(host.path()).replaceAll(" *reinstall: \\d+\n", "") + "  reinstall: " + raised + "\n"));
        awaitEach(
                List.of(host),
                "to be reinstalled",
                record -> record.reinstall() == raised && record.phase() == Phase.READY);

        HostRecord record = letPass(List.of(host)).of(host);
        assertInstalled(1, List.of(host));
        assertNotEquals(old.of(host).install().id(), record.install().id());
        assertEquals(old.of(host).install().inputs(), record.install().inputs());
        assertEquals(List.of(), record.conditions());
        assertEquals(touches, touches(others));
    }

    /**
     * Starts a daemon on the old fleet. The cluster's API server ended with the process that made the samples, so the
     * daemon finds the cluster silent.
     */
    private void takeOver(boolean withData) throws IOException {
        if (withData) unzip("data-directory.zip", flags.dataDir);
        DaemonSettings usual = flags.settings();
        InProcess daemon = start(new DaemonSettings(
                usual.git(),
                usual.dataDir(),
                usual.key(),
                usual.secretsDir(),
                usual.poll(),
                usual.claim(),
                usual.listen(),
                usual.boot(),
                new Kubernetes(scheduler, ClusterTiming.QUICK),
                DaemonSettings.Guards.NONE,
                null));
        await("the daemon to act", () -> daemon.view().pushed() && daemon.view().obstacle() == null);
        // A daemon that has the old journal continues the old epoch. A daemon without that journal begins a new epoch.
        awaitStatus("its epoch", status -> status.epoch() == old.epoch() + (withData ? 0 : 1));
    }

    /**
     * Returns the status values that are in the file {@code before} but missing or different in {@code after}.
     * Additional fields and marks in {@code after} are allowed.
     */
    private static List<String> lost(String before, String after, Set<String> ignored) {
        try {
            var yaml = new YAMLMapper();
            List<String> lost = new ArrayList<>();
            compare(
                    "status",
                    yaml.readTree(before).get("status"),
                    yaml.readTree(after).path("status"),
                    ignored,
                    lost);
            return lost;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void compare(String path, JsonNode before, JsonNode after, Set<String> ignored, List<String> lost) {
        if (before.isObject()) {
            for (var field : before.properties()) {
                if (!ignored.contains(field.getKey()))
                    compare(path + "." + field.getKey(), field.getValue(), after.path(field.getKey()), ignored, lost);
            }
        } else if (path.equals("status.marks")) {
            for (JsonNode mark : before) {
                if (after.valueStream().noneMatch(mark::equals)) lost.add("the mark " + mark.asText() + " is missing");
            }
        } else if (before.isArray() && before.size() == after.size()) {
            for (int i = 0; i < before.size(); i++) compare(path + "." + i, before.get(i), after.get(i), ignored, lost);
        } else if (!before.equals(after)) {
            lost.add(path + " was " + before + ", and is " + (after.isMissingNode() ? "missing" : after));
        }
    }

    private static void unzip(String sample, Path folder) throws IOException {
        try (var zip = new ZipInputStream(Files.newInputStream(Release010.path(sample)))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path path = folder.resolve(entry.getName());
                Files.createDirectories(entry.isDirectory() ? path : path.getParent());
                if (!entry.isDirectory()) Files.copy(zip, path, StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }
}
