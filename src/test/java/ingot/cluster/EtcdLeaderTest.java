package ingot.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.harness.Await;
import ingot.cluster.harness.ControlPlane;
import ingot.cluster.harness.Watcher;
import ingot.cluster.kube.KubeClusters;
import ingot.secrets.Key;
import ingot.status.cluster.ClusterChange;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Removes the leader of a real etcd. The test has a control plane of its own, because it takes a member away. */
@Tag("outside")
class EtcdLeaderTest {
    private static final List<String> ADDRESSES = List.of("127.0.0.1", "127.0.0.2", "127.0.0.3");

    @Test
    void theLeaderHandsOverBeforeItIsRemoved(@TempDir Path dir) {
        KubeClusters.Ports ports = ControlPlane.freePorts();
        try (var clusters = new KubeClusters(Key.generate(), InstantSource.system(), ports)) {
            String pki =
                    clusters.newPki("prod", List.of()).toCompletableFuture().join();
            try (var watcher = new Watcher(clusters, new ClusterAccess.OwnPki("127.0.0.1:" + ports.api(), pki))) {
                watcher.trouble();
                try (var plane = ControlPlane.start(dir, watcher.link.authorities(), ports, ADDRESSES)) {
                    removeTheLeader(watcher, plane);
                }
            }
        }
    }

    private static void removeTheLeader(Watcher watcher, ControlPlane plane) {
        watcher.link.watch(List.of(), Map.of("cp-1", "127.0.0.1", "cp-2", "127.0.0.2", "cp-3", "127.0.0.3"));
        watcher.until(
                "three healthy members",
                view -> view.etcd() != null
                        && view.etcd().members().stream()
                                        .filter(member -> member.healthy())
                                        .count()
                                == 3);
        String leader = status(plane, ADDRESSES.get(0)).path("leader").asText();
        List<String> staying = ADDRESSES.stream()
                .filter(address -> !id(plane, address).equals(leader))
                .toList();
        assertEquals(2, staying.size());

        var removal = new ClusterChange.RemoveEtcdMember(Long.toHexString(Long.parseUnsignedLong(leader)), List.of());
        Await.until("the removal", () -> accepted(watcher, removal), watcher::view);

        // Without a hand-over, the others would go on naming the old leader until their election timeout.
        String next = status(plane, staying.get(0)).path("leader").asText();
        assertTrue(staying.stream().anyMatch(address -> id(plane, address).equals(next)), next);
    }

    private static String id(ControlPlane plane, String address) {
        return status(plane, address).at("/header/member_id").asText();
    }

    private static JsonNode status(ControlPlane plane, String address) {
        return plane.etcd(address).post("/v3/maintenance/status", "{}");
    }

    /** etcd refuses every removal until its members have been connected for five seconds. The daemon asks again too. */
    private static boolean accepted(Watcher watcher, ClusterChange removal) {
        try {
            watcher.make(removal);
            return true;
        } catch (CompletionException e) {
            if (e.getMessage().contains("unhealthy cluster")) return false;
            throw e;
        }
    }
}
