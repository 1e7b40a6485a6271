package ingot.status.cluster;

import ingot.fleet.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster last showed. During an outage it keeps what was known before.
 *
 * @param endpoint HOST:PORT; absent until the credentials have been read
 * @param trouble why the API can't be used, if so
 * @param id the UID of kube-system; present only once the nodes, CSRs and tokens have all been listed
 * @param csrs those of the two kubelet signers that have no certificate, and are not denied
 * @param tokens when each of ingot's own bootstrap tokens expires, by its id
 * @param gates a gate is missing here until it has been looked up
 * @param etcd absent for an external cluster, and until etcd has been asked since the last change to it or to the control plane
 * @param certificates when each expires, by a name that a person knows, such as "the API server's certificate on cp-1"
 */
public record ClusterView(
        @Nullable String endpoint,
        @Nullable Trouble trouble,
        @Nullable String id,
        Map<String, Node> nodes,
        List<Csr> csrs,
        Map<String, Instant> tokens,
        Map<Cluster.ReadyWhen, Subject> gates,
        @Nullable Etcd etcd,
        Map<String, Instant> certificates) {

    /** Nothing has been asked yet. */
    public static final ClusterView NONE =
            new ClusterView(null, null, null, Map.of(), List.of(), Map.of(), Map.of(), null, Map.of());

    /** Whether the rest is up to date. */
    public boolean live() {
        return trouble == null && id != null;
    }

    /** Until some Node is Ready, one that is not says more of the cluster's network than of its host. */
    public boolean anyReady() {
        return nodes.values().stream().anyMatch(Node::ready);
    }

    /** Whether etcd has answered, and has no member of that name. */
    public boolean etcdLacks(String node) {
        return etcd != null
                && etcd.trouble() == null
                && etcd.members().stream().noneMatch(member -> member.name().equals(node));
    }

    /** The detail is one plain sentence, the same each time, and holds no secret. */
    public record Trouble(Kind kind, String detail) {
        public enum Kind {
            /** The PKI or the kubeconfig can't be read. */
            CREDENTIALS,
            UNREACHABLE,
            /** A server completes TLS there, under another authority. */
            STRANGER,
            /** It answers 401 or 403. */
            REFUSED
        }
    }

    /**
     * A Node.
     *
     * @param message of its Ready condition, if that is not true
     * @param version the kubelet's, without a leading v
     * @param marks the note of the labels and taints that ingot last set
     * @param cordoned by ingot
     */
    public record Node(
            String uid,
            boolean ready,
            String message,
            String version,
            @Nullable String marks,
            boolean cordoned,
            boolean schedulable) {}

    /**
     * A kubelet's request, parsed.
     *
     * @param serving its signer is kubelet-serving, and not kube-apiserver-client-kubelet
     * @param commonNames every CN of its subject
     * @param addresses in their shortest spelling
     * @param otherNames it has a SAN that is neither a DNS name nor an address
     * @param flaw why it can't be believed, such as a bad signature or an extension that asks for a CA
     * @param approved it is approved and not signed, or its signing has failed
     */
    public record Csr(
            String name,
            String uid,
            boolean serving,
            String username,
            List<String> groups,
            List<String> commonNames,
            List<String> organisations,
            List<String> dnsNames,
            List<String> addresses,
            boolean otherNames,
            Set<String> usages,
            @Nullable String flaw,
            boolean approved) {}

    /** The object of a gate. {@code detail} says why it is not there, or could not be looked up. */
    public record Subject(Presence presence, List<Fact> conditions, String detail) {}

    public enum Presence {
        FOUND,
        /** The API has said that the object, or its whole kind, does not exist. */
        ABSENT,
        UNKNOWN
    }

    /** One of an object's {@code status.conditions}. */
    public record Fact(String type, String status, String message) {}

    /** {@code trouble} says why no member could be asked; the list is then empty. */
    public record Etcd(List<EtcdMember> members, @Nullable String trouble) {}

    /**
     * A member of etcd.
     *
     * @param name empty if it was added and never started
     * @param address the host part of its peer URL
     */
    public record EtcdMember(String id, String name, String address, boolean learner, boolean healthy) {}
}
