package ingot.cluster;

import java.util.Map;

/** The credentials with which ingot reaches a cluster. Endpoints are HOST:PORT. */
public sealed interface ClusterAccess {
    /** Whether hosts join with kubeadm. If they don't, ingot reads neither tokens nor kubeadm's configuration. */
    default boolean usesKubeadm() {
        return true;
    }

    /** A PKI that ingot made with {@link Clusters#newPki}. */
    record OwnPki(String endpoint, String armored) implements ClusterAccess {}

    /** The files of the Secret that {@code kubeadm.pki} names. */
    record GivenPki(String endpoint, String secret, Map<String, String> files) implements ClusterAccess {
        @Override
        public String toString() {
            return "GivenPki[" + secret + "]";
        }
    }

    /** The files of the Secret that {@code external.kubeconfig} names. */
    record External(String secret, Map<String, String> files, boolean usesKubeadm) implements ClusterAccess {
        @Override
        public String toString() {
            return "External[" + secret + "]";
        }
    }
}
