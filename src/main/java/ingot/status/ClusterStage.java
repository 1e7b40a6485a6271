package ingot.status;

/** The stages of a cluster's bring-up, in order. */
public enum ClusterStage {
    CONTROL_PLANE,
    NODES,
    READINESS;

    @Override
    public String toString() {
        return Text.camel(name(), false);
    }
}
