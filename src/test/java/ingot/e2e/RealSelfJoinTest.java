package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.cluster.harness.ApiClient;
import ingot.cluster.harness.Program;
import ingot.cluster.harness.StandInKubelet;
import ingot.e2e.harness.ClusterSite;
import ingot.e2e.harness.Kubectl;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Has a real kubelet join a real API server as OpenShift's does, with a service account's token. The hosts are
 * simulated, and the kubelet runs beside them under one's name. The test needs root, kubelet and containerd.
 */
@Tag("outside")
class RealSelfJoinTest extends ClusterSite {
    private static final String ACCOUNTS = "/api/v1/namespaces/default/serviceaccounts";
    private static final String BOOTSTRAPPER = "system:serviceaccount:default:node-bootstrapper";

    private final List<String> refused = new ArrayList<>();
    private ApiClient admin;
    private Kubectl kubectl;

    @Test
    void aKubeletGetsItsCertificateAndNoOtherRequestDoes() throws IOException {
        Map<String, String> files = buildWithKubernetes(2);
        kubectl = new Kubectl(dir.resolve("kubectl"), kubernetes.startByOtherMeans());
        admin = kubernetes.plane().admin();
        admin.delete("/api/v1/namespaces/kube-system/configmaps/kubeadm-config");
        kubernetes.plane().bind("bootstrappers", "system:node-bootstrapper", "system:serviceaccounts");
        String token = account("node-bootstrapper");
        giveIngotTheRoleOfTheGuide(false);
        files.put(CLUSTER_PATH, cluster(""));
        push(files);
        start();
        assertContains(
                awaitCluster(Reason.NOT_MADE_BY_KUBEADM, "kubeadm-config").remedy(), "external.join: self");

        giveIngotTheRoleOfTheGuide(true);
        push(Map.of(CLUSTER_PATH, cluster(", join: self, requestors: ['" + BOOTSTRAPPER + "']")));
        pushMembers(hosts(), "labels: {zone: a}", "taints: ['slow:NoSchedule']");
        awaitEach(hosts(), "to be joining", record -> record.stage() == Stage.JOIN);
        expectPending(token, "stranger", "not for a host that was installed for this cluster");
        expectPending(account("another"), "node-01", "which the Cluster's requestors don't list");

        theRealKubeletJoins(host(1), token);
        expectPending(token, "node-01", "node-01 is not joining now");

        StandInKubelet second = kubernetes.plane().kubelet("node-02", token);
        second.certificate(second.requestClient());
        expectPending(token, "node-02", "one request for each join");

        for (String request : refused)
            assertFalse(
                    admin.get(StandInKubelet.CSRS + "/" + request)
                            .path("status")
                            .has("conditions"),
                    request);
        assertEquals(List.of(), kubernetes.runs());
    }

    private void theRealKubeletJoins(SimulatedHost host, String token) throws IOException {
        Path node = Files.createDirectory(dir.resolve("node"));
        Files.writeString(node.resolve("bootstrap"), kubernetes.plane().kubeconfig(token));
        Files.copy(Path.of("src/test/resources/ingot/cluster/kubelet.sh"), node.resolve("kubelet.sh"));
        try (var kubelet = new Program(
                node, "unshare --mount --pid --fork --kill-child --mount-proc sh kubelet.sh " + host.name())) {
            kubelet.await("the Node", () -> admin.status("/api/v1/nodes/" + host.name()) == 200);
            kubelet.await("the host to be Ready", () -> pull().of(host).phase() == Phase.READY);
        }
        assertContains(
                kubectl.run(
                        "get",
                        "csr",
                        "-o",
                        "jsonpath={range .items[*]}{.spec.username} {.status.conditions[0].reason};{end}"),
                BOOTSTRAPPER + " IngotApproved");
        assertEquals(
                List.of("a", "slow"),
                kubectl.get("{.metadata.labels.zone} {.spec.taints[?(@.key==\"slow\")].key}", "node/" + host.name()));
        assertContains(kubectl.run("get", "node", host.name(), "-o", "wide"), "containerd://");
    }

    private void expectPending(String token, String node, String why) {
        refused.add(kubernetes.plane().kubelet(node, token).requestClient());
        awaitCluster(
                "to say that a request " + why,
                cluster ->
                        cluster.pendingCsrs().stream().anyMatch(csr -> csr.why().contains(why)));
    }

    /** Makes a service account, and returns its token. */
    private String account(String name) {
        admin.post(ACCOUNTS, "metadata: {name: " + name + "}");
        return admin.post(ACCOUNTS + "/" + name + "/token", "spec: {}")
                .at("/status/token")
                .asText();
    }

    private void giveIngotTheRoleOfTheGuide(boolean withoutKubeadm) throws IOException {
        String role = Files.readString(Path.of("docs/guide/clusters.md"))
                .replaceFirst("(?s).*?(apiVersion: rbac.*?)```.*", "$1");
        String name = withoutKubeadm ? "narrow" : "whole";
        if (withoutKubeadm) role = role.substring(0, role.indexOf("  # Only join: kubeadm needs"));
        admin.post("/apis/rbac.authorization.k8s.io/v1/clusterroles", role.replace("name: ingot", "name: " + name));
        kubernetes.plane().bind(name, name, name);
        Files.writeString(
                Files.createDirectories(rack.secretsDir().resolve("admin")).resolve("kubeconfig"),
                kubernetes.plane().kubeconfig("ingot", List.of(name)));
    }

    private static String cluster(String more) {
        return "{apiVersion: ingot/v1, kind: Cluster, metadata: {name: prod}, spec: {external: {kubeconfig: admin%s}}}"
                .formatted(more);
    }
}
