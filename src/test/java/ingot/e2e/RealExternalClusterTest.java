package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.e2e.harness.ClusterSite;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Kubectl;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.file.ClusterFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Checks workers, components and {@code readyWhen} gates in a cluster that ingot did not create. All steps share the
 * cluster's control plane and form one test.
 */
@Tag("outside")
class RealExternalClusterTest extends ClusterSite {
    private static final String SETTINGS_PATH = "clusters/apps/a-settings.yaml";
    private static final String VERSIONS_PATH = "clusters/apps/b-versions.yaml";

    /** In this manifest the objects deliberately come before the definition of their kind. */
    private static final String VERSIONS = """
            {apiVersion: example.com/v1, kind: ClusterVersion, metadata: {name: slow}}
            ---
            {apiVersion: example.com/v1, kind: ClusterVersion, metadata: {name: broken}}
            ---
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: clusterversions.example.com}
            spec:
              group: example.com
              scope: Cluster
              names: {kind: ClusterVersion, plural: clusterversions}
              versions:
                - name: v1
                  served: true
                  storage: true
                  subresources: {status: {}}
                  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            """;

    private Kubectl kubectl;
    private String kubeconfig;

    @Test
    void takesAWorkerAndIsReadyWhenItsGatesAreTrue() throws IOException {
        InProcess daemon = aWorkerJoins();
        componentsFollowGit();
        aGateThatFailsForAWhileAndAnOutageEndNoWait(daemon);
        assertNothingEverFailed();
        aGateThatStaysFalseEndsWithItsMessage();
        assertKeptSecret(List.of(daemon), kubeconfig.replaceFirst("(?s).*client-key-data\\W+([\\w+/]+).*", "$1"));
    }

    private InProcess aWorkerJoins() throws IOException {
        Map<String, String> files = buildWithKubernetes(2);
        kubeconfig = kubernetes.startByOtherMeans();
        kubectl = new Kubectl(dir.resolve("kubectl"), kubeconfig);
        Files.writeString(
                Files.createDirectories(rack.secretsDir().resolve("admin")).resolve("kubeconfig"), kubeconfig);
        files.putAll(Map.of(
                CLUSTER_PATH,
                cluster(),
                SETTINGS_PATH,
                settings("colour: red, size: big"),
                VERSIONS_PATH,
                VERSIONS,
                host(2).path(),
                member(host(2))));
        push(files);
        InProcess daemon = start();

        assertEquals(kubernetes.endpoint(), awaitReadyWith(1).endpoint());
        assertEquals(names(hosts(2)), kubectl.readyNodes());
        assertEquals(Set.of("ca.crt"), kubernetes.runs().get(0).authorities().keySet());
        assertFalse(pull().files.containsKey(ClusterFile.pkiPath(CLUSTER)));
        await("the token to be deleted", () -> kubectl.tokenIds().isEmpty());
        return daemon;
    }

    private void componentsFollowGit() {
        assertEquals(List.of("red", "big"), appliedSettings());
        push(Map.of(SETTINGS_PATH, settings("colour: blue")));
        await("the change to be applied", () -> appliedSettings().equals(List.of("blue")));

        String refused =
                "{apiVersion: v1, kind: Service, metadata: {name: web, namespace: apps}, spec: {ports: [{port: 70000}]}}";
        push(Map.of(SETTINGS_PATH, settings("colour: green"), VERSIONS_PATH, VERSIONS + "---\n" + refused));
        assertContains(awaitCluster(Reason.COMPONENT_FAILED, "Service apps/web").message(), VERSIONS_PATH, "70000");
        assertEquals(List.of("green"), appliedSettings());

        push(Map.of(SETTINGS_PATH, settings("colour: blue"), VERSIONS_PATH, VERSIONS));
        awaitReadyWith(1);
        assertEquals(List.of("blue"), appliedSettings());
    }

    private void aGateThatFailsForAWhileAndAnOutageEndNoWait(InProcess daemon) {
        report("slow", "False", "True", "ingress is degraded");
        String optional =
                "{apiVersion: absent.example.com/v1, kind: Console, name: web, condition: Available, optional: true}";
        push(Map.of(CLUSTER_PATH, cluster(gate("slow"), optional)));
        awaitCluster(Reason.WAITING_FOR_GATE, "Failing=True: ingress is degraded");

        kubernetes.plane().stopApiServer();
        assertEquals(
                Phase.PROVISIONING,
                awaitCluster(Reason.API_UNREACHABLE, kubernetes.endpoint()).phase());
        kubernetes.plane().startApiServer();
        awaitCluster(Reason.WAITING_FOR_GATE, "Failing=True: ingress is degraded");

        report("slow", "True", "False", "done");
        assertEquals(new ClusterRecord.Count(3, 3), awaitReadyWith(1).counts().checks());
        assertEquals(
                1,
                daemon.log().stream()
                        .filter(line -> line.contains("ingress is degraded"))
                        .count());
        history()
                .dropWhile(status -> status.of(host(2)).phase() != Phase.READY)
                .forEach(status -> assertEquals(Phase.READY, status.of(host(2)).phase()));
    }

    private void aGateThatStaysFalseEndsWithItsMessage() {
        report("broken", "False", "True", "storage is full");
        push(Map.of(CLUSTER_PATH, cluster(gate("slow"), gate("broken"))));
        awaitCluster(Reason.WAITING_FOR_GATE, "storage is full");
        pushFleet("timeouts: {clusterReady: 2s}");
        ClusterRecord failed = awaitCluster("to fail", cluster -> cluster.phase() == Phase.FAILED);
        assertEquals(Reason.WAITING_FOR_GATE, failed.reason());
        assertContains(
                failed.message(), "Not Ready after 2s", "ClusterVersion broken", "Failing=True: storage is full");

        report("broken", "True", "False", "done");
        awaitReadyWith(1);
    }

    private static String cluster(String... gates) {
        return """
                apiVersion: ingot/v1
                kind: Cluster
                metadata: {name: prod}
                spec: {external: {kubeconfig: admin}, components: [apps], readyWhen: [%s]}
                """.formatted(String.join(", ", gates));
    }

    private static String gate(String name) {
        return "{apiVersion: example.com/v1, kind: ClusterVersion, name: %s, condition: Available}".formatted(name);
    }

    /** Returns a manifest in which the ConfigMap deliberately comes before its namespace. */
    private static String settings(String data) {
        return """
                {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: apps}, data: {%s}}
                ---
                {apiVersion: v1, kind: Namespace, metadata: {name: apps}}
                """.formatted(data);
    }

    private List<String> appliedSettings() {
        return kubectl.get("{.data.colour} {.data.size}", "configmap/settings", "-n", "apps");
    }

    private void report(String version, String available, String failing, String message) {
        kubectl.run(
                "patch",
                "clusterversions.example.com",
                version,
                "--subresource=status",
                "--type=merge",
                "-p",
                """
                {"status": {"conditions": [
                  {"type": "Available", "status": "%s"}, {"type": "Failing", "status": "%s", "message": "%s"}]}}
                """.formatted(available, failing, message));
    }
}
