package ingot.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.cluster.harness.WithControlPlane;
import ingot.decide.disruption.DrainVerdicts;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks what ingot finds on a Node of a real cluster, and how its drain differs from kubectl's. */
class NodeContentsTest extends WithControlPlane {
    private static final String PODS = "/api/v1/namespaces/default/pods";
    private static int nodes;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', nullValues = "-", textBlock = """
            # The pod                      | Controller  | emptyDir       | Trait    | kubectl | ingot
            a plain pod                    | StatefulSet | -              | -        | drains  | drains
            a pod without a controller     | -           | -              | -        | stops   | stops
            a finished one                 | -           | medium: ""     | finished | drains  | drains
            a mirror pod                   | -           | medium: ""     | mirror   | drains  | drains
            an emptyDir of a StatefulSet   | StatefulSet | medium: ""     | -        | stops   | stops
            an emptyDir of a Job           | Job         | medium: ""     | -        | stops   | stops
            one of a lone ReplicaSet       | ReplicaSet  | medium: ""     | -        | stops   | stops
            one of a DaemonSet             | DaemonSet   | medium: ""     | -        | drains  | drains
            one of a Deployment            | ReplicaSet  | medium: ""     | hashed   | stops   | drains
            one in memory                  | StatefulSet | medium: Memory | -        | stops   | drains
            one that is safe to evict      | StatefulSet | medium: ""     | safe     | stops   | drains
            """)
    void aDrainStopsWhereKubectlsDoesButForTheStatedExceptions(
            String what, String controller, String emptyDir, String trait, String kubectl, String ingot) {
        String name = "drained-" + nodes++;
        node(name, "", "");
        String metadata = switch (String.valueOf(trait)) {
            case "mirror" -> "annotations: {kubernetes.io/config.mirror: x},";
            case "safe" -> "annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'},";
            case "hashed" -> "labels: {pod-template-hash: 5d8f},";
            default -> "";
        };
        if (controller != null) metadata += "ownerReferences: [" + owner(controller, name + "-5d8f") + "],";
        admin.post(
                PODS,
                "{metadata: {%s name: %s}, spec: {nodeName: %2$s, containers: [{name: c, image: none}], volumes: [%s]}}"
                        .formatted(
                                metadata, name, emptyDir == null ? "" : "{name: data, emptyDir: {" + emptyDir + "}}"));
        admin.patch(
                PODS + "/" + name + "/status",
                "status: {phase: %s}".formatted("finished".equals(trait) ? "Succeeded" : "Running"));

        String kubeconfig = watcher.link
                .kubeconfig("prod", Duration.ofHours(1))
                .toCompletableFuture()
                .join();
        String said = plane.kubectlSays(kubeconfig, "drain " + name + " --ignore-daemonsets --dry-run=client");
        assertEquals(kubectl, said.contains("cannot delete") ? "stops" : said.contains("drained") ? "drains" : said);
        assertEquals(ingot, DrainVerdicts.holding(watcher.contents(name)).isEmpty() ? "drains" : "stops");
    }

    /** Returns an owner reference. Only a DaemonSet is really created, because kubectl looks up no other controller. */
    private static String owner(String kind, String name) {
        String uid = "none";
        if (kind.equals("DaemonSet")) {
            uid = admin.post("/apis/apps/v1/namespaces/default/" + kind.toLowerCase(Locale.ROOT) + "s", """
                    {metadata: {name: %s}, spec: {selector: {matchLabels: {a: b}},
                     template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: none}]}}}}
                    """.formatted(
                                    name))
                    .at("/metadata/uid")
                    .asText();
        }
        return "{apiVersion: %s/v1, kind: %s, name: %s, uid: %s, controller: true}"
                .formatted(kind.equals("Job") ? "batch" : "apps", kind, name, uid);
    }

    @Test
    void aVolumeLivesOnTheOneNodeThatCanReachIt() {
        String labels = "labels: {kubernetes.io/hostname: %1$s, lvm/node: %1$s, zone: east}";
        node("store-1", labels.formatted("store-1"), "");
        node("store-2", labels.formatted("store-2"), "");
        String driver = "csi: {driver: a.example, volumeHandle: h}";
        volume("local", "local: {path: /srv}", "kubernetes.io/hostname", "store-1", true);
        volume("folder", "hostPath: {path: /opt}", "kubernetes.io/hostname", "store-1", true);
        volume("lvm", driver, "lvm/node", "store-1", true);
        volume("unclaimed", "local: {path: /srv}", "kubernetes.io/hostname", "store-1", false);
        volume("elsewhere", "local: {path: /srv}", "kubernetes.io/hostname", "store-2", true);
        volume("zonal", driver, "zone", "east", true);
        volume("network", "nfs: {server: a.example, path: /}", null, null, true);
        volume("loose", "hostPath: {path: /opt}", null, null, true);
        volume("loose-and-unused", "hostPath: {path: /opt}", null, null, true);
        admin.post(PODS, """
                {metadata: {name: user}, spec: {nodeName: store-1, containers: [{name: c, image: none}], volumes: [
                  {name: a, persistentVolumeClaim: {claimName: loose}}, {name: b, persistentVolumeClaim: {claimName: network}}]}}
                """);
        assertEquals(
                List.of("default/folder", "default/local", "default/loose", "default/lvm"),
                watcher.contents("store-1").claims());

        admin.patch("/api/v1/nodes/store-2/status", "status: {volumesAttached: [{name: a, devicePath: /dev/x}]}");
        assertEquals(1, watcher.contents("store-2").attached());
        admin.delete("/api/v1/nodes/store-2");
        assertEquals(List.of("default/elsewhere"), watcher.contents("store-2").claims());
    }

    private static void volume(String name, String source, String label, String value, boolean claimed) {
        String affinity =
                "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}},";
        admin.post(
                "/api/v1/persistentvolumes",
                "{metadata: {name: %s}, spec: {%s %s %s, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce]}}"
                        .formatted(
                                name,
                                label == null ? "" : affinity.formatted(label, value),
                                claimed ? "claimRef: {namespace: default, name: " + name + "}," : "",
                                source));
    }
}
