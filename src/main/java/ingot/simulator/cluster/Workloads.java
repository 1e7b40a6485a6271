package ingot.simulator.cluster;

import ingot.cluster.ClusterException;
import ingot.status.cluster.NodeContents;
import ingot.status.cluster.NodeContents.Controller;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Simulates a cluster's applications, with their pods, disruption budgets and volumes. An evicted pod that has a
 * controller starts again on a schedulable Node.
 */
final class Workloads {
    private static final String NOWHERE = "";

    /** One pod of an application. {@code life} counts how often the pod has been recreated. */
    private record Pod(String application, Workload kind, String node, int life) {
        Pod on(String other) {
            return new Pod(application, kind, other, life + 1);
        }
    }

    private final Map<String, Pod> pods = new TreeMap<>();
    private final Map<String, Integer> minAvailable = new HashMap<>();
    /** The Node on which each claim's volume lives. */
    private final Map<String, String> volumes = new TreeMap<>();

    void deploy(String application, Workload kind, int least, List<String> nodes) {
        minAvailable.put(application, least);
        for (int i = 0; i < nodes.size(); i++)
            pods.put(application + "-" + i, new Pod(application, kind, nodes.get(i), 0));
    }

    void addVolume(String claim, String node) {
        volumes.put("default/" + claim, node);
    }

    List<String> claimsOn(String node) {
        return volumes.keySet().stream()
                .filter(claim -> node.equals(volumes.get(claim)))
                .toList();
    }

    List<NodeContents.Pod> on(String node) {
        return pods.entrySet().stream()
                .filter(entry -> entry.getValue().node().equals(node))
                .map(entry -> shown(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static NodeContents.Pod shown(String name, Pod pod) {
        return new NodeContents.Pod(
                "default",
                name,
                name + "/" + pod.life(),
                switch (pod.kind()) {
                    case STATELESS, TOLERATES_CORDON -> new Controller("Deployment", pod.application());
                    case KEEPS_EMPTY_DIR -> new Controller("StatefulSet", pod.application());
                    case BARE -> null;
                },
                pod.kind() == Workload.KEEPS_EMPTY_DIR ? List.of("data") : List.of(),
                false,
                false,
                false,
                false);
    }

    /** Evicts each of the given pods that its budget allows, and then throws if a budget blocked any. */
    void evict(String node, List<NodeContents.Pod> asked, Predicate<String> ready) {
        String refusal = null;
        for (NodeContents.Pod each : asked) {
            Pod pod = pods.get(each.name());
            if (pod == null || !shown(each.name(), pod).uid().equals(each.uid())) continue;
            long others = pods.entrySet().stream()
                    .filter(other -> !other.getKey().equals(each.name()))
                    .map(Map.Entry::getValue)
                    .filter(other -> other.application().equals(pod.application()) && ready.test(other.node()))
                    .count();
            if (others >= minAvailable.getOrDefault(pod.application(), 0)) {
                if (pod.kind() == Workload.BARE) pods.remove(each.name());
                else pods.put(each.name(), pod.on(pod.kind() == Workload.TOLERATES_CORDON ? node : NOWHERE));
            } else if (refusal == null) {
                refusal = "The %s is protected by the PodDisruptionBudget default/%s."
                        .formatted(each.owner(), pod.application());
            }
        }
        if (refusal != null) throw new ClusterException(refusal);
    }

    void nodeDeleted(String node) {
        pods.values().removeIf(pod -> pod.node().equals(node) && pod.kind() == Workload.BARE);
        pods.replaceAll((name, pod) -> pod.node().equals(node) ? pod.on(NOWHERE) : pod);
    }

    /** Starts each pod that has no Node on whichever of these Nodes has the fewest pods. */
    void schedule(List<String> nodes) {
        for (Map.Entry<String, Pod> entry : pods.entrySet()) {
            if (!entry.getValue().node().equals(NOWHERE)) continue;
            nodes.stream()
                    .min((one, other) -> on(one).size() - on(other).size())
                    .ifPresent(node -> entry.setValue(entry.getValue().on(node)));
        }
    }
}
