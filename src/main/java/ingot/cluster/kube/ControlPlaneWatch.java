package ingot.cluster.kube;

import ingot.cluster.etcd.EtcdGateway;
import ingot.cluster.wire.ServingCertificate;
import ingot.cluster.wire.Tls;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView.Etcd;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Polls the control-plane hosts themselves for etcd's members and for the expiry of their serving certificates. */
final class ControlPlaneWatch {
    private static final Duration ASK_EVERY = Duration.ofSeconds(15);
    private static final Duration CERTIFICATES_EVERY = Duration.ofHours(1);

    private final KubeExecutors executors;
    private final KubeLogin.Owner login;
    private final Runnable onChange;
    private final Repeater members;
    private final Repeater certificates;
    private final Map<Server, Seen> seen = new ConcurrentHashMap<>();
    private @Nullable Map<String, String> hosts;
    private @Nullable Etcd etcd;

    /**
     * Rises whenever etcd is asked again. An answer to an earlier request is dropped, since it may predate a change.
     */
    private long generation;

    private record Server(String program, String host, String address) {}

    private record Seen(Instant expires, Instant at) {}

    ControlPlaneWatch(KubeExecutors executors, KubeLogin.Owner login, Runnable onChange) {
        this.executors = executors;
        this.login = login;
        this.onChange = onChange;
        members = new Repeater(executors, ASK_EVERY, this::askMembers);
        certificates = new Repeater(executors, ASK_EVERY, this::lookAtCertificates);
    }

    synchronized void watch(Map<String, String> controlPlane) {
        if (controlPlane.equals(hosts)) return;
        hosts = controlPlane;
        seen.keySet().removeIf(server -> !server.address().equals(controlPlane.get(server.host())));
        askAgain();
        certificates.now();
    }

    synchronized void askAgain() {
        etcd = null;
        generation++;
        if (hosts != null) members.now();
    }

    /** Removes a member from etcd, and blocks until that is done. */
    void remove(ClusterChange.RemoveEtcdMember removal) {
        try (EtcdGateway gateway = gateway()) {
            gateway.remove(removal, hosts().values());
        } finally {
            askAgain();
        }
    }

    synchronized @Nullable Etcd etcd() {
        return etcd;
    }

    Map<String, Instant> expiries() {
        Map<String, String> current = hosts();
        Map<String, Instant> expiries = new HashMap<>();
        seen.forEach((server, last) -> {
            if (server.address().equals(current.get(server.host())))
                expiries.put("%s's certificate on %s".formatted(server.program(), server.host()), last.expires());
        });
        return expiries;
    }

    void stop() {
        members.stop();
        certificates.stop();
    }

    private synchronized Map<String, String> hosts() {
        return hosts == null ? Map.of() : hosts;
    }

    private EtcdGateway gateway() {
        return new EtcdGateway(executors.vertx(), login.etcd(executors.now()), executors.ports.etcd());
    }

    private void askMembers() {
        long asked;
        Collection<String> addresses;
        synchronized (this) {
            asked = generation;
            addresses = hosts().values();
        }
        Etcd answer;
        try (EtcdGateway gateway = gateway()) {
            answer = gateway.members(addresses);
        } catch (RuntimeException e) {
            answer = new Etcd(List.of(), KubeExecutors.explain(e).getMessage());
        }
        synchronized (this) {
            if (asked == generation) etcd = answer;
        }
        onChange.run();
    }

    private void lookAtCertificates() {
        hosts().forEach((host, address) -> {
            look(new Server("the API server", host, address), executors.ports.api(), () -> login.api(executors.now()));
            look(new Server("etcd", host, address), executors.ports.etcd(), () -> login.etcd(executors.now()));
        });
    }

    private void look(Server server, int port, Supplier<Tls> tls) {
        Seen last = seen.get(server);
        if (last != null && Duration.between(last.at(), executors.now()).abs().compareTo(CERTIFICATES_EVERY) < 0)
            return;
        Instant expires = ServingCertificate.expiry(server.address(), port, tls.get());
        if (expires == null) return;
        seen.put(server, new Seen(expires, executors.now()));
        onChange.run();
    }
}
