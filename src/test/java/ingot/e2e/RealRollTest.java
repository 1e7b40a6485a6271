package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.harness.ApiClient;
import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.ClusterSite;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.SimulatedHost;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Rolls the workers of a real control plane, and switches one of them off. All steps share the cluster and form one
 * test.
 */
@Tag("outside")
class RealRollTest extends ClusterSite {
    private static final String PODS = "/api/v1/namespaces/default/pods";
    private static final String BUDGETS = "/apis/policy/v1/namespaces/default/poddisruptionbudgets";

    private ApiClient api;
    private String newProfile;
    private String roll;

    @Test
    void workersAreDrainedBeforeTheyAreStopped() throws IOException {
        bringUpCluster();
        thePlanShowsWhatWillGo();
        String oldUid = uid(host(2));
        aBudgetBlocksTheRoll();
        theNodeStaysUntilItsHostIsOff(oldUid);
        theHostIsReadyOnlyWithANewNode(oldUid);
        theRollEndsWithoutTheSoleControlPlaneHost();
        powerOffDrainsFirst();
        aGateAndThenAVolumeBlockAReinstall();
    }

    private void bringUpCluster() throws IOException {
        Map<String, String> files = buildWithKubernetes(3);
        newProfile = Rack.profileYaml(rack.writeImage("second")) + "  onChange: rolling\n";
        files.put(CLUSTER_PATH, Rack.clusterYaml(CLUSTER, kubernetes.endpoint()));
        files.put(host(1).path(), member(host(1), "role: control-plane"));
        hosts(2, 3).forEach(host -> files.put(host.path(), member(host)));
        start();
        push(files);
        awaitReadyWith(3);
        awaitPhase(Phase.READY, hosts());
        api = kubernetes.plane().admin();
    }

    private void thePlanShowsWhatWillGo() throws IOException {
        assertContains(
                plan(Rack.PROFILE_PATH, newProfile),
                "may WIPE node-02 serial DISK00002A The image changed from e32f8459eab2 to 0e9840f967a9.",
                "The host is drained first, within its cluster's maxUnavailable. The first failure halts the roll.",
                "will hold node-01 - SoleControlPlane",
                "Plan: 2 to wipe, 1 to hold;");
        assertContains(
                plan(host(3).path(), host(3).yaml()),
                "may drain node-03 - The host leaves the cluster 'prod'",
                "Plan: 1 to drain; 2 hosts unchanged.");
    }

    private String plan(String path, String text) throws IOException {
        return ingot("plan", checkOut(Map.of(path, text)).toString()).replaceAll(" +", " ");
    }

    private void aBudgetBlocksTheRoll() {
        pod("web", host(2));
        api.post(BUDGETS, "{metadata: {name: keep-web}, spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}}");
        List<String> before = touches(hosts());
        // A drain counts as blocked after a tenth of the join timeout, so the test shortens that timeout.
        roll = push(Map.of(Rack.PROFILE_PATH, newProfile, Rack.FLEET_PATH, Rack.fleetYaml("timeouts: {join: 5s}")));
        Checkout status = awaitReason(Reason.DRAIN_BLOCKED, hosts(2));
        assertEquals(
                "The StatefulSet default/web is protected by the PodDisruptionBudget default/keep-web.",
                status.of(host(2)).message());
        assertTrue(cordoned(host(2)));
        assertFalse(evicted("web"));
        assertEquals(before, touches(hosts()));
        assertEquals(List.of(Reason.SOLE_CONTROL_PLANE), conditions(status.of(host(1))));
        assertEquals(List.of(Reason.BUDGET_SPENT), conditions(status.of(host(3))));
        assertFalse(cordoned(host(3)));
    }

    private void theNodeStaysUntilItsHostIsOff(String oldUid) {
        host(2).set(Fault.POWER_STUCK);
        int changes = host(2).counts().bmcChanges();
        api.patch(BUDGETS + "/keep-web", "spec: {minAvailable: 0}");
        pushFleet();
        await("the eviction", () -> evicted("web"));
        awaitEach(hosts(2), "to wait for the pod", record -> record.message().contains("has not stopped yet"));
        assertEquals(changes, host(2).counts().bmcChanges());

        stop("web");
        await("the order to shut down", () -> host(2).counts().bmcChanges() > changes);
        awaitPolls(3);
        assertTrue(host(2).machine().isOn());
        assertEquals(oldUid, uid(host(2)));
        assertInstalled(1, hosts());
    }

    private void theHostIsReadyOnlyWithANewNode(String oldUid) {
        host(2).set(Fault.NODE_NEVER_READY);
        host(2).set(Fault.WRITE_STALLS);
        host(2).clear(Fault.POWER_STUCK);
        // The machine's slow shutdown ends now.
        host(2).machine().setPower(false);
        await("the write", () -> host(2).counts().writesBegun() == 2);
        assertEquals(404, api.status(nodePath(host(2))));

        host(2).clear(Fault.WRITE_STALLS);
        awaitEach(hosts(2), "to wait for its Node", record -> record.message().contains("Node to be Ready"));
        await(
                "its new Node's first report",
                () -> node(host(2)).at("/status/conditions").size() == 1);
        awaitPolls(2);
        assertEquals(Phase.PROVISIONING, pull().of(host(2)).phase());
        assertNotEquals(oldUid, uid(host(2)));
        assertFalse(cordoned(host(2)) || cordoned(host(3)));

        api.patch(nodePath(host(2)) + "/status", "status: {conditions: [{type: Ready, status: 'True'}]}");
        awaitPhase(Phase.READY, hosts(2));
    }

    private void theRollEndsWithoutTheSoleControlPlaneHost() {
        awaitEach(hosts(2, 3), "to be rolled", RealRollTest::upToDate);
        assertInstalled(2, hosts(2, 3));
        assertInstalled(1, hosts(1));
        assertFalse(cordoned(host(2)) || cordoned(host(3)));
        // At a commit in which every host is at rest, "ingot watch" ends. No such commit may come before the end of the
        // roll.
        history()
                .dropWhile(status -> !status.fleet().observedRevision().equals(roll))
                // A blocked drain is an exception, because it ends the watch with a failure.
                .filter(status -> status.of(host(2)).reason() != Reason.DRAIN_BLOCKED)
                .filter(status -> hosts().stream().map(status::of).allMatch(RealRollTest::atRest))
                .forEach(status -> assertTrue(
                        upToDate(status.of(host(3)))
                                && status.of(host(3))
                                        .install()
                                        .equals(pull().of(host(3)).install()),
                        status::toString));
    }

    private void powerOffDrainsFirst() {
        pod("db", host(3));
        String uid = uid(host(3));
        List<String> before = touches(hosts());
        api.patch(nodePath(host(3)) + "/status", "status: {volumesAttached: [{name: a, devicePath: /dev/x}]}");
        pushMembers(hosts(3), "power: off");
        await("the eviction", () -> evicted("db"));
        awaitPolls(2);
        assertEquals(before, touches(hosts()));
        // Only a pod that tolerates the cordon comes to the Node now, and so would each of its replacements.
        pod("operator", host(3));
        stop("db");

        // Each listing of the Node's pods follows the last by a few seconds.
        awaitPolls(6);
        assertEquals(before, touches(hosts()));

        api.patch(nodePath(host(3)) + "/status", "status: {volumesAttached: []}");
        awaitEach(hosts(3), "to be off", record -> record.phase() == Phase.READY && record.power() == Power.OFF);
        assertFalse(evicted("operator"));
        stop("operator");
        assertFalse(host(3).machine().isOn());
        assertTrue(cordoned(host(3)));

        pushMembers(hosts(3));
        await("the cordon to be lifted", () -> !cordoned(host(3)));
        assertTrue(host(3).machine().isOn());
        assertEquals(uid, uid(host(3)));
        assertEquals(2, host(3).counts().writesBegun());
    }

    private void aGateAndThenAVolumeBlockAReinstall() throws IOException {
        String gate = "/apis/apps/v1/namespaces/default/deployments";
        api.post(gate, """
                {metadata: {name: storage}, spec: {selector: {matchLabels: {a: b}},
                 template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: none}]}}}}
                """);
        api.post("/api/v1/persistentvolumes", """
                {metadata: {name: db}, spec: {local: {path: /srv}, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce],
                 claimRef: {namespace: default, name: db},
                 nodeAffinity: {required: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [%s]}]}]}}}}
                """.formatted(host(3)));
        push(Map.of(
                CLUSTER_PATH,
                Rack.clusterYaml(CLUSTER, kubernetes.endpoint())
                        + "  readyWhen: [{apiVersion: apps/v1, kind: Deployment, name: storage, condition: Available}]\n",
                host(3).path(),
                member(host(3), "reinstall: 1")));
        assertContains(
                awaitReason(Reason.WAITING_FOR_GATE, hosts(3)).of(host(3)).message(), "Deployment storage");

        api.patch(gate + "/storage/status", "status: {conditions: [{type: Available, status: 'True'}]}");
        assertContains(
                awaitReason(Reason.CONFIRMATION_NEEDED, hosts(3)).of(host(3)).message(),
                "PersistentVolumeClaim default/db");
        assertFalse(cordoned(host(3)));
        assertInstalled(2, hosts(3));

        assertContains(
                plan(CLUSTER_PATH, Rack.clusterYaml(CLUSTER, kubernetes.endpoint())),
                "PersistentVolumeClaim default/db");
    }

    private void pod(String name, SimulatedHost host) {
        api.post(PODS, """
                metadata:
                  name: %1$s
                  labels: {app: %1$s}
                  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: %1$s, uid: none, controller: true}]
                spec: {nodeName: %2$s, containers: [{name: c, image: none}]}
                """.formatted(name, host));
        api.patch(
                PODS + "/" + name + "/status", "status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}");
    }

    /** Removes the pod, as its kubelet would once the pod has stopped. */
    private void stop(String pod) {
        api.delete(PODS + "/" + pod + "?gracePeriodSeconds=0");
    }

    private boolean evicted(String pod) {
        return api.get(PODS + "/" + pod).path("metadata").has("deletionTimestamp");
    }

    private static String nodePath(SimulatedHost host) {
        return "/api/v1/nodes/" + host;
    }

    private JsonNode node(SimulatedHost host) {
        return api.get(nodePath(host));
    }

    private String uid(SimulatedHost host) {
        return node(host).at("/metadata/uid").asText();
    }

    private boolean cordoned(SimulatedHost host) {
        return node(host).at("/spec/unschedulable").asBoolean();
    }

    private static List<Reason> conditions(HostRecord record) {
        return record.conditions().stream().map(Condition::reason).toList();
    }

    private static boolean upToDate(HostRecord record) {
        return record.phase() == Phase.READY && record.conditions().isEmpty();
    }

    private static boolean atRest(HostRecord record) {
        return !record.underWay() && !conditions(record).contains(Reason.WAITING_FOR_TURN);
    }
}
