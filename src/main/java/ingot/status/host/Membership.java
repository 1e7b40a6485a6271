package ingot.status.host;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Member;
import ingot.status.cluster.ClusterView;
import org.jspecify.annotations.Nullable;

/**
 * An install's place in a cluster.
 *
 * @param node the Node's name, which a rename of the host leaves as it is
 * @param run the order to run kubeadm that is in force; while it is {@code PREPARING}, an init that was never undone
 * @param claimed the cluster had no Node of that name when this host first went to join, so one that is there now is its own
 * @param uid its Node's, once that has been Ready
 * @param version its kubelet's, as last seen
 */
public record Membership(
        String cluster,
        Member.Role role,
        String node,
        Step step,
        @Nullable String run,
        boolean claimed,
        @Nullable String uid,
        @Nullable String version) {

    public enum Step {
        /** Its system is not yet fit to join. */
        PREPARING,
        /** It waits for its turn. */
        FIT,
        /** It has been told to run {@code kubeadm init}. */
        FOUNDING,
        /** It has been told to run {@code kubeadm join}: its join window is open. */
        JOINING,
        /** Its init has failed, and may still be serving. No other host runs one meanwhile. */
        UNDOING,
        /** kubeadm has succeeded, and its Node is not Ready yet. */
        REGISTERED,
        JOINED,
        /** It is out of the cluster, which is to hold nothing of it. */
        LEFT
    }

    public Membership {
        requireNonNull(cluster);
        requireNonNull(role);
        requireNonNull(node);
        requireNonNull(step);
    }

    public Membership at(Step next, @Nullable String nextRun) {
        boolean claims = claimed || next == Step.FOUNDING || next == Step.JOINING;
        return new Membership(cluster, role, node, next, nextRun, claims, uid, version);
    }

    public Membership joined(ClusterView.Node seen) {
        return new Membership(cluster, role, node, Step.JOINED, null, true, seen.uid(), seen.version());
    }

    /** Whether kubeadm has made it part of the cluster. */
    public boolean inside() {
        return step == Step.REGISTERED || step == Step.JOINED;
    }

    /** Whether its disk may hold an init that was given up, which serves again whenever the host runs. */
    public boolean holdsStaleInit() {
        return step == Step.UNDOING || (step == Step.PREPARING && run != null);
    }

    /** The same, or one that was never heard to end. */
    public boolean mayHoldInit() {
        return holdsStaleInit() || step == Step.FOUNDING;
    }

    public boolean controlPlane() {
        return role == Member.Role.CONTROL_PLANE;
    }
}
