package ingot.status.cluster;

import ingot.fleet.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What ingot last saw of a cluster through its API. During an outage the view keeps what was known before.
 *
 * @param endpoint the API's address as HOST:PORT; null until the credentials have been read
 * @param trouble why the API can't be used; null if it can
 * @param id the UID of the kube-system namespace; null until the Nodes, CSRs and tokens have all been listed
 * @param csrs the requests to the two kubelet signers that have no certificate and are not denied
 * @param tokens when each of ingot's own bootstrap tokens expires, by the token's id
 * @param lacksKubeadmConfig whether hosts are to join with kubeadm, and the cluster has no kubeadm-config
 * @param gates the object that each gate names; a gate is missing until its object has been looked up
 * @param etcd null for an external cluster, and until etcd has been asked since the last change to etcd or to the
 *     control plane
 * @param certificates when each certificate expires, by a name that a person knows, such as "the API server's
 *     certificate on cp-1"
 */
public record ClusterView(
        @Nullable String endpoint,
        @Nullable Trouble trouble,
        @Nullable String id,
        Map<String, Node> nodes,
        List<Csr> csrs,
        Map<String, Instant> tokens,
        boolean lacksKubeadmConfig,
        Map<Cluster.ReadyWhen, Subject> gates,
        @Nullable Etcd etcd,
        Map<String, Instant> certificates) {

    /** The view of a cluster that has not been asked anything yet. */
    public static final ClusterView NONE =
            new ClusterView(null, null, null, Map.of(), List.of(), Map.of(), false, Map.of(), null, Map.of());

    /** Returns whether the API is answering, so that this view is up to date. */
    public boolean live() {
        return trouble == null && id != null;
    }

    /**
     * Returns whether any Node is Ready. Until one is, a Node that is not Ready more likely points to the cluster's
     * network than to its host.
     */
    public boolean anyReady() {
        return nodes.values().stream().anyMatch(Node::ready);
    }

    /** Returns whether etcd has answered, and has no member of that name. */
    public boolean etcdLacks(String node) {
        return etcd != null
                && etcd.trouble() == null
                && etcd.members().stream().noneMatch(member -> member.name().equals(node));
    }

    /**
     * Why the cluster's API can't be used. The detail is one plain sentence that is the same each time and contains no
     * secret.
     */
    public record Trouble(Kind kind, String detail) {
        public enum Kind {
            /** The PKI or the kubeconfig can't be read. */
            CREDENTIALS,
            UNREACHABLE,
            /** A server answers TLS at the endpoint, but another authority signed its certificate. */
            STRANGER,
            /** The API answers with status 401 or 403. */
            REFUSED
        }
    }

    /**
     * What ingot needs to know of a Node.
     *
     * @param message the message of the Node's Ready condition, if the Node is not Ready
     * @param version the kubelet's version, without a leading v
     * @param marks the annotation that lists the labels and taints that ingot last set
     * @param cordoned whether ingot has cordoned the Node
     * @param addresses the Node's internal IP addresses
     */
    public record Node(
            String uid,
            boolean ready,
            String message,
            String version,
            @Nullable String marks,
            boolean cordoned,
            boolean schedulable,
            List<String> addresses) {}

    /**
     * A kubelet's certificate signing request, parsed.
     *
     * @param serving true if the signer is kubelet-serving, and false if it is kube-apiserver-client-kubelet
     * @param commonNames every CN of the request's subject
     * @param addresses the IP addresses among its SANs, in their shortest spelling
     * @param otherNames whether the request has a SAN that is neither a DNS name nor an address
     * @param flaw why the request can't be trusted, such as a bad signature or an extension that asks for a CA
     * @param approved whether the request is approved and still unsigned, or its signing has failed
     * @param created when the request was filed, by the API server's clock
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
            boolean approved,
            Instant created) {}

    /** The object that a gate names. {@code detail} says why the object is missing, or could not be looked up. */
    public record Subject(Presence presence, List<Fact> conditions, String detail) {}

    public enum Presence {
        FOUND,
        /** The API has said that the object, or its whole kind, does not exist. */
        ABSENT,
        UNKNOWN
    }

    /** One entry of an object's {@code status.conditions}. */
    public record Fact(String type, String status, String message) {}

    /** The members of etcd. If no member could be asked, the list is empty and {@code trouble} says why. */
    public record Etcd(List<EtcdMember> members, @Nullable String trouble) {}

    /**
     * A member of etcd.
     *
     * @param name empty if the member was added and has never started
     * @param address the host part of the member's peer URL
     */
    public record EtcdMember(String id, String name, String address, boolean learner, boolean healthy) {}
}
