package ingot.cli.status;

import static ingot.cli.harness.Run.ingot;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cli.harness.Run;
import ingot.cli.repo.LocalFleet;
import ingot.decide.FleetSummary;
import ingot.fleet.Member.Role;
import ingot.git.Changes;
import ingot.git.checkout.WorkTree;
import ingot.status.Condition;
import ingot.status.FleetStatus;
import ingot.status.FleetView;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.RecordVersion;
import ingot.status.cluster.ClusterDraft;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterRecord.Count;
import ingot.status.cluster.ClusterStage;
import ingot.status.file.ClusterFile;
import ingot.status.file.CommitMessage;
import ingot.status.file.FleetFile;
import ingot.status.file.RecordSignature;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.Failure;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import ingot.status.host.Milestone;
import ingot.status.host.Target;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests how {@code status} and {@code watch} show the records of clusters. */
public class ClusterCommandsTest {
    public static final String CLUSTER = """
            apiVersion: ingot/v1
            kind: Cluster
            metadata: {name: prod}
            spec:
              kubeadm: {version: 1.34.3, endpoint: "192.0.2.1:6443"}
            """;

    @TempDir
    Path dir;

    private static ClusterDraft cluster(Phase phase, ClusterStage stage, Reason reason, int done) {
        ClusterDraft record = new ClusterDraft(ClusterRecord.NEW);
        record.phase = phase;
        record.stage = stage;
        record.reason = reason;
        record.message = "What it says.";
        record.remedy = reason == null ? null : "What to do.";
        record.endpoint = "192.0.2.1:6443";
        record.origin = done == 0 ? null : new ClusterRecord.Origin("init", null);
        record.counts = new ClusterRecord.Counts(
                new Count(Math.min(done, 1), 1), new Count(Math.min(done, 2), 2), new Count(done, 3));
        return record;
    }

    private static HostRecord member(Role role, Phase phase, Reason reason) {
        HostDraft record = HostRecord.NEW.edit();
        record.phase = phase;
        record.reason = reason;
        record.progress = Milestone.BOOTED;
        record.declared = new DeclaredSpec("a.yaml", null, null, null, null, "prod", null, null, null);
        record.membership = new Membership("prod", role, "n", Membership.Step.FIT, null, false, null, null, null, null);
        return record.build();
    }

    private static StatusView view(ClusterDraft cluster, HostRecord... members) {
        SortedMap<String, HostRecord> hosts = new TreeMap<>();
        for (HostRecord member : members) hosts.put("n" + hosts.size(), member);
        return new StatusView(
                FleetStatus.NONE,
                hosts,
                new TreeMap<>(Map.of("prod", cluster.build())),
                null,
                true,
                Set.of("prod"),
                Set.of());
    }

    private void write(ClusterDraft record) throws IOException {
        Files.createDirectories(dir.resolve(ClusterFile.FOLDER));
        for (var file : new ClusterFile("prod", new RecordVersion(1, 1), record.build(), null)
                .render(RecordSignature.of(text -> "mac"))
                .entrySet()) {
            Files.writeString(dir.resolve(file.getKey()), file.getValue());
        }
    }

    @Test
    void aClusterWithoutAReadableRecordIsNotBlank() throws IOException {
        Files.writeString(dir.resolve("prod.yaml"), CLUSTER);
        ingot("status", dir)
                .expect(0, "Cluster prod: Pending, NoStatusYet", "To do: Push your commit", "1 cluster: 1 Pending.");
        Files.writeString(dir.resolve("prod.yaml"), CLUSTER + "  components: [cni]\n");
        ingot("status", dir).expect(1, "Cluster prod: Invalid, InvalidDocument", "prod.yaml:6: the folder 'cni'");
        Files.createDirectories(dir.resolve(ClusterFile.FOLDER));
        Files.writeString(dir.resolve(ClusterFile.path("prod")), "[");
        ingot("status", dir).expect(1, "The cluster's status files are damaged");
    }

    @Test
    void statusShowsCausesConditionsAndPendingRequests() throws IOException {
        Files.writeString(dir.resolve("prod.yaml"), CLUSTER);
        ClusterDraft record = cluster(Phase.FAILED, ClusterStage.READINESS, Reason.WAITING_FOR_GATE, 2);
        record.conditions =
                List.of(new Condition("CertificatesCurrent", Reason.CERTIFICATE_EXPIRING, "Soon.", "Renew."));
        record.pendingCsrs = List.of(new ClusterRecord.PendingCsr("csr-1", "some\033one", "It is no host's."));
        record.version = "1.34.3";
        write(record);
        ingot("status", dir).expect(1, """
                CLUSTER  ENDPOINT        VERSION  CONTROL-PLANE  NODES  CHECKS  PHASE   REASON
                prod     192.0.2.1:6443  1.34.3   1/1            2/2    2/3     Failed  WaitingForGate, CertificateExpiring

                Cluster prod: Failed, WaitingForGate
                  What it says.
                  To do: What to do.
                  CertificateExpiring: Soon.
                  To do: Renew.
                  Pending CSR csr-1, from some one: It is no host's.
                """);
        JsonNode row =
                ingot("status", dir, "--json", "--problems").expect(1).json().at("/clusters/0");
        assertEquals(
                List.of("prod", "1.34.3", "Failed", "readiness", "2", "csr-1"),
                Stream.of("/name", "/version", "/phase", "/stage", "/counts/checks/done", "/pendingCsrs/0/name")
                        .map(path -> row.at(path).asText())
                        .toList());
        assertFalse(ingot("status", dir, "--rack", "r1").expect(0).out().contains("CLUSTER"));
    }

    static Stream<Arguments> situations() {
        HostRecord ready = member(Role.CONTROL_PLANE, Phase.READY, null);
        HostRecord blocked = member(Role.CONTROL_PLANE, Phase.BLOCKED, Reason.DISK_NOT_EMPTY);
        HostRecord next = member(Role.CONTROL_PLANE, Phase.PROVISIONING, Reason.WAITING_FOR_CLUSTER);
        HostRecord worker = member(Role.WORKER, Phase.PROVISIONING, Reason.WAITING_FOR_CLUSTER);
        ClusterDraft unfounded =
                cluster(Phase.PENDING, ClusterStage.CONTROL_PLANE, Reason.WAITING_FOR_CONTROL_PLANE, 0);
        ClusterDraft growing = cluster(Phase.PROVISIONING, ClusterStage.NODES, Reason.WAITING_FOR_NODES, 1);
        return Stream.of(
                arguments(
                        "a gate is awaited",
                        view(cluster(Phase.PROVISIONING, ClusterStage.READINESS, Reason.WAITING_FOR_GATE, 2), ready),
                        false),
                arguments(
                        "an outage is waited out",
                        view(cluster(Phase.PROVISIONING, ClusterStage.READINESS, Reason.API_UNREACHABLE, 2), ready),
                        false),
                arguments(
                        "the deadline has passed",
                        view(cluster(Phase.FAILED, ClusterStage.READINESS, Reason.WAITING_FOR_GATE, 2), ready),
                        true),
                arguments("the only founder is blocked", view(unfounded, blocked, worker), true),
                arguments("another host can found it", view(unfounded, blocked, next, worker), false),
                arguments("the last member is blocked", view(growing, ready, blocked), true),
                arguments("a worker is about to get its token", view(growing, ready, blocked, worker), false),
                arguments("the cluster has yet to notice its hosts", view(growing, ready), false),
                arguments(
                        "the cluster needs a person",
                        view(cluster(Phase.BLOCKED, ClusterStage.CONTROL_PLANE, Reason.ANOTHER_CLUSTER, 0), next),
                        true));
    }

    @ParameterizedTest
    @MethodSource("situations")
    void settlesOnlyWhenNothingGetsFurtherByItself(String situation, StatusView view, boolean settled) {
        assertEquals(settled, view.settled(), situation);
    }

    private static Run watch(StatusView... sequence) throws InterruptedException {
        Iterator<StatusView> news = List.of(sequence).iterator();
        StringWriter out = new StringWriter();
        int status = new Watch(news::next, new WatchScreen(new PrintWriter(out), false, false), Duration.ZERO, null, "")
                .run(Duration.ofSeconds(20));
        return new Run(status, out.toString(), "");
    }

    @Test
    void watchCountsTheStagesAndSaysHowToGetIn() throws InterruptedException {
        StatusView gated = view(cluster(Phase.PROVISIONING, ClusterStage.READINESS, Reason.WAITING_FOR_GATE, 2));
        StatusView founding =
                view(cluster(Phase.PENDING, ClusterStage.CONTROL_PLANE, Reason.WAITING_FOR_CONTROL_PLANE, 0));
        assertEquals(new Run(0, """
                ➤ Kubernetes bring-up (0/1)...
                ➤ Cluster health (0/2)...
                ➤ Components (0/3)...
                Cluster prod: What it says.
                ➤ Kubernetes bring-up (1/1) ✓ done
                ➤ Cluster health (2/2) ✓ done
                ➤ Components (2/3)...
                ➤ Components (3/3) ✓ done
                Settled. 0 hosts. 1 cluster: 1 Ready.
                To get in: ingot kubeconfig prod --key KEY_FILE > prod.kubeconfig && kubectl --kubeconfig prod.kubeconfig get nodes
                """, ""), watch(founding, gated, gated, view(cluster(Phase.READY, null, null, 3))));
    }

    private static HostRecord outOfDate(Reason reason) {
        HostDraft record = member(Role.WORKER, Phase.READY, null).edit();
        record.conditions = List.of(new Condition(Condition.UP_TO_DATE, reason, "Why it waits.", "What helps."));
        return record.build();
    }

    @Test
    void watchFollowsARollToItsEnd() throws InterruptedException {
        ClusterDraft ready = cluster(Phase.READY, null, null, 3);
        HostRecord waiting = outOfDate(Reason.WAITING_FOR_TURN);
        HostRecord rolled = member(Role.WORKER, Phase.READY, null);
        watch(view(ready, waiting, waiting), view(ready, rolled, waiting), view(ready, rolled, rolled))
                .expect(0, "2 hosts still to roll.", "1 host still to roll.\nSettled. ");
    }

    @ParameterizedTest
    @CsvSource({
        "ROLL_HALTED, 1",
        "BUDGET_SPENT, 1",
        "SOLE_CONTROL_PLANE, 1",
        "BMC_UNREACHABLE, 1",
        "OUTSIDE_WINDOW, 0",
        "PROFILE_CHANGED, 0"
    })
    void watchEndsWithWhatARollWaitsFor(Reason reason, int status) throws InterruptedException {
        watch(view(cluster(Phase.READY, null, null, 3), outOfDate(reason)))
                .expect(status, "Ready, " + reason + " (1): n0", "n0: Why it waits.", "n0: What helps.", "Settled");
    }

    @Test
    void watchEndsWithAFailedClustersMessage() throws InterruptedException {
        watch(view(cluster(Phase.FAILED, ClusterStage.READINESS, Reason.COMPONENT_FAILED, 2)))
                .expect(
                        1,
                        "➤ Components (2/3) × failed",
                        "Cluster prod: Failed, ComponentFailed\n  What it says.",
                        "Settled, with problems.");
    }

    @ParameterizedTest
    @CsvSource({
        "BLOCKED, CONFIRMATION_NEEDED, , false, ! needs attention",
        "BLOCKED, CONFIRMATION_NEEDED, WRITE_FAILED, false, ! needs attention",
        "BLOCKED, DISK_NOT_EMPTY, DISK_NOT_EMPTY, true, ! needs attention",
        "FAILED, POWER_NEVER_WENT_OFF, POWER_NEVER_WENT_OFF, true, ! needs attention",
        "BLOCKED, HOST_IN_USE, , false, ! needs attention",
        "INVALID, INVALID_DOCUMENT, , false, ! needs attention",
        "BLOCKED, NO_DISK_MATCHES, NO_DISK_MATCHES, false, × failed",
        "FAILED, WRITE_FAILED, WRITE_FAILED, false, × failed"
    })
    void aStageFailsOnlyWithAHostThatHasFailed(
            Phase phase, Reason reason, Reason lastFailure, boolean held, String ending) throws InterruptedException {
        HostDraft host = member(Role.WORKER, phase, reason).edit();
        host.declared = new DeclaredSpec("a.yaml", null, "os", null, null, "prod", null, null, null);
        if (phase == Phase.FAILED) host.waitsFor = HostRecord.Wait.PERSON;
        if (lastFailure != null) {
            List<Target> targets = held ? List.of(new Target(Target.Kind.DISK, "serial A", null, "data")) : List.of();
            var tried = new Failure.Tried("", "", null, null);
            host.failure = new Failure(
                    lastFailure, "Why.", Milestone.WRITTEN, 1, 1, Instant.EPOCH, false, false, tried, targets);
        }
        watch(view(cluster(Phase.PROVISIONING, ClusterStage.NODES, Reason.WAITING_FOR_NODES, 1), host.build()))
                .expect(1, "➤ OS installation via PXE (0/1) " + ending, "➤ Cluster health (1/2) " + ending);
    }

    @Test
    void aFailureIsNotHiddenByAHostThatWaits() throws InterruptedException {
        HostRecord held = member(Role.WORKER, Phase.BLOCKED, Reason.CONFIRMATION_NEEDED);
        HostDraft failed =
                member(Role.WORKER, Phase.FAILED, Reason.WRITE_FAILED).edit();
        failed.waitsFor = HostRecord.Wait.PERSON;
        watch(view(cluster(Phase.PROVISIONING, ClusterStage.NODES, Reason.WAITING_FOR_NODES, 1), held, failed.build()))
                .expect(1, "➤ Cluster health (1/2) × failed");
    }

    @Test
    void aReasonThatOnlyRepeatsThePhaseIsLeftOut() throws InterruptedException {
        HostRecord retired = member(Role.WORKER, Phase.RETIRED, Reason.RETIRED);
        watch(view(cluster(Phase.READY, null, null, 3), retired)).expect(0, "\nRetired (1): n0\n");
        String message = CommitMessage.of(new TreeMap<>(Map.of("n0", retired)), new TreeMap<>(), FleetStatus.NONE, "");
        assertEquals("n0 Retired", message.lines().findFirst().orElseThrow());
    }

    @ParameterizedTest
    @CsvSource({
        "-----BEGIN AGE ENCRYPTED FILE-----, --key KEY_FILE",
        "A placeholder for the PKI, --server URL --token-file TOKEN_FILE",
        ", --server URL --token-file TOKEN_FILE"
    })
    void watchSuggestsAKeyOnlyForAPkiThatAKeyCanOpen(String pkiText, String flags, @TempDir Path origin) {
        try (WorkTree clone = WorkTree.create(dir, origin)) {
            Map<String, String> files = new TreeMap<>(Map.of("prod.yaml", CLUSTER));
            clone.commit(new Changes(files, Set.of()), "Declare a cluster");
            String digest = FleetSummary.digest(LocalFleet.read(dir).desired(), Set.of());
            var status = new FleetStatus("", digest, 0, Map.of(), List.of(), null, null);
            var signature = RecordSignature.of(text -> "mac");
            var confirmations = new FleetFile.Confirmations("", List.of());
            files.put(
                    FleetFile.PATH,
                    new FleetFile("owner", 1, confirmations, List.of(), false, status).render(signature));
            var pki = pkiText == null ? null : new ClusterFile.Pki(pkiText, List.of());
            ClusterRecord ready = cluster(Phase.READY, null, null, 3).build();
            files.putAll(new ClusterFile("prod", new RecordVersion(1, 1), ready, pki).render(signature));
            clone.commit(new Changes(files, Set.of()), "Write its status");
            clone.push("main");
        }
        ingot("watch", dir, "--timeout", "60s").expect(0, "To get in: ingot kubeconfig prod " + flags + " > ");
    }

    @Test
    void theDemoSuggestsNoKubectlCommand() throws InterruptedException {
        var clusters = view(cluster(Phase.READY, null, null, 3)).clusters();
        StatusView ready =
                StatusView.of(new FleetView(FleetStatus.NONE, new TreeMap<>(), clusters, "c1", null, null, true));
        StringWriter out = new StringWriter();
        var screen = new WatchScreen(new PrintWriter(out), false, false);
        new Watch(() -> ready, screen, Duration.ZERO, null, " --server S --token-file T")
                .ofSimulatedClusters()
                .run(Duration.ofSeconds(20));
        assertEquals(
                List.of(
                        "To get in: ingot kubeconfig prod --server S --token-file T   # a placeholder; kubectl can't reach a simulated cluster"),
                out.toString()
                        .lines()
                        .filter(line -> line.contains("kubeconfig"))
                        .toList());
    }
}
