package ingot.cluster.kubeadm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import ingot.cluster.harness.ApiClient;
import ingot.cluster.harness.Await;
import ingot.cluster.harness.ControlPlane;
import ingot.cluster.harness.WithControlPlane;
import ingot.status.cluster.ClusterChange.SetVersion;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Edits the configuration that the real kubeadm has uploaded. */
class StoredConfigTest extends WithControlPlane {
    private static final String PATH = "/api/v1/namespaces/kube-system/configmaps/kubeadm-config";
    private static final String LINE = "kubernetesVersion: v" + ControlPlane.VERSION + "\n";

    private String uploaded;

    private static String stored() {
        return admin.get(PATH).at("/data/ClusterConfiguration").asText();
    }

    private static void store(String text) {
        admin.patch(PATH, "data: {ClusterConfiguration: " + TextNode.valueOf(text) + "}");
    }

    @BeforeEach
    void remember() {
        uploaded = stored();
    }

    @AfterEach
    void restore() {
        store(uploaded);
    }

    @Test
    void onlyTheVersionChangesAndOnlyOnce() {
        String annotated = "# kubernetesVersion: v1.30.0 was the first\n" + uploaded;
        store(annotated);
        watcher.make(new SetVersion("1.35.1"));
        assertNotEquals(annotated, stored());
        assertEquals(annotated.replace(LINE, "kubernetesVersion: v1.35.1\n"), stored());

        JsonNode before = admin.get(PATH);
        watcher.make(new SetVersion("1.35.1"));
        assertEquals(before, admin.get(PATH));
    }

    @Test
    void oneWithoutAVersionIsLeftAndNamed() {
        String without = uploaded.replace(LINE, "");
        store(without);
        assertEquals(
                "The ConfigMap kube-system/kubeadm-config has no line for kubernetesVersion; add one.",
                watcher.refusal(new SetVersion("1.35.1")));
        assertEquals(without, stored());
    }

    @Test
    void anApiServerWithoutTheAdministratorsGroupMayStillReachTheKubelets() {
        String binding = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/kubeadm:apiserver-kubelet-client";
        if (admin.status(binding) == 200) admin.delete(binding);
        Await.until("no access", () -> !mayReachKubelets(), () -> "");
        watcher.make(new SetVersion("1.34.8"));
        Await.until("access", StoredConfigTest::mayReachKubelets, () -> "");
    }

    private static boolean mayReachKubelets() {
        return admin.post("/apis/authorization.k8s.io/v1/subjectaccessreviews", """
                        spec: {user: kube-apiserver-kubelet-client, groups: [system:authenticated],
                               resourceAttributes: {verb: create, resource: nodes, subresource: proxy}}
                        """)
                .at("/status/allowed")
                .asBoolean();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "featureGates: {}\n", "featureGates:\n  PublicKeysECDSA: true\n"})
    void aKubeletOfAnOldVersionIsKeptToItsOwnApiServer(String gates) {
        store(uploaded + gates);
        String gate = "/featureGates/ControlPlaneKubeletLocalMode";
        watcher.make(new SetVersion("1.32.4"));
        assertTrue(ApiClient.parse(stored()).at(gate).asBoolean(), stored());
        watcher.make(new SetVersion("1.33.0"));
        assertTrue(ApiClient.parse(stored()).at(gate).isMissingNode(), stored());
        assertEquals(
                gates.contains("ECDSA"),
                ApiClient.parse(stored()).at("/featureGates/PublicKeysECDSA").asBoolean());
    }
}
