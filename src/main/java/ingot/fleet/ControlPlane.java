package ingot.fleet;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a cluster's control plane comes from. Each implementation is one kind of cluster. */
public sealed interface ControlPlane {
    /** Returns whether the control plane runs on the fleet's own hosts. */
    boolean onHosts();

    /** Returns the Kubernetes version without a leading v, such as 1.34.3, or null if the Cluster declares none. */
    @Nullable
    String version();

    /** Returns the declared HOST:PORT of the API, or null if the address comes from a kubeconfig. */
    @Nullable
    String endpoint();

    /** Returns the name of the Secret that gives access to the cluster, or null if ingot makes the PKI itself. */
    @Nullable
    String secret();

    /** Returns the operator's own documents for the program that sets the cluster up, as JSON by kind. */
    Map<String, String> config();

    /** Returns how an installed host becomes a Node. */
    Join join();

    enum Join {
        /** ingot has the host run kubeadm. */
        KUBEADM,
        /** The image or its first-boot data joins the cluster. */
        SELF
    }

    /**
     * A control plane that kubeadm sets up on the hosts.
     *
     * @param secret the name of the Secret with the certificate authorities of a cluster that exists already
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

        @Override
        public Join join() {
            return Join.KUBEADM;
        }
    }

    /**
     * A control plane that is run elsewhere, and to which ingot only adds workers.
     *
     * @param secret the name of the Secret with the kubeconfig
     * @param requestors the users that may ask for the first certificate of a host that joins by itself
     */
    record External(String secret, Join join, List<String> requestors) implements ControlPlane {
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
