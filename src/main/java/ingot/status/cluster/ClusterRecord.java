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
 * All that ingot remembers of a cluster: the {@code status} of its file.
 *
 * @param endpoint HOST:PORT
 * @param version the last that its whole control plane ran
 * @param origin present once it exists, and from then on no host runs {@code kubeadm init} for it
 * @param founder the one install that may run {@code kubeadm init}, or that did
 * @param applied the digest of the components as they were last applied
 * @param gates the digest of the gates with which it was last Ready
 * @param mayLose the pods' data whose loss a person has confirmed, which holds for every member until none is left to drain
 * @param changedLast the install that ingot wrote last over a member
 * @param foundedWith the digest of each kubeadm document that only an init reads, by kind, as it was then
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
        // A record of 0.1.0 has none, and an empty one is not written.
        foundedWith = requireNonNullElse(foundedWith, Map.of());
    }

    public static final ClusterRecord NEW = new ClusterRecord(
            Phase.PENDING,
            ClusterStage.CONTROL_PLANE,
            Reason.WAITING_FOR_CONTROL_PLANE,
            "It is new.",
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
     * Excluded hosts are left out.
     *
     * @param controlPlane those on which kubeadm has succeeded; for an external cluster, one once its API has answered
     * @param nodes the members whose Nodes have been Ready
     * @param checks the components as one, if there are any, and the gates
     */
    public record Counts(Count controlPlane, Count nodes, Count checks) {
        public static final Counts NONE = new Counts(new Count(0, 0), new Count(0, 0), new Count(0, 0));
    }

    public record Count(int done, int of) {}

    public record PendingCsr(String name, String requestor, String why) {}

    /** {@code id} is the UID of kube-system, once that has been seen. */
    public record Origin(String how, @Nullable String id) {}

    public record Founder(String host, String install) {}

    /** All that it says, as lines for a log. */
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
