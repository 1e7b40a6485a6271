package ingot.cluster;

import java.util.Map;

/** What lets ingot into a cluster. Endpoints are HOST:PORT. */
public sealed interface ClusterAccess {
    /** A PKI from {@link Clusters#newPki}. */
    record OwnPki(String endpoint, String armored) implements ClusterAccess {}

    /** The files of the Secret that {@code kubeadm.pki} names. */
    record GivenPki(String endpoint, String secret, Map<String, String> files) implements ClusterAccess {
        @Override
        public String toString() {
            return "GivenPki[" + secret + "]";
        }
    }

    /** The files of the Secret that {@code external.kubeconfig} names. */
    record External(String secret, Map<String, String> files) implements ClusterAccess {
        @Override
        public String toString() {
            return "External[" + secret + "]";
        }
    }
}
