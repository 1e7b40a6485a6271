package ingot.cluster;

/** Why a cluster did not do something, as one plain sentence that is the same each time and holds no secret. */
public final class ClusterException extends RuntimeException {
    public ClusterException(String detail) {
        super(detail);
    }
}
