package ingot.cluster;

import static ingot.cluster.harness.StandInKubelet.CSRS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.cluster.harness.ApiClient;
import ingot.cluster.harness.Relay;
import ingot.cluster.harness.StandInKubelet;
import ingot.cluster.harness.Watcher;
import ingot.cluster.harness.WithControlPlane;
import ingot.cluster.kube.KubeClusters;
import ingot.cluster.pki.Pki;
import ingot.fleet.Cluster.ReadyWhen;
import ingot.status.cluster.ClusterChange.DeleteToken;
import ingot.status.cluster.ClusterChange.PutToken;
import ingot.status.cluster.ClusterChange.RemoveEtcdMember;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.ClusterView.Etcd;
import ingot.status.cluster.ClusterView.EtcdMember;
import ingot.status.cluster.ClusterView.Presence;
import ingot.status.cluster.ClusterView.Trouble;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Checks how a cluster link reports and survives trouble with a real control plane. */
class OutageTest extends WithControlPlane {
    private static Watcher through(Relay relay) {
        return new Watcher(clusters, new ClusterAccess.OwnPki(relay.endpoint(), armored));
    }

    @Test
    void aRestartOfTheApiServerShowsAndEndsByItself() {
        var gate = new ReadyWhen("v1", "Node", null, "before", "Ready", "True", false);
        node("before", "", "");
        watcher.link.watch(List.of(gate), Map.of());
        ClusterView before = watcher.until(
                "the Node",
                view -> view.nodes().containsKey("before") && view.gates().containsKey(gate));

        plane.stopApiServer();
        try {
            String why = "The API at " + plane.endpoint() + " refuses the connection.";
            ClusterView down = watcher.until(
                    "the outage", view -> new Trouble(Trouble.Kind.UNREACHABLE, why).equals(view.trouble()));
            assertEquals(before.nodes(), down.nodes());
            assertEquals(before.id(), down.id());
            assertEquals(Presence.UNKNOWN, down.gates().get(gate).presence());
            assertEquals(why, watcher.refusal(new DeleteToken("aaaaaa")));
        } finally {
            plane.startApiServer();
        }
        node("after", "", "");
        watcher.until(
                "the end of it",
                view -> view.live()
                        && view.nodes().containsKey("after")
                        && before.gates().equals(view.gates()));
    }

    @Test
    void lostPacketsShowWithinSecondsAndEndByThemselves() throws IOException {
        try (var relay = new Relay(plane.ports().api());
                var far = through(relay)) {
            far.live();
            relay.swallow();
            long start = System.nanoTime();
            assertEquals(
                    new Trouble(Trouble.Kind.UNREACHABLE, "The API at " + relay.endpoint() + " does not answer."),
                    far.trouble());
            assertTrue(Duration.ofNanos(System.nanoTime() - start).toSeconds() < 30);
            node("unseen", "", "");
            relay.restore();
            far.until("the Node", view -> view.live() && view.nodes().containsKey("unseen"));
        }
    }

    @Test
    void anExpiredWatchIsListedAgain() throws IOException {
        watcher.make(
                new PutToken("oooooo", "0123456789abcdef", "o", Instant.now().plusSeconds(600)));
        StandInKubelet kubelet = plane.kubelet("o", "oooooo.0123456789abcdef");
        String old = kubelet.requestClient();
        try (var relay = new Relay(plane.ports().api());
                var far = through(relay)) {
            far.csr(old);
            String version = admin.get(CSRS).at("/metadata/resourceVersion").asText();

            // The watch misses the next changes to the requests, and the compaction then removes them from etcd's
            // history.
            relay.swallow();
            admin.delete(CSRS + "/" + old);
            String fresh = kubelet.requestClient();
            ApiClient etcd = plane.etcd("127.0.0.1");
            String revision = etcd.post("/v3/maintenance/status", "{}")
                    .at("/header/revision")
                    .asText();
            etcd.post("/v3/kv/compaction", "{revision: '%s', physical: true}".formatted(revision));
            String replay = admin.text(CSRS + "?watch=1&timeoutSeconds=5&resourceVersion=" + version);
            assertTrue(replay.contains("\"code\":410"), replay);
            relay.restore();
            relay.cut();

            far.csr(fresh);
            far.until(
                    "the old one to go",
                    view -> view.csrs().stream().noneMatch(csr -> csr.name().equals(old)));
            far.csr(kubelet.requestClient());
        }
    }

    @Test
    void aServerUnderAnotherAuthorityIsAStranger() {
        var access = new ClusterAccess.GivenPki(
                plane.endpoint(), "pki", Pki.create(Instant.now()).files());
        try (var other = new Watcher(clusters, access)) {
            assertEquals(Trouble.Kind.STRANGER, other.trouble().kind());
            assertNull(other.view().id());
            other.link.watch(List.of(), Map.of("cp-1", "127.0.0.1"));
            assertEquals(
                    new Etcd(
                            List.of(),
                            "etcd at 127.0.0.1:%d has a certificate from another authority than this cluster's."
                                    .formatted(plane.ports().etcd())),
                    other.until("etcd", view -> view.etcd() != null).etcd());
        }
    }

    @Test
    void aNameThatTheCertificateLacksIsSaid() {
        String endpoint = "localhost:" + plane.ports().api();
        try (var other = new Watcher(clusters, new ClusterAccess.OwnPki(endpoint, armored))) {
            assertEquals(
                    "The API at " + endpoint + " has a certificate that does not bear that name or address.",
                    other.trouble().detail());
        }
    }

    @Test
    void aUserWithoutRightsIsRefused() {
        var access = new ClusterAccess.External("prod", Map.of("config", plane.kubeconfig("nobody", List.of())), true);
        try (var guest = new Watcher(clusters, access)) {
            assertEquals(Trouble.Kind.REFUSED, guest.trouble().kind());
            assertTrue(
                    guest.trouble().detail().contains("\"nobody\" cannot get"),
                    guest.trouble().detail());
        }
    }

    @Test
    void aTokenInAKubeconfigGetsIn() {
        admin.post("/api/v1/namespaces/default/serviceaccounts", "metadata: {name: robot}");
        String token = admin.post("/api/v1/namespaces/default/serviceaccounts/robot/token", "spec: {}")
                .at("/status/token")
                .asText();
        plane.bind("robots", "cluster-admin", "system:serviceaccounts:default");
        String kubeconfig = plane.kubeconfig("unused", List.of())
                .replaceFirst("client-certificate-data: .*", "token: " + token)
                .replaceFirst("client-key-data: .*", "");
        try (var guest =
                new Watcher(clusters, new ClusterAccess.External("prod", Map.of("config", kubeconfig), true))) {
            assertEquals(watcher.view().id(), guest.live().id());
        }
    }

    @Test
    void ingotRenewsItsOwnCertificate() {
        // By this clock, the first certificate was made so long ago that it has only seconds left.
        Instant expiry = Instant.now().plusSeconds(6);
        var now = new AtomicReference<>(expiry.minus(Duration.ofHours(24)));
        var access = new ClusterAccess.OwnPki(plane.endpoint(), armored);
        try (var aged = new KubeClusters(KEY, now::get, plane.ports());
                var stuck = new KubeClusters(KEY, () -> expiry.minus(Duration.ofHours(24)), plane.ports());
                var renewing = new Watcher(aged, access);
                var control = new Watcher(stuck, access)) {
            renewing.until("a first answer", view -> view.live() || view.trouble() != null);
            now.set(Instant.now());
            assertEquals(Trouble.Kind.REFUSED, control.trouble().kind());
            node("later", "", "");
            renewing.until("the Node", view -> view.live() && view.nodes().containsKey("later"));
            renewing.make(new DeleteToken("zzzzzz"));
            assertFalse(renewing.told.stream().dropWhile(view -> !view.live()).anyMatch(view -> !view.live()));
        }
    }

    @Test
    void aDeadMemberOfEtcdIsSeenAndRemoved() {
        watcher.link.watch(List.of(), Map.of("cp-1", "127.0.0.1", "cp-2", "127.0.0.2", "cp-3", "127.0.0.3"));
        List<EtcdMember> members = members("cp-1 127.0.0.1 true", "cp-2 127.0.0.2 true", "cp-3 127.0.0.3 true");
        Set<String> certificates = Set.of(
                "the cluster's authority",
                "the front proxy's authority",
                "etcd's authority",
                "the API server's certificate on cp-1",
                "etcd's certificate on cp-1",
                "etcd's certificate on cp-2",
                "etcd's certificate on cp-3");
        Instant expires = watcher.until(
                        "certificates", view -> view.certificates().keySet().equals(certificates))
                .certificates()
                .get("the API server's certificate on cp-1");
        assertEquals(364, Duration.between(Instant.now(), expires).toDays());

        plane.stopEtcd("127.0.0.3");
        watcher.link.askEtcd();
        members("cp-1 127.0.0.1 true", "cp-2 127.0.0.2 true", "cp-3 127.0.0.3 false");

        // Removing a healthy member now would cost etcd its quorum.
        String why = watcher.refusal(new RemoveEtcdMember(members.get(1).id(), List.of()));
        assertTrue(why.contains("was not removed") && why.contains("unhealthy cluster"), why);

        var outdated =
                new RemoveEtcdMember(members.get(1).id(), List.of(members.get(2).id()));
        assertTrue(watcher.refusal(outdated).contains("another member has just failed"));
        var removal = new RemoveEtcdMember(members.get(2).id(), List.of());
        watcher.make(removal);
        members("cp-1 127.0.0.1 true", "cp-2 127.0.0.2 true");
        watcher.make(removal);
        assertEquals(
                2,
                plane.etcd("127.0.0.2")
                        .post("/v3/cluster/member/list", "{}")
                        .path("members")
                        .size());
    }

    private static List<EtcdMember> members(String... expected) {
        return watcher.until(
                        "etcd",
                        view -> view.etcd() != null
                                && view.etcd().members().stream()
                                        .map(member -> member.name() + " " + member.address() + " " + member.healthy())
                                        .toList()
                                        .equals(List.of(expected)))
                .etcd()
                .members();
    }
}
