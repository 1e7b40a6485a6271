package ingot.cluster;

/**
 * Reports why a request to a cluster failed. The message is one plain sentence that is the same at each try and
 * contains no secret.
 */
public final class ClusterException extends RuntimeException {
    public ClusterException(String detail) {
        super(detail);
    }
}
