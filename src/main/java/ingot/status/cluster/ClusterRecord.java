package ingot.status.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.Target;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that ingot remembers of a cluster. This is the {@code status} of the cluster's status file.
 * @param endpoint the address of the cluster's API, as HOST:PORT
 * @param version the last Kubernetes version that the whole control plane ran
 * @param origin how the cluster came to exist; once this is set, no host runs {@code kubeadm init} for the cluster
 * @param founder the one install that may run {@code kubeadm init}, or that has run it
 * @param applied the digest of the components as they were last applied
 * @param gates the digest of the {@code readyWhen} gates with which the cluster was last Ready
 * @param mayLose the pod data whose loss a person has confirmed; the confirmation covers every member until none is
 *     left to drain
 * @param changedLast the id of the install that replaced a member last; of two that were under way at once, the one
 *     that joined last
 * @param foundedWith the digest of each kubeadm document that only {@code kubeadm init} reads, by kind, as it was when
 *     the cluster was created
 */
public record ClusterRecord(
        Phase phase,
        @Nullable ClusterStage stage,
        @Nullable Reason reason,
        String message,
        @Nullable String remedy,
        List<Condition> conditions,
        @Nullable String endpoint,
        @Nullable String version,
        Counts counts,
        List<PendingCsr> pendingCsrs,
        @Nullable Instant certificatesExpire,
        @Nullable Origin origin,
        @Nullable Founder founder,
        @Nullable String applied,
        @Nullable String gates,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Target> mayLose,
        @Nullable String changedLast,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> foundedWith) {

    public ClusterRecord {
        // A record of 0.1.0 lacks this field, and an empty map is left out of the file.
        foundedWith = requireNonNullElse(foundedWith, Map.of());
    }

    public static final ClusterRecord NEW = new ClusterRecord(
            Phase.PENDING,
            ClusterStage.CONTROL_PLANE,
            Reason.WAITING_FOR_CONTROL_PLANE,
            "The cluster is new.",
            null,
            List.of(),
            null,
            null,
            Counts.NONE,
            List.of(),
            null,
            null,
            null,
            null,
            null,
            List.of(),
            null,
            Map.of());

    /**
     * How far the cluster is with each stage. Excluded hosts are not counted.
     *
     * @param controlPlane the control-plane hosts on which kubeadm has succeeded; an external cluster counts as one
     *     host, which is done once its API has answered
     * @param nodes the members whose Nodes have been Ready
     * @param checks the gates, plus one check for all the components if there are any
     */
    public record Counts(Count controlPlane, Count nodes, Count checks) {
        public static final Counts NONE = new Counts(new Count(0, 0), new Count(0, 0), new Count(0, 0));
    }

    public record Count(int done, int of) {}

    public record PendingCsr(String name, String requestor, String why) {}

    /**
     * How the cluster came to exist. {@code id} is the UID of its kube-system namespace, or null until ingot has seen
     * it.
     */
    public record Origin(String how, @Nullable String id) {}

    public record Founder(String host, String install) {}

    /** Describes the cluster's phase, conditions and pending requests as lines for a log. */
    public List<String> lines() {
        return Stream.of(
                        Stream.of(phase + (reason == null ? "" : " (" + reason + ")") + ": " + message),
                        conditions.stream().map(condition -> condition.reason() + ": " + condition.message()),
                        pendingCsrs.stream()
                                .map(csr -> "The request %s of %s is pending. %s"
                                        .formatted(csr.name(), csr.requestor(), csr.why())))
                .flatMap(lines -> lines)
                .toList();
    }
}
