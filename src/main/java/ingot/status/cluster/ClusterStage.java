package ingot.status.cluster;

import ingot.status.Text;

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
