package ingot.fleet;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a cluster's control plane comes from. This is what makes the kind of a cluster. */
public sealed interface ControlPlane {
    /** Whether the control plane runs on the fleet's own hosts. */
    boolean onHosts();

    /** The declared Kubernetes version without a leading v, such as 1.34.3; null if the Cluster declares none. */
    @Nullable
    String version();

    /** The declared HOST:PORT of the API; null if the credentials name it. */
    @Nullable
    String endpoint();

    /** The Secret that lets ingot into the cluster; null if ingot makes the cluster's PKI itself. */
    @Nullable
    String secret();

    /** The user's own documents for the program that sets the cluster up, as JSON by kind. */
    Map<String, String> config();

    /**
     * A control plane that kubeadm sets up on the hosts.
     *
     * @param secret holds the authorities of a cluster that exists already
     */
    record Kubeadm(
            String version,
            String endpoint,
            Map<String, String> config,
            @Nullable String secret) implements ControlPlane {
        @Override
        public boolean onHosts() {
            return true;
        }
    }

    /**
     * A control plane that others run, and that takes workers from ingot.
     *
     * @param secret holds the kubeconfig
     */
    record External(String secret) implements ControlPlane {
        @Override
        public boolean onHosts() {
            return false;
        }

        @Override
        public @Nullable String version() {
            return null;
        }

        @Override
        public @Nullable String endpoint() {
            return null;
        }

        @Override
        public Map<String, String> config() {
            return Map.of();
        }
    }
}
