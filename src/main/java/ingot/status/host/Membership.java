package ingot.status.host;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Member;
import ingot.status.Finding;
import ingot.status.cluster.ClusterView;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An install's place in a cluster.
 *
 * @param node the Node's name, which stays the same when the host is renamed
 * @param run the id of the current order to run kubeadm; during {@code PREPARING}, the id of an init that was never
 *     undone; for a host that joins by itself, the UID of the one certificate request that it may have approved
 * @param claimed whether the cluster had no Node of that name when this host first went to join; if so, a Node that is
 *     there now is this host's
 * @param uid the Node's UID, once the Node has been Ready
 * @param version the kubelet's version, as last seen
 * @param whyUndone during {@code UNDOING}, the failure to record once the init is over; null in a record of 0.1.0
 * @param since when a host that joins by itself was first able to ask for a certificate
 */
public record Membership(
        String cluster,
        Member.Role role,
        String node,
        Step step,
        @Nullable String run,
        boolean claimed,
        @Nullable String uid,
        @Nullable String version,
        @Nullable Finding whyUndone,
        @Nullable Instant since) {

    public enum Step {
        /** The installed system is not yet fit to join. */
        PREPARING,
        /** The system is fit to join, and waits for its turn. */
        FIT,
        /** The host has been told to run {@code kubeadm init}. */
        FOUNDING,
        /** The host has been told to run {@code kubeadm join}, and the cluster accepts its join for now. */
        JOINING,
        /**
         * The host's {@code kubeadm init} has failed, but its API server may still run. No other host may run an init
         * meanwhile.
         */
        UNDOING,
        /** kubeadm has succeeded, or the host joins by itself. The Node is not Ready yet. */
        REGISTERED,
        JOINED,
        /** The host has left the cluster, and anything that the cluster still has of it is to be removed. */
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
        return new Membership(cluster, role, node, next, nextRun, claims, uid, version, null, since);
    }

    /** Returns this membership for a system that joins by itself, and so may be in the cluster whenever it runs. */
    public Membership joiningByItself(Instant from) {
        return new Membership(cluster, role, node, Step.REGISTERED, null, true, uid, version, null, from);
    }

    /** Returns this membership for a host whose name has turned out to be another Node's. */
    public Membership unclaimed() {
        return new Membership(cluster, role, node, Step.PREPARING, null, false, null, null, null, null);
    }

    public Membership undoing(Finding why) {
        return new Membership(cluster, role, node, Step.UNDOING, run, claimed, uid, version, why, since);
    }

    public Membership joined(ClusterView.Node seen) {
        return new Membership(cluster, role, node, Step.JOINED, null, true, seen.uid(), seen.version(), null, null);
    }

    /** Returns whether the host is part of the cluster, or may be at any moment without an order from ingot. */
    public boolean inside() {
        return step == Step.REGISTERED || step == Step.JOINED;
    }

    /**
     * Returns whether the disk may contain a control plane from an abandoned init, which would start again whenever the
     * host runs.
     */
    public boolean hasStaleInit() {
        return step == Step.UNDOING || (step == Step.PREPARING && run != null);
    }

    /** Returns whether the disk may contain an abandoned init, or an init whose end ingot never heard of. */
    public boolean mayHaveInit() {
        return hasStaleInit() || step == Step.FOUNDING;
    }

    public boolean controlPlane() {
        return role == Member.Role.CONTROL_PLANE;
    }
}
