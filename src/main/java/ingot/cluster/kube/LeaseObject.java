package ingot.cluster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.cluster.ClusterException;
import ingot.cluster.wire.Https;
import ingot.cluster.wire.RequestFault;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.Lock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the Lease for fabric8's elector, which makes one call at a time.
 *
 * <p>fabric8's own lock compares the holder's wall clock with this machine's, and fails on an empty Lease such as a
 * manifest creates. This lock takes as a Lease's age the time for which this process has seen it unchanged.
 */
final class LeaseObject implements Lock {
    private static final DateTimeFormatter MICRO_TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX");

    interface Observer {
        /** Is called after the Lease was read. {@code holder} is empty if the Lease has none. */
        void read(String holder);

        /**
         * Is called after this process took or renewed the Lease, with the {@link System#nanoTime} of sending the
         * write.
         */
        void renewed(long sentAt);

        void failed(String why);
    }

    private final KubeExecutors executors;
    private final LeaseAccess access;
    private final String name;
    private final String identity;
    private final Duration timeout;
    private final Observer observer;

    private LeaseAccess.@Nullable Credentials credentials;
    private @Nullable Https https;
    private ObjectNode last = Https.JSON.createObjectNode();
    private long unchangedSince;

    LeaseObject(
            KubeExecutors executors,
            LeaseAccess access,
            String name,
            String identity,
            Duration timeout,
            Observer observer) {
        this.executors = executors;
        this.access = access;
        this.name = name;
        this.identity = identity;
        this.timeout = timeout;
        this.observer = observer;
    }

    @Override
    public @Nullable LeaderElectionRecord get(KubernetesClient unused) {
        if (send("GET", "/" + name, null) instanceof ObjectNode found) {
            if (!found.path("spec").equals(last.path("spec"))) unchangedSince = System.nanoTime();
            last = found;
        } else if (holder().isEmpty() || holder().equals(identity) || age().compareTo(duration()) >= 0) {
            // The Lease may be created anew. Otherwise a deleted Lease is treated as if it were still there, because
            // its holder goes on working until its time is up.
            return null;
        }
        observer.read(holder());
        ZonedDateTime renewed = ZonedDateTime.now(ZoneOffset.UTC).minus(age());
        JsonNode acquired = last.at("/spec/acquireTime");
        return new LeaderElectionRecord(
                holder(),
                duration(),
                acquired.isTextual() ? ZonedDateTime.parse(acquired.asText()) : renewed,
                renewed,
                last.at("/spec/leaseTransitions").asInt());
    }

    private String holder() {
        return last.at("/spec/holderIdentity").asText("");
    }

    private Duration duration() {
        return Duration.ofSeconds(last.at("/spec/leaseDurationSeconds").asInt());
    }

    private Duration age() {
        return Duration.ofNanos(System.nanoTime() - unchangedSince);
    }

    @Override
    public void create(KubernetesClient unused, LeaderElectionRecord record) {
        ObjectNode lease = Https.JSON.createObjectNode();
        lease.putObject("metadata").put("name", name);
        write("POST", "", lease, record);
    }

    /**
     * Updates the Lease. The request carries the version that was read, so only one of two competing updates succeeds.
     */
    @Override
    public void update(KubernetesClient unused, LeaderElectionRecord record) {
        write("PUT", "/" + name, last.deepCopy(), record);
    }

    private void write(String method, String path, ObjectNode lease, LeaderElectionRecord record) {
        lease.putObject("spec")
                .put("holderIdentity", record.getHolderIdentity())
                .put("leaseDurationSeconds", record.getLeaseDuration().toSeconds())
                .put("acquireTime", MICRO_TIME.format(record.getAcquireTime()))
                .put("renewTime", MICRO_TIME.format(record.getRenewTime()))
                .put("leaseTransitions", record.getLeaderTransitions());
        long sentAt = System.nanoTime();
        send(method, path, Https.Body.json(lease));
        if (identity.equals(record.getHolderIdentity())) observer.renewed(sentAt);
    }

    /**
     * Returns the Lease from the server's answer, or null if there is no Lease to read. Every failure becomes a
     * {@link KubernetesClientException}, since the elector tries again after no other.
     */
    private @Nullable JsonNode send(String method, String path, Https.@Nullable Body body) {
        String why;
        try {
            LeaseAccess.Credentials now = access.credentials();
            String url = "https://%s/apis/coordination.k8s.io/v1/namespaces/%s/leases%s"
                    .formatted(now.endpoint(), access.namespace, path);
            JsonNode answer = Https.await(connection(now).send(method, url, body, timeout));
            if (answer.path("kind").asText().equals("Lease")) return answer;
            throw RequestFault.unreachable("does not answer as Kubernetes does");
        } catch (RequestFault fault) {
            if (fault.code() == 404 && body == null) return null;
            if (fault.code() == 409) throw new KubernetesClientException("Another daemon wrote the Lease first.");
            // Forgetting the credentials forces a new connection, so that one that has gone silent is not used again.
            if (fault.code() == 0) credentials = null;
            why = fault.sentence("The API server");
        } catch (RuntimeException e) {
            ClusterException explained = KubeExecutors.explain(e);
            why = String.valueOf(explained.getMessage());
        }
        observer.failed(why);
        throw new KubernetesClientException(why);
    }

    private Https connection(LeaseAccess.Credentials now) {
        if (https == null || !now.equals(credentials)) {
            if (https != null) https.close();
            https = new Https(
                    Https.builder(executors.vertx(), now.tls(), now.token()).build());
            credentials = now;
        }
        return https;
    }

    @Override
    public String identity() {
        return identity;
    }

    @Override
    public String describe() {
        return access.namespace + "/" + name;
    }
}
