package ingot.sim.cluster;

import ingot.cluster.ClusterException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Applications, each with its pods and a disruption budget. A pod that is evicted starts again where there is room. */
final class Workloads {
    private static final String NOWHERE = "";

    private record Pod(String application, String node) {}

    private final Map<String, Pod> pods = new TreeMap<>();
    private final Map<String, Integer> minAvailable = new HashMap<>();

    void deploy(String application, int least, List<String> nodes) {
        minAvailable.put(application, least);
        for (int i = 0; i < nodes.size(); i++) pods.put(application + "-" + i, new Pod(application, nodes.get(i)));
    }

    List<String> on(String node) {
        return pods.keySet().stream()
                .filter(name -> podsNode(name).equals(node))
                .toList();
    }

    private String podsNode(String name) {
        Pod pod = pods.get(name);
        return pod == null ? NOWHERE : pod.node();
    }

    /** Evicts what the budgets allow, and fails if that is not all. */
    void evict(String node, Predicate<String> ready) {
        String refusal = null;
        for (Map.Entry<String, Pod> entry : pods.entrySet()) {
            String application = entry.getValue().application();
            if (!entry.getValue().node().equals(node)) continue;
            long others = pods.entrySet().stream()
                    .filter(other -> !other.getKey().equals(entry.getKey()))
                    .map(Map.Entry::getValue)
                    .filter(other -> other.application().equals(application) && ready.test(other.node()))
                    .count();
            if (others >= minAvailable.getOrDefault(application, 0)) entry.setValue(new Pod(application, NOWHERE));
            else if (refusal == null)
                refusal = "Pod default/%s is held by PodDisruptionBudget default/%s."
                        .formatted(entry.getKey(), application);
        }
        if (refusal != null) throw new ClusterException(refusal);
    }

    void nodeDeleted(String node) {
        pods.replaceAll((name, pod) -> pod.node().equals(node) ? new Pod(pod.application(), NOWHERE) : pod);
    }

    /** Starts each pod that has no node on the emptiest of these. */
    void schedule(List<String> nodes) {
        for (Map.Entry<String, Pod> entry : pods.entrySet()) {
            if (!entry.getValue().node().equals(NOWHERE)) continue;
            nodes.stream()
                    .min((one, other) -> on(one).size() - on(other).size())
                    .ifPresent(node -> entry.setValue(new Pod(entry.getValue().application(), node)));
        }
    }
}
