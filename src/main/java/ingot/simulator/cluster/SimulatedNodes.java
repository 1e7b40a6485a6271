package ingot.simulator.cluster;

import ingot.simulator.KubeadmProgram;
import ingot.status.cluster.ClusterView;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The Node objects of a simulated cluster. */
final class SimulatedNodes {
    static final String NO_NETWORK = "container runtime network not ready: cni plugin not initialized";

    static final class Node {
        final String uid;
        /** Says why the Node is not Ready, and is empty if it is Ready. */
        String message = NO_NETWORK;

        @Nullable
        String marks;

        String version = KubeadmProgram.VERSION;
        List<String> addresses = List.of();
        boolean cordoned;
        int attached;
        /** The kubelet that last registered under this name, or null if the Node belongs to no simulated host. */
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

    /** Applies the change to a Node, unless that Node is gone or another Node now has its name. */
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
                        !node.cordoned,
                        node.addresses)));
        return view;
    }
}
