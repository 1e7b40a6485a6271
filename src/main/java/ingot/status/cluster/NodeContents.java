package ingot.status.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pods and volumes on one Node, as its cluster shows them.
 *
 * @param cordoned whether the Node was already unschedulable when its pods were listed
 * @param claims the claims, as namespace/name, whose volumes keep their data on this Node; empty unless they were asked
 *     for
 * @param attached how many volumes are attached to the Node
 */
public record NodeContents(boolean cordoned, List<Pod> pods, List<String> claims, int attached) {
    /**
     * What a drain needs to know of a pod.
     *
     * @param controller null for a pod that nothing would create again
     * @param emptyDirs the names of the pod's emptyDir volumes that are kept on disk
     * @param mirror whether the kubelet runs the pod from a file
     * @param safeToEvict whether the pod has the cluster autoscaler's annotation of that name
     */
    public record Pod(
            String namespace,
            String name,
            String uid,
            @Nullable Controller controller,
            List<String> emptyDirs,
            boolean mirror,
            boolean finished,
            boolean terminating,
            boolean safeToEvict) {
        /**
         * Returns the name of the object that a person knows the pod by. A pod's own name changes whenever its
         * controller replaces it.
         */
        public String owner() {
            return controller == null
                    ? "Pod " + namespace + "/" + name
                    : controller.kind() + " " + namespace + "/" + controller.name();
        }

        public boolean isOf(String kind) {
            return controller != null && controller.kind().equals(kind);
        }
    }

    /** The object that controls a pod. For a Deployment's pod, this is the Deployment and not its ReplicaSet. */
    public record Controller(String kind, String name) {}
}
