package ingot.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import ingot.status.ClusterChange.SetVersion;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** On the configuration that the real kubeadm has uploaded. */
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
}
