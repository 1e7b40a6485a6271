package ingot.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.harness.ApiClient;
import ingot.cluster.harness.Watcher;
import ingot.cluster.harness.WithControlPlane;
import ingot.fleet.Cluster.Manifest;
import ingot.fleet.Cluster.ReadyWhen;
import ingot.fleet.SourceLocation;
import ingot.status.cluster.ClusterChange.Apply;
import ingot.status.cluster.ClusterChange.Restore;
import ingot.status.cluster.ClusterView.Fact;
import ingot.status.cluster.ClusterView.Presence;
import ingot.status.cluster.ClusterView.Subject;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Applies components and follows readiness gates on a real control plane. */
class ApplyTest extends WithControlPlane {
    private static final String MAPS = "/api/v1/namespaces/default/configmaps/";

    private static Apply apply(String... documents) {
        return new Apply(Stream.of(documents)
                .map(ApiClient::parse)
                .map(object -> new Manifest(
                        new SourceLocation("cni/all.yaml", 7),
                        object.path("apiVersion").asText(),
                        object.path("kind").asText(),
                        object.at("/metadata/namespace").textValue(),
                        object.at("/metadata/name").asText(),
                        object.toString()))
                .toList());
    }

    private static String crd(String kind, String plural, String scope) {
        return """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %2$s.example.com}
                spec:
                  group: example.com
                  scope: %3$s
                  names: {kind: %1$s, plural: %2$s}
                  versions:
                    - {name: v1, served: true, storage: true,
                       schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
                """.formatted(kind, plural, scope);
    }

    @Test
    void namespacesAndCrdsGoBeforeTheirUsers() {
        watcher.make(apply(
                "{apiVersion: example.com/v1, kind: Cactus, metadata: {name: one, namespace: desert}, spec: {arms: 2}}",
                crd("Cactus", "cacti", "Namespaced"),
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'a:b', namespace: desert}}",
                "{apiVersion: v1, kind: Namespace, metadata: {name: desert}}"));
        assertEquals(
                2,
                admin.get("/apis/example.com/v1/namespaces/desert/cacti/one")
                        .at("/spec/arms")
                        .asInt());
        assertEquals(200, admin.status("/apis/rbac.authorization.k8s.io/v1/clusterroles/a:b"));
    }

    @Test
    void aChangeIsAppliedOverOthersEdits() {
        String map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: net}, data: {%s}}";
        watcher.make(apply(map.formatted("mtu: '1500', old: x")));
        admin.patch(MAPS + "net", "data: {mtu: '1400', theirs: kept}");
        Apply changed = apply(map.formatted("mtu: '9000', note: \"größer ✓ \\U0001F600\""));
        watcher.make(changed);
        JsonNode applied = admin.get(MAPS + "net");
        assertEquals(
                ApiClient.parse("{mtu: '9000', theirs: kept, note: \"größer ✓ \\U0001F600\"}"), applied.path("data"));
        watcher.make(changed);
        assertEquals(applied, admin.get(MAPS + "net"));
    }

    @Test
    void aFailingObjectIsNamed() {
        Apply broken = apply(
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: before}}",
                "{apiVersion: v1, kind: Service, metadata: {name: web, namespace: default}, spec: {ports: [{port: 99999}]}}",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: after}}");
        String why = watcher.refusal(broken);
        assertTrue(why.startsWith("Service default/web (cni/all.yaml:7) was not applied: the API answers 422: "), why);
        assertTrue(why.contains("spec.ports[0].port"), why);
        assertEquals(why, watcher.refusal(broken));
        assertEquals(200, admin.status(MAPS + "before"));
        assertEquals(200, admin.status(MAPS + "after"));

        assertEquals(
                "Gizmo g (cni/all.yaml:7) was not applied: the cluster has no kind Gizmo in nowhere.example/v1.",
                watcher.refusal(apply("{apiVersion: nowhere.example/v1, kind: Gizmo, metadata: {name: g}}")));
        String secret = watcher.refusal(
                apply("{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {pin: 739146}}"));
        assertTrue(secret.startsWith("Secret s "), secret);
        assertFalse(secret.contains("739146"), secret);
    }

    @Test
    void anOperatorIsAppliedThoughItsResourceSortsFirst() {
        Apply component = apply(
                "{apiVersion: example.com/v1, kind: Installation, metadata: {name: default}}",
                "{apiVersion: example.com/v1, kind: Installation, metadata: {name: other}}",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: operator}}");
        assertTrue(watcher.refusal(component)
                .endsWith("no kind Installation in example.com/v1. 1 more object failed too."));
        assertEquals(200, admin.status(MAPS + "operator"));

        // A real operator would create this definition itself.
        watcher.make(apply(crd("Installation", "installations", "Cluster")));
        watcher.make(component);
        assertEquals(200, admin.status("/apis/example.com/v1/installations/default"));
    }

    @Test
    void aDeletedObjectIsPutBackButNoJobRunsTwice() {
        String jobs = "/apis/batch/v1/namespaces/default/jobs/";
        String job = """
                {apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {suspend: true, template: {spec: {
                  restartPolicy: Never, containers: [{name: c, image: %s}]}}}}
                """;
        Apply component = apply(
                job.formatted("one"),
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: lost}}",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: edited}, data: {a: ours}}");
        watcher.make(component);
        assertEquals(
                "Job once (cni/all.yaml:7) was not applied: a Job's pods can't be changed, so delete it or give it a new name.",
                watcher.refusal(apply(job.formatted("two"))));
        admin.delete(jobs + "once?propagationPolicy=Background");
        admin.delete(MAPS + "lost");
        admin.patch(MAPS + "edited", "data: {a: theirs}");

        watcher.make(new Restore(component.objects()));
        assertEquals(200, admin.status(MAPS + "lost"));
        assertEquals("theirs", admin.get(MAPS + "edited").at("/data/a").asText());
        assertEquals(404, admin.status(jobs + "once"));
    }

    @Test
    void aGateIsFollowedFromBeforeItsKindExists() {
        var gate = new ReadyWhen("example.com/v1", "Release", null, "version", "Available", "True", false);
        var builtIn = new ReadyWhen("apps/v1", "Deployment", null, "dns", "Available", "True", false);
        watcher.link.watch(List.of(gate, builtIn), Map.of());
        await(gate, new Subject(Presence.ABSENT, List.of(), "The cluster has no kind Release in example.com/v1."));
        await(builtIn, new Subject(Presence.ABSENT, List.of(), "Deployment dns does not exist."));

        String definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
        admin.post(definitions, crd("Release", "releases", "Cluster"));
        await(gate, new Subject(Presence.ABSENT, List.of(), "Release version does not exist."));
        admin.post("/apis/example.com/v1/releases", """
                {apiVersion: example.com/v1, kind: Release, metadata: {name: version},
                 status: {conditions: [{type: Failing, status: "True", message: not yet}]}}
                """);
        await(gate, new Subject(Presence.FOUND, List.of(new Fact("Failing", "True", "not yet")), ""));
        admin.patch(
                "/apis/example.com/v1/releases/version", "status: {conditions: [{type: Available, status: 'True'}]}");
        await(gate, new Subject(Presence.FOUND, List.of(new Fact("Available", "True", "")), ""));

        String deployments = "/apis/apps/v1/namespaces/default/deployments";
        admin.post(deployments, """
                metadata: {name: dns}
                spec:
                  selector: {matchLabels: {a: b}}
                  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: none}]}}
                """);
        admin.patch(deployments + "/dns/status", "status: {conditions: [{type: Available, status: 'False'}]}");
        await(builtIn, new Subject(Presence.FOUND, List.of(new Fact("Available", "False", "")), ""));

        admin.delete(definitions + "/releases.example.com");
        watcher.until("its end", view -> view.gates().get(gate).presence() == Presence.ABSENT);
        watcher.link.watch(List.of(), Map.of());
        assertEquals(Map.of(), watcher.link.view().gates());
    }

    private static void await(ReadyWhen gate, Subject subject) {
        watcher.until(subject.toString(), view -> subject.equals(view.gates().get(gate)));
    }

    @Test
    void aGateThatMayNotBeReadIsUnknown() {
        admin.post(
                "/apis/rbac.authorization.k8s.io/v1/clusterroles",
                Samples.text("external-role.yaml").replace("name: ingot", "name: narrow"));
        plane.bind("narrow", "narrow", "narrow");
        var access = new ClusterAccess.External(
                "prod", Map.of("value", plane.kubeconfig("narrow", List.of("narrow"))), true);
        try (var guest = new Watcher(clusters, access)) {
            guest.live();
            var gate = new ReadyWhen("apps/v1", "DaemonSet", "kube-system", "cni", "Available", "True", true);
            guest.link.watch(List.of(gate), Map.of());
            Subject subject = guest.until("the gate", view -> view.gates().containsKey(gate))
                    .gates()
                    .get(gate);
            assertEquals(Presence.UNKNOWN, subject.presence());
            assertTrue(subject.detail().contains("403") && subject.detail().contains("cannot list"), subject.detail());
            assertTrue(guest.view().live());
        }
    }
}
