package ingot.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.cluster.harness.Await;
import ingot.cluster.harness.Relay;
import ingot.cluster.harness.WithControlPlane;
import ingot.cluster.kube.LeaseAccess;
import ingot.cluster.kube.LeaseElection;
import ingot.cluster.pki.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs elections with the files of a pod's service account, and with the Role that the manual gives. */
class LeaseElectionTest extends WithControlPlane {
    private final String namespace = "n-" + UUID.randomUUID();
    private final String leases = "/apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases";
    private final List<Runner> runners = new ArrayList<>();

    @TempDir
    Path account;

    private final class Runner implements LeaseElection.Candidate {
        final List<String> heard = new CopyOnWriteArrayList<>();
        final LeaseElection election;

        Runner(String identity, String endpoint) {
            String[] parts = endpoint.split(":", -1);
            var environment = Map.of("KUBERNETES_SERVICE_HOST", parts[0], "KUBERNETES_SERVICE_PORT", parts[1]);
            election = new LeaseElection(
                    LeaseAccess.of(null, null, environment, account), "ingot", identity, Duration.ofSeconds(6), this);
            runners.add(this);
            election.start();
        }

        @Override
        public void won() {
            heard.add("won");
        }

        @Override
        public void lost(String why) {
            heard.add("lost: " + why);
        }

        @Override
        public void notice(String message) {
            heard.add(message);
        }

        Runner await(String words) {
            Await.until(words, () -> heard.stream().anyMatch(line -> line.contains(words)), () -> heard);
            return this;
        }
    }

    @BeforeEach
    void mountTheAccount() throws IOException {
        admin.post("/api/v1/namespaces", "metadata: {name: " + namespace + "}");
        String accounts = "/api/v1/namespaces/" + namespace + "/serviceaccounts";
        admin.post(accounts, "metadata: {name: ingot}");
        Files.writeString(
                account.resolve("token"),
                admin.post(accounts + "/ingot/token", "spec: {}")
                        .at("/status/token")
                        .asText());
        Files.writeString(
                account.resolve("ca.crt"),
                Pem.of(plane.pki().cluster().identity().certificate()));
        Files.writeString(account.resolve("namespace"), namespace);
    }

    private void grant() throws IOException {
        String rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/" + namespace;
        String section = Files.readString(Path.of("docs/guide/operations.md")).split("### The Lease's RBAC", 2)[1];
        admin.post(rbac + "/roles", section.split("```yaml\n", 2)[1].split("```", 2)[0]);
        admin.post(rbac + "/rolebindings", """
                metadata: {name: ingot}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ingot-lease}
                subjects: [{kind: ServiceAccount, name: ingot, namespace: %s}]
                """.formatted(namespace));
    }

    @AfterEach
    void withdraw() {
        runners.forEach(runner -> runner.election.close());
    }

    @Test
    void aCandidateSaysWhatItLacksReadsANewTokenAndReleasesTheLease() throws IOException {
        String token = Files.readString(account.resolve("token"));
        Files.writeString(account.resolve("token"), "expired");
        Runner one = new Runner("one", plane.endpoint()).await("answers 401");
        Files.writeString(account.resolve("token"), token);
        one.await("cannot get resource \"leases\"");
        assertFalse(one.election.held());

        grant();
        assertTrue(one.await("won").election.held());
        one.election.close();
        assertFalse(one.election.held());
        assertEquals("", admin.get(leases + "/ingot").at("/spec/holderIdentity").asText());
        assertTrue(one.heard.stream().noneMatch(line -> line.startsWith("lost")), one.heard::toString);
    }

    @Test
    void aLeaderThatIsCutOffGivesUpBeforeTheStandbyBegins() throws IOException {
        grant();
        admin.post(leases, "metadata: {name: ingot, labels: {app: ingot}}");
        try (var relay = new Relay(plane.ports().api())) {
            Runner one = new Runner("one", relay.endpoint()).await("won");
            Runner two = new Runner("two", plane.endpoint()).await("is held by one.");
            relay.swallow();
            // Deleting the Lease must not let the standby take over sooner.
            assertEquals(
                    "ingot",
                    admin.get(leases + "/ingot").at("/metadata/labels/app").asText());
            admin.delete(leases + "/ingot");

            two.await("won");
            assertTrue(
                    one.heard.stream().anyMatch(line -> line.matches("lost: .* was not renewed within 4 s.*")),
                    one.heard::toString);
            assertEquals(List.of(false, true), List.of(one.election.held(), two.election.held()));
        }
    }

    @Test
    void theHoldersClockDoesNotMatterAndALeaderStopsWhenAnotherIsNamed() throws IOException {
        grant();
        String other =
                "spec: {holderIdentity: other, leaseDurationSeconds: %d, renewTime: '%d-01-01T00:00:00.000000Z'}";
        admin.post(leases, "metadata: {name: ingot}\n" + other.formatted(3600, 2001));
        Runner one = new Runner("one", plane.endpoint()).await("is held by other.");
        assertEquals(
                "other", admin.get(leases + "/ingot").at("/spec/holderIdentity").asText());

        admin.patch(leases + "/ingot", other.formatted(1, 2999));
        one.await("won");
        admin.patch(leases + "/ingot", other.formatted(3600, 2001));
        assertFalse(one.await("lost: Now the Lease").election.held());
    }
}
