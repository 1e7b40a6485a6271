package ingot.status.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.Problem;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import ingot.status.FleetStatus;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.cluster.ClusterDraft;
import ingot.status.cluster.ClusterRecord;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Install;
import ingot.status.host.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Tests that the status page stays short and useful for 10,000 hosts. */
class StatusPageTest {
    private static final int HOSTS = 10_000;

    private final SortedMap<String, HostRecord> records = new TreeMap<>();
    private final SortedMap<String, ClusterRecord> clusters = new TreeMap<>();
    private final List<Problem> problems = new ArrayList<>();

    private static String name(int number) {
        return "node-%05d".formatted(number);
    }

    private void fail(int number, Reason reason) {
        HostDraft host = HostRecord.NEW.edit();
        host.phase = Phase.FAILED;
        host.reason = reason;
        host.message = "What was seen of " + name(number) + ".";
        host.remedy = reason.remedy;
        records.put(name(number), host.build());
    }

    private List<String> page() {
        var held = new FleetStatus.Held(
                "sha256:00",
                records.keySet().stream()
                        .map(name -> new FleetStatus.HeldAction(
                                name, "reinstall", "sha256:1", "The machine is at " + name + ".", false))
                        .toList());
        var status = new FleetStatus("c1", "", 0, FleetStatus.count(records.values()), problems, held, null);
        return StatusPage.render(status, records, clusters).lines().toList();
    }

    private static List<String> beginning(String start, List<String> page) {
        return page.stream().filter(line -> line.startsWith(start)).toList();
    }

    @Test
    void hostsThatFailAlikeShareARowAndHideNoOther() {
        for (int i = 0; i < HOSTS; i++) fail(i, i < HOSTS - 1 ? Reason.NO_DHCP_REQUEST : Reason.WRITE_FAILED);

        List<String> rows = beginning("| Failed", page());
        assertEquals(2, rows.size());
        assertTrue(rows.get(0).contains("node-00019 and 9979 more |"), rows.get(0));
        assertTrue(rows.get(1).startsWith("| Failed | WriteFailed | node-09999 |"), rows.get(1));
    }

    @Test
    void aMistakeInEveryFileIsOneLineAndHidesNoOther() {
        SortedMap<String, SourceFile> files = new TreeMap<>();
        for (int i = 0; i < HOSTS; i++) {
            String spec = i < HOSTS - 1 ? "bootMac: port-" + i : "power: sideways";
            String host = """
                    apiVersion: ingot/v1
                    kind: Host
                    metadata: {name: %s}
                    spec: {bmc: {address: "ipmi://bmc%d.test", credentials: bmc}, %s}
                    """.formatted(name(i), i, spec);
            files.put(name(i) + ".yaml", SourceFiles.of(host.getBytes(UTF_8)));
        }
        problems.addAll(FleetReader.read(files).problems());

        List<String> lines = beginning("- ", page());
        assertEquals(3, lines.size(), lines::toString);
        assertTrue(lines.get(0).matches("- node-00000.yaml:4: .*\\(and 9998 more like it\\)"), lines.get(0));
        assertTrue(lines.get(1).startsWith("- node-09999.yaml:4: "), lines.get(1));
    }

    @Test
    void aFewProblemsAreAllListed() {
        for (int i = 0; i < 3; i++) problems.add(new Problem(name(i), 1, "no such profile", false));
        assertEquals(3, beginning("- node", page()).size());
    }

    @Test
    void withEverythingWrongItStaysShortAndPutsTheWorstFirst() {
        List<Reason> reasons = List.of(Reason.values());
        for (int i = 0; i < HOSTS; i++) {
            fail(i, reasons.get(i % reasons.size()));
            String word = Integer.toString(i)
                    .chars()
                    .mapToObj(digit -> Character.toString(digit - '0' + 'a'))
                    .collect(Collectors.joining());
            problems.add(new Problem(name(i), 1, "unlike any other: " + word, i < HOSTS - 1));
            var cluster = new ClusterDraft(ClusterRecord.NEW);
            cluster.phase = i < HOSTS - 5 ? Phase.READY : Phase.FAILED;
            clusters.put("cluster-" + name(i - i % 5), cluster.build());
        }

        List<String> page = page();
        int characters = String.join("\n", page).length();
        System.out.printf("The worst page: %d lines, %d characters.%n", page.size(), characters);
        assertTrue(page.size() < 300 && characters < 100_000, page.size() + " lines, " + characters + " characters");
        assertTrue(beginning("- ", page).get(0).startsWith("- node-09999:"));
        assertTrue(beginning("| cluster-", page).get(0).startsWith("| cluster-node-09995 "));
        assertTrue(page.contains("1950 more are in [clusters](clusters)."));
    }

    private void busy(int number, Phase phase, Reason reason) {
        HostDraft host = HostRecord.NEW.edit();
        host.phase = phase;
        host.stage = Stage.INSTALL;
        host.reason = reason;
        host.message = "Seen of " + number + ".";
        records.put(name(number), host.build());
    }

    @Test
    void hostsInMaintenanceHaveARowEachAndAreNoFaults() {
        busy(0, Phase.PENDING, Reason.REBOOTING);
        busy(1, Phase.PENDING, Reason.FLASHING);
        busy(2, Phase.PAUSED, Reason.RESCUING);
        busy(3, Phase.PAUSED, Reason.RESCUING);

        String page = StatusPage.render(FleetStatus.NONE, records, clusters);
        assertEquals(
                List.of(
                        "| node-00002 | Rescuing | Seen of 2. |",
                        "| node-00003 | Rescuing | Seen of 3. |",
                        "| node-00001 | Flashing | Seen of 1. |",
                        "| node-00000 | Rebooting | Seen of 0. |"),
                beginning("| node-", page.lines().toList()));
        assertFalse(page.contains("Hosts to look at"), page);
    }

    @Test
    void aHostWithoutAProfileIsShownWhileItWaitsForItsTurn() {
        busy(0, Phase.PENDING, Reason.WAITING_FOR_TURN);
        assertEquals(
                1, beginning("| Pending | WaitingForTurn | node-00000", page()).size());
    }

    @Test
    void aCommitDoesNotCallABurnInAnInstall() {
        busy(0, Phase.PROVISIONING, Reason.BURNING_IN);
        busy(1, Phase.PROVISIONING, Reason.WAITING_FOR_BURN_IN);
        String message = CommitMessage.of(records, clusters, FleetStatus.NONE, "");
        assertTrue(message.startsWith("node-00000 burning in, node-00001 waiting for a burn-in\n"), message);
    }

    private void ready(int number, String profile) {
        HostDraft host = HostRecord.NEW.edit();
        host.phase = Phase.READY;
        host.reason = null;
        host.power = Power.ON;
        host.declared = new DeclaredSpec("a.yaml", null, profile, "192.0.2.7", null, null, null, null, null);
        host.install = new Install("i", null, 0, "sha256:" + "3c".repeat(32), null, null, null, null, false, null);
        records.put(name(number), host.build());
    }

    @Test
    void readyHostsAreListedUpToALimit() {
        fail(0, Reason.WRITE_FAILED);
        for (int i = 1; i < HOSTS; i++) ready(i, "debian");

        List<String> page =
                StatusPage.render(FleetStatus.NONE, records, clusters).lines().toList();
        List<String> rows = beginning("| node-", page);
        assertEquals(100, rows.size());
        assertEquals("| node-00001 | 192.0.2.7 | debian | sha256:3c3c3c3c3c3c | on |", rows.get(0));
        assertTrue(page.contains("9899 more are in [hosts](hosts)."));
    }

    @Test
    void aReadyHostsRowEscapesItsTextAndMarksWhatIsUnknown() {
        ready(0, "a|b <i>\n[l](u)");
        HostDraft bare = HostRecord.NEW.edit();
        bare.phase = Phase.READY;
        bare.reason = null;
        records.put(name(1), bare.build());

        assertEquals(
                List.of(
                        "| node-00000 | 192.0.2.7 | a\\|b \\<i\\> \\[l\\](u) | sha256:3c3c3c3c3c3c | on |",
                        "| node-00001 | - | - | - | unknown |"),
                beginning(
                        "| node-",
                        StatusPage.render(FleetStatus.NONE, records, clusters)
                                .lines()
                                .toList()));
    }
}
