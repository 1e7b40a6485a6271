package ingot.cluster;

import static ingot.cluster.harness.StandInKubelet.CSRS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.harness.ApiClient;
import ingot.cluster.harness.Await;
import ingot.cluster.harness.StandInKubelet;
import ingot.cluster.harness.Watcher;
import ingot.cluster.harness.WithControlPlane;
import ingot.fleet.ControlPlane.Join;
import ingot.fleet.Member;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterChange.Approve;
import ingot.status.cluster.ClusterChange.DeleteNode;
import ingot.status.cluster.ClusterChange.DeleteToken;
import ingot.status.cluster.ClusterChange.Drain;
import ingot.status.cluster.ClusterChange.MarkNode;
import ingot.status.cluster.ClusterChange.PutToken;
import ingot.status.cluster.ClusterChange.Uncordon;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.ClusterView.Csr;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Tests tokens, certificate requests, Node changes and drains on a real control plane. */
class JoinTest extends WithControlPlane {
    private static final String SECRET = "0123456789abcdef";
    private final Instant soon = Instant.now().plus(Duration.ofHours(1)).truncatedTo(ChronoUnit.SECONDS);

    @Test
    void aTokenIsMadeExtendedAndDeleted() {
        watcher.make(new PutToken("aaaaaa", SECRET, "a", soon));
        watcher.until("the token", view -> soon.equals(view.tokens().get("aaaaaa")));
        watcher.make(new PutToken("aaaaaa", SECRET, "a", soon.plusSeconds(60)));
        watcher.until(
                "its extension",
                view -> soon.plusSeconds(60).equals(view.tokens().get("aaaaaa")));

        ApiClient host = plane.kubelet("a", "aaaaaa." + SECRET).api();
        String maps = "/api/v1/namespaces/kube-system/configmaps/";
        Await.until("the rights of a join", () -> host.status(maps + "kubeadm-config") == 200, () -> "");
        assertEquals(404, host.status(maps + "kubelet-config"));
        assertEquals(404, host.status("/api/v1/nodes/a"));
        assertEquals(403, host.status(maps + "other"));
        assertEquals(403, host.status("/api/v1/namespaces/kube-system/secrets"));
        String info = "/api/v1/namespaces/kube-public/configmaps/cluster-info";
        Await.until("the signature", () -> admin.text(info).contains("jws-kubeconfig-aaaaaa"), () -> "");

        watcher.make(new DeleteToken("aaaaaa"));
        watcher.make(new DeleteToken("aaaaaa"));
        watcher.until("its end", view -> !view.tokens().containsKey("aaaaaa"));
        assertEquals(404, admin.status("/api/v1/namespaces/kube-system/secrets/bootstrap-token-aaaaaa"));
    }

    @Test
    void onlyIngotLetsAHostIn() throws Exception {
        watcher.make(new PutToken("bbbbbb", SECRET, "b", soon));
        StandInKubelet kubelet = plane.kubelet("b", "bbbbbb." + SECRET);
        Csr client = watcher.csr(kubelet.requestClient());
        assertEquals(
                new Csr(
                        client.name(),
                        client.uid(),
                        false,
                        "system:bootstrap:bbbbbb",
                        List.of("system:bootstrappers", ClusterChange.TOKEN_GROUP, "system:authenticated"),
                        List.of("system:node:b"),
                        List.of("system:nodes"),
                        List.of(),
                        List.of(),
                        false,
                        Set.of("digital signature", "client auth"),
                        null,
                        false,
                        client.created()),
                client);

        // Kubernetes handles requests in order. Once it has approved a later request, it has seen ours and left it
        // alone.
        admin.post("/api/v1/namespaces/kube-system/secrets", """
                metadata: {name: bootstrap-token-kubead}
                type: bootstrap.kubernetes.io/token
                stringData: {token-id: kubead, token-secret: "%s", usage-bootstrap-authentication: "true",
                  auth-extra-groups: "system:bootstrappers:kubeadm:default-node-token"}
                """.formatted(SECRET));
        plane.kubelet("by-kubeadm", "kubead." + SECRET).join();
        watcher.make(new Approve(client.name(), "another-uid"));
        assertTrue(admin.get(CSRS + "/" + client.name()).path("status").isEmpty());
        assertFalse(watcher.view().tokens().containsKey("kubead"));

        watcher.make(new Approve(client.name(), client.uid()));
        watcher.make(new Approve(client.name(), client.uid()));
        String uid = kubelet.register(client.name());
        kubelet.report(false, "no network plugin");
        var waiting = new ClusterView.Node(
                uid, false, "no network plugin", "1.34.3", null, false, true, List.of("192.0.2.7"));
        watcher.until("the Node", view -> waiting.equals(view.nodes().get("b")));
        kubelet.report(true, "fine");
        var ready = new ClusterView.Node(uid, true, "", "1.34.3", null, false, true, List.of("192.0.2.7"));
        watcher.until("Ready", view -> ready.equals(view.nodes().get("b")));

        Csr serving = watcher.csr(kubelet.requestServing(List.of("b"), List.of("192.0.2.7", "2001:db8:0:0:0:0:0:7")));
        assertTrue(serving.serving());
        assertEquals("system:node:b", serving.username());
        assertEquals(List.of("b"), serving.dnsNames());
        assertEquals(List.of("192.0.2.7", "2001:db8::7"), serving.addresses());
        watcher.make(new Approve(serving.name(), serving.uid()));
        kubelet.certificate(serving.name())
                .verify(plane.pki().cluster().identity().certificate().getPublicKey());
        watcher.until(
                "both to leave",
                view -> view.csrs().stream().noneMatch(csr -> csr.commonNames().contains("system:node:b")));
    }

    @Test
    void noTokenIsMadeThatKubernetesWouldApproveByItself() {
        var token = new PutToken("cccccc", SECRET, "c", soon);
        String binding = plane.bind(
                "lax", "system:certificates.k8s.io:certificatesigningrequests:nodeclient", "system:bootstrappers");
        try {
            awaitSelfApproval(true);
            assertTrue(watcher.refusal(token).contains("certificatesigningrequests/nodeclient"));
            assertEquals(404, admin.status("/api/v1/namespaces/kube-system/secrets/bootstrap-token-cccccc"));
        } finally {
            admin.delete(binding);
            awaitSelfApproval(false);
        }
        watcher.make(token);
    }

    private static void awaitSelfApproval(boolean allowed) {
        String review = """
                spec:
                  groups: ["system:bootstrappers"]
                  resourceAttributes:
                    {verb: create, group: certificates.k8s.io, resource: certificatesigningrequests, subresource: nodeclient}
                """;
        String path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
        Await.until(
                "the binding",
                () -> admin.post(path, review).at("/status/allowed").asBoolean() == allowed,
                () -> "");
    }

    @Test
    void marksReplaceIngotsOwnAndLeaveOthers() {
        String uid = node("m", "labels: {theirs: kept}", "taints: [{key: theirs, effect: NoSchedule}]");
        watcher.make(new MarkNode(
                "m",
                uid,
                member(
                        Map.of("example.com/disk", "ssd", "old", ""),
                        new Member.Taint("gpu", "a", "NoSchedule"),
                        new Member.Taint("old", "", "NoExecute"))));
        Member now = member(Map.of("example.com/disk", "nvme"), new Member.Taint("gpu", "b", "NoSchedule"));
        watcher.make(new MarkNode("m", uid, now));
        watcher.make(new MarkNode("m", "another-uid", member(Map.of())));

        JsonNode node = admin.get("/api/v1/nodes/m");
        assertEquals(ApiClient.parse("{theirs: kept, example.com/disk: nvme}"), node.at("/metadata/labels"));
        assertEquals(
                ApiClient.parse("[{key: theirs, effect: NoSchedule}, {key: gpu, value: b, effect: NoSchedule}]"),
                node.at("/spec/taints"));
        watcher.until(
                "the note",
                view -> view.nodes().containsKey("m")
                        && now.marks().equals(view.nodes().get("m").marks()));

        watcher.make(new DeleteNode("m", "another-uid"));
        assertEquals(200, admin.status("/api/v1/nodes/m"));
        watcher.make(new DeleteNode("m", uid));
        watcher.make(new DeleteNode("m", uid));
        watcher.make(new MarkNode("m", uid, now));
        watcher.until("its end", view -> !view.nodes().containsKey("m"));
    }

    private static Member member(Map<String, String> labels, Member.Taint... taints) {
        return new Member("prod", Member.Role.WORKER, new TreeMap<>(labels), List.of(taints), null, null, Join.KUBEADM);
    }

    @Test
    void aDrainNamesThePodAndTheBudgetThatBlockIt() {
        String uid = node("d", "", "");
        pod("web", "labels: {app: web}", "Running");
        pod("loose", "", "Running");
        pod("done", "", "Succeeded");
        pod("mirror", "annotations: {kubernetes.io/config.mirror: x}", "Running");
        pod(
                "agent",
                "ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: a, uid: a, controller: true}]",
                "Running");
        String budgets = "/apis/policy/v1/namespaces/default/poddisruptionbudgets";
        admin.post(budgets, "{metadata: {name: web}, spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}}");
        admin.post(budgets, "{metadata: {name: db}, spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}}");

        var drain = new Drain(
                "d",
                uid,
                watcher.contents("d").pods().stream()
                        .filter(pod -> Set.of("web", "loose").contains(pod.name()))
                        .toList());
        assertEquals(
                "The Pod default/web is protected by the PodDisruptionBudget default/web.", watcher.refusal(drain));
        watcher.until(
                "the cordon",
                view -> view.nodes().containsKey("d")
                        && view.nodes().get("d").cordoned()
                        && !view.nodes().get("d").schedulable());

        admin.post(budgets, """
                metadata: {name: all}
                spec: {minAvailable: 0, selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}}
                """);
        assertEquals(
                "The Pod default/web can't be evicted, since several PodDisruptionBudgets cover it: default/all, default/web.",
                watcher.refusal(drain));

        admin.delete(budgets + "/web");
        admin.delete(budgets + "/all");
        watcher.make(drain);
        for (String pod : List.of("loose", "web")) {
            assertTrue(admin.get(PODS + pod).path("metadata").has("deletionTimestamp"));
            admin.delete(PODS + pod + "?gracePeriodSeconds=0");
        }
        watcher.make(drain);
        for (String pod : List.of("done", "mirror", "agent"))
            assertFalse(admin.get(PODS + pod).path("metadata").has("deletionTimestamp"), pod);

        watcher.make(new Uncordon("d", uid));
        watcher.until(
                "no cordon",
                view -> !view.nodes().get("d").cordoned()
                        && view.nodes().get("d").schedulable());
    }

    @Test
    void someoneElsesCordonStays() {
        String uid = node("e", "", "unschedulable: true");
        watcher.make(new Drain("e", uid, List.of()));
        watcher.make(new Uncordon("e", uid));
        assertTrue(admin.get("/api/v1/nodes/e").at("/spec/unschedulable").asBoolean());
    }

    private static final String PODS = "/api/v1/namespaces/default/pods/";

    private static void pod(String name, String metadata, String phase) {
        admin.post(
                PODS,
                "{metadata: {name: %s, %s}, spec: {nodeName: d, containers: [{name: c, image: none}]}}"
                        .formatted(name, metadata));
        admin.patch(
                PODS + name + "/status",
                "status: {phase: %s, conditions: [{type: Ready, status: 'True'}]}".formatted(phase));
    }

    @Test
    void kubectlGetsInWithTheKubeconfig() {
        String kubeconfig = watcher.link
                .kubeconfig("prod", Duration.ofHours(1))
                .toCompletableFuture()
                .join();
        assertTrue(plane.kubectl(kubeconfig, "auth whoami").contains("kubeadm:cluster-admins"));
        assertTrue(plane.kubectl(kubeconfig, "get namespaces").contains("kube-system"));
    }

    @Test
    void anExternalClusterNeedsOnlyTheseRights() {
        admin.post("/apis/rbac.authorization.k8s.io/v1/clusterroles", Samples.text("external-role.yaml"));
        plane.bind("ingot-external", "ingot", "outsiders");
        String kubeconfig = plane.kubeconfig("ingot", List.of("outsiders"));
        try (var guest =
                new Watcher(clusters, new ClusterAccess.External("prod", Map.of("kubeconfig", kubeconfig), true))) {
            ClusterView view = guest.live();
            assertEquals(watcher.view().id(), view.id());
            assertNull(view.etcd());
            assertEquals(
                    Set.of("the cluster's authority", "the kubeconfig's client certificate"),
                    view.certificates().keySet());
            assertEquals(Map.of("ca.crt", plane.pki().files().get("ca.crt")), guest.link.authorities());
            assertEquals(
                    kubeconfig,
                    guest.link
                            .kubeconfig("prod", Duration.ZERO)
                            .toCompletableFuture()
                            .join());

            String rbac = "/apis/rbac.authorization.k8s.io/v1/";
            for (String made : List.of(
                    "clusterrolebindings/ingot:kubelet-bootstrap",
                    "clusterrolebindings/ingot:join",
                    "clusterroles/ingot:join",
                    "namespaces/kube-system/rolebindings/ingot:join",
                    "namespaces/kube-system/roles/ingot:join")) {
                if (admin.status(rbac + made) == 200) admin.delete(rbac + made);
            }
            guest.make(new PutToken("xxxxxx", SECRET, "x", soon));
            StandInKubelet kubelet = plane.kubelet("x", "xxxxxx." + SECRET);
            Csr client = guest.csr(kubelet.requestClient());
            guest.make(new Approve(client.name(), client.uid()));
            String uid = kubelet.register(client.name());
            Csr serving = guest.csr(kubelet.requestServing(List.of("x"), List.of()));
            guest.make(new Approve(serving.name(), serving.uid()));
            guest.make(new MarkNode("x", uid, member(Map.of("a", "b"))));
            assertEquals(List.of(), guest.contents("x").claims());
            guest.make(new Drain("x", uid, List.of()));
            guest.make(new DeleteNode("x", uid));
            guest.make(new DeleteToken("xxxxxx"));
            assertEquals(404, admin.status("/api/v1/nodes/x"));
        }
    }
}
