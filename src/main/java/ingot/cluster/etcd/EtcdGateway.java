package ingot.cluster.etcd;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.ClusterException;
import ingot.cluster.wire.Https;
import ingot.cluster.wire.Https.Body;
import ingot.cluster.wire.RequestFault;
import ingot.cluster.wire.Tls;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView.Etcd;
import ingot.status.cluster.ClusterView.EtcdMember;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Talks to etcd through its JSON gateway. Each address is probed once, so a gateway serves one operation and is then
 * closed. The methods block. Member ids are in hex, as etcdctl prints them.
 */
public final class EtcdGateway implements AutoCloseable {
    private static final Duration ASKING = Duration.ofSeconds(4);
    private static final Duration CHANGING = Duration.ofSeconds(15);
    private static final Pattern PEER_HOST = Pattern.compile("https?://(?:\\[([0-9a-fA-F:.]+)]|([\\w.-]+)).*");

    private final Https https;
    private final int port;
    private final Map<String, CompletableFuture<Server>> servers = new TreeMap<>();

    /** The etcd server that answers at an address. A reinstalled host answers as a different member. */
    private record Server(
            String address,
            String id,
            boolean healthy,
            boolean leads,
            @Nullable RequestFault fault) {}

    public EtcdGateway(Vertx vertx, Tls tls, int port) {
        this.https = new Https(Https.builder(vertx, tls, null).build());
        this.port = port;
    }

    public Etcd members(Collection<String> addresses) {
        String trouble = "No control-plane host is running, so etcd can't be asked.";
        // Healthy members are asked first, because a member that was cut off has an outdated list.
        for (Server server : probeAll(addresses).stream()
                .sorted(Comparator.comparing((Server each) -> each.fault() != null)
                        .thenComparing(each -> !each.healthy()))
                .toList()) {
            if (server.fault() != null)
                return new Etcd(List.of(), server.fault().sentence(name(server.address())));
            try {
                return new Etcd(list(server.address()), null);
            } catch (RequestFault e) {
                trouble = e.sentence(name(server.address()));
            }
        }
        return new Etcd(List.of(), trouble);
    }

    public void remove(ClusterChange.RemoveEtcdMember removal, Collection<String> addresses) {
        String id = removal.id();
        Etcd etcd = members(addresses);
        if (etcd.trouble() != null) throw new ClusterException(etcd.trouble());
        if (etcd.members().stream().noneMatch(member -> member.id().equals(id))) return;
        String obstacle = removal.obstacle(etcd.members());
        if (obstacle != null) throw new ClusterException(obstacle);
        // Another member is asked, because the member that is removed would stop before it has answered.
        EtcdMember other = etcd.members().stream()
                .filter(member ->
                        member.healthy() && !member.learner() && !member.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new ClusterException(
                        "The etcd member %s can't be removed, since no other member is healthy.".formatted(id)));
        try {
            handOver(id, other);
            Https.await(post(other.address(), "/v3/cluster/member/remove", Map.of("ID", decimal(id)), CHANGING));
        } catch (RequestFault e) {
            if (e.code() != 404)
                throw new ClusterException(
                        e.sentence("The etcd member %s was not removed: %s".formatted(id, name(other.address()))));
        }
    }

    /**
     * Moves the leadership away from the member, if it leads. Removing the leader would stop all writes until the
     * others have elected a new one.
     */
    private void handOver(String id, EtcdMember successor) {
        for (Server server : probeAll(List.of())) {
            if (server.leads() && server.id().equals(id))
                Https.await(post(
                        server.address(),
                        "/v3/maintenance/transfer-leadership",
                        Map.of("targetID", decimal(successor.id())),
                        CHANGING));
        }
    }

    private static String decimal(String hex) {
        return Long.toUnsignedString(Long.parseUnsignedLong(hex, 16));
    }

    private List<EtcdMember> list(String address) {
        JsonNode listed = Https.await(post(address, "/v3/cluster/member/list", Map.of(), ASKING))
                .path("members");
        if (listed.isEmpty()) throw RequestFault.unreachable("lists no members");
        List<Server> found = probeAll(listed.valueStream()
                .filter(member -> member.hasNonNull("name"))
                .map(EtcdGateway::address)
                .filter(host -> !host.isEmpty())
                .toList());
        List<EtcdMember> members = new ArrayList<>();
        for (JsonNode member : listed) {
            String id = hex(member.path("ID"));
            boolean healthy = found.stream()
                    .anyMatch(server -> server.healthy() && server.id().equals(id));
            members.add(new EtcdMember(
                    id,
                    member.path("name").asText(),
                    address(member),
                    member.path("isLearner").asBoolean(),
                    healthy));
        }
        members.sort(Comparator.comparing(EtcdMember::name).thenComparing(EtcdMember::id));
        return List.copyOf(members);
    }

    /**
     * Probes in parallel the addresses that have not been probed yet, and returns the answers of all addresses so far.
     */
    private List<Server> probeAll(Collection<String> addresses) {
        for (String address : addresses) servers.computeIfAbsent(address, this::probe);
        return servers.values().stream().map(Https::await).toList();
    }

    private CompletableFuture<Server> probe(String address) {
        CompletableFuture<Boolean> healthy = https.send("GET", url(address, "/health"), null, ASKING)
                .handle((health, failure) ->
                        failure == null && health.path("health").asBoolean());
        return post(address, "/v3/maintenance/status", Map.of(), ASKING)
                .thenCombine(
                        healthy,
                        (status, well) -> new Server(
                                address,
                                hex(status.at("/header/member_id")),
                                well,
                                status.path("leader").equals(status.at("/header/member_id")),
                                null))
                .exceptionally(failure -> new Server(address, "", false, false, RequestFault.of(failure)));
    }

    private CompletableFuture<JsonNode> post(String address, String path, Object body, Duration limit) {
        return https.send("POST", url(address, path), Body.json(body), limit);
    }

    private String url(String address, String path) {
        return "https://" + Https.authority(address, port) + path;
    }

    private String name(String address) {
        return "etcd at " + Https.authority(address, port);
    }

    private static String address(JsonNode member) {
        Matcher url = PEER_HOST.matcher(member.at("/peerURLs/0").asText());
        return !url.matches() ? "" : url.group(1) != null ? url.group(1) : url.group(2);
    }

    private static String hex(JsonNode decimal) {
        return Long.toHexString(Long.parseUnsignedLong(decimal.asText("0")));
    }

    @Override
    public void close() {
        https.close();
    }
}
