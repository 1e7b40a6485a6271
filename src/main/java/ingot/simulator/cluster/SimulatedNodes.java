package ingot.simulator.cluster;

import ingot.simulator.KubeadmProgram;
import ingot.status.cluster.ClusterView;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A cluster's Node objects. */
final class SimulatedNodes {
    static final String NO_NETWORK = "container runtime network not ready: cni plugin not initialized";

    static final class Node {
        final String uid;
        /** Why it is not Ready; empty if it is. */
        String message = NO_NETWORK;

        @Nullable
        String marks;

        String version = KubeadmProgram.VERSION;
        boolean cordoned;
        int attached;
        /** The last to register under this name; absent for a machine that is not simulated. */
        @Nullable
        Kubelet kubelet;

        Node(String uid) {
            this.uid = uid;
        }
    }

    final Map<String, Node> byName = new TreeMap<>();

    boolean ready(String name) {
        Node node = byName.get(name);
        return node != null && node.message.isEmpty();
    }

    List<String> schedulable() {
        return byName.entrySet().stream()
                .filter(entry -> ready(entry.getKey()) && !entry.getValue().cordoned)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Does nothing if that Node is gone, or another has its name. */
    void with(String name, String uid, Consumer<Node> change) {
        Node node = byName.get(name);
        if (node != null && node.uid.equals(uid)) change.accept(node);
    }

    Map<String, ClusterView.Node> view() {
        Map<String, ClusterView.Node> view = new TreeMap<>();
        byName.forEach((name, node) -> view.put(
                name,
                new ClusterView.Node(
                        node.uid,
                        node.message.isEmpty(),
                        node.message,
                        node.version,
                        node.marks,
                        node.cordoned,
                        !node.cordoned)));
        return view;
    }
}
