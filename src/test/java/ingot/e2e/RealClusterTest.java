package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.ClusterSite;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Kubectl;
import ingot.simulator.Fault;
import ingot.simulator.KubeadmProgram;
import ingot.simulator.Rack;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterRecord.PendingCsr;
import ingot.status.file.ClusterFile;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Follows one kubeadm cluster through its life, on a real control plane. The control plane is slow to start, so all
 * steps share it and form one test.
 */
@Tag("outside")
class RealClusterTest extends ClusterSite {
    private static final String NODES = "system:nodes";

    private Kubectl kubectl;

    @Test
    void isFoundedGrownAndKept() throws IOException {
        InProcess first = onePushBringsItUp();
        labelsAndTaintsFollowTheHost();
        eachBrokenLinkHasItsOwnStatus();
        requestsThatMatchNoHostStayPending();
        InProcess second = aDaemonWithOnlyTheKeyAddsANode(first);
        itIsQuietOnceConverged(second);
        assertNothingEverFailed();
        assertKeptSecret(List.of(first, second));
    }

    private InProcess onePushBringsItUp() throws IOException {
        Map<String, String> files = buildWithKubernetes(6);
        files.putAll(ignitionProfile());
        files.put(CLUSTER_PATH, Rack.clusterYaml(CLUSTER, kubernetes.endpoint(), "components: [cni]"));
        files.put("clusters/cni/a.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: cni}}");
        files.put(host(1).path(), member(host(1), "role: control-plane"));
        files.put(host(2).path(), member(host(2), "labels: {zone: a, old: x}", "taints: [\"gpu=yes:NoSchedule\"]"));
        InProcess daemon = start();
        push(files);

        awaitReadyWith(2);
        awaitPhase(Phase.READY, hosts(1, 2));
        assertContains(kubernetes.runs().get(0).config(), "flex-volume-plugin-dir");
        kubectl = administrator();
        assertEquals(names(hosts(1, 2)), kubectl.readyNodes());
        assertEquals(List.of("Active"), kubectl.get("{.status.phase}", "namespace/cni"));
        awaitCertificates("kubelet-serving", "system:node:node-01", "system:node:node-02");
        awaitCertificates("kube-apiserver-client-kubelet", "system:bootstrap:" + tokenId(host(2)));
        await("the token to be deleted", () -> kubectl.tokenIds().isEmpty());
        return daemon;
    }

    private void labelsAndTaintsFollowTheHost() {
        assertEquals(List.of("a", "x", "gpu=yes:NoSchedule"), labelsAndTaints());
        kubectl.run("taint", "node", "node-02", "theirs=1:NoSchedule");
        pushMembers(hosts(2), "labels: {zone: b}", "taints: [\"slow=very:PreferNoSchedule\"]");
        await(
                "the new labels and taints",
                () -> labelsAndTaints().equals(List.of("b", "slow=very:PreferNoSchedule", "theirs=1:NoSchedule")));
    }

    private void eachBrokenLinkHasItsOwnStatus() {
        host(3).set(Fault.KUBELET_DISABLED);
        host(4).set(Fault.API_NAME_UNKNOWN);
        host(5).set(Fault.KUBELET_MISNAMED);
        pushMembers(hosts(3, 4, 5));

        assertContains(
                awaitReason(Reason.KUBELET_DISABLED, hosts(3)).of(host(3)).message(), "not enabled");
        assertContains(
                awaitReason(Reason.API_NAME_NOT_RESOLVED, hosts(4)).of(host(4)).message(), kubernetes.endpoint());
        String wrongName =
                "The request asks for the name system:node:localhost, and node-05 may only be system:node:node-05.";
        Checkout status = awaitReason(Reason.CSR_PENDING, hosts(5));
        assertContains(status.of(host(5)).message(), wrongName);
        assertEquals(
                3,
                hosts(3, 4, 5).stream()
                        .map(host -> status.of(host).remedy())
                        .distinct()
                        .count());
        ClusterRecord cluster = awaitCluster(
                "to list the request", record -> !record.pendingCsrs().isEmpty());
        assertEquals(
                List.of(wrongName),
                cluster.pendingCsrs().stream().map(PendingCsr::why).toList());
        assertEquals(Reason.WAITING_FOR_NODES, cluster.reason());
        assertEquals(List.of(tokenId(host(5))), kubectl.tokenIds(), "Only a host that runs kubeadm has a token.");

        hosts(3, 4).forEach(SimulatedHost::clearFaults);
        exclude(host(5));
        assertContains(awaitReadyWith(4).message(), "without 1 excluded");
        await("the tokens to be deleted", () -> kubectl.tokenIds().isEmpty());
        assertEquals(names(hosts(1, 2, 3, 4)), kubectl.get("{.items[*].metadata.name}", "nodes"));
    }

    private void requestsThatMatchNoHostStayPending() {
        awaitCertificates(
                "kubelet-serving",
                "system:node:node-01",
                "system:node:node-02",
                "system:node:node-03",
                "system:node:node-04");
        exclude(host(4));
        awaitPhase(Phase.EXCLUDED, hosts(4));
        kubectl.request("stranger", "system:node:other", NODES, "other", "DNS:other");
        kubectl.request("strange-token", "system:bootstrap:abcdef", ClusterChange.TOKEN_GROUP, "node-06");
        kubectl.request("spent-token", "system:bootstrap:" + tokenId(host(2)), ClusterChange.TOKEN_GROUP, "node-02");
        kubectl.request("wrong-name", "system:node:node-02", NODES, "node-02", "DNS:node-03");
        kubectl.request("extra-name", "system:node:node-02", NODES, "node-02", "DNS:node-02", "DNS:kubernetes");
        kubectl.request("extra-address", "system:node:node-02", NODES, "node-02", "DNS:node-02", "IP:192.0.2.1");
        kubectl.request("excluded", "system:node:node-04", NODES, "node-04", "DNS:node-04");
        kubectl.request(
                "proper",
                "system:node:node-02",
                NODES,
                "node-02",
                "DNS:node-02",
                "IP:" + onLoopback(host(2).address()));

        Map<String, String> expected = Map.of(
                "stranger", "The requestor is not a host of this cluster.",
                "strange-token", "The request's token does not belong to a host that is joining now.",
                "spent-token", "The request's token does not belong to a host that is joining now.",
                "wrong-name", "The request asks for node-03, which node-02 does not declare.",
                "extra-name", "The request asks for kubernetes, which node-02 does not declare.",
                "extra-address", "The request asks for 192.0.2.1, which node-02 does not declare.",
                "excluded", "node-04 is excluded.");
        ClusterRecord cluster = awaitCluster(
                "to list the requests", record -> pending(record).keySet().equals(expected.keySet()));
        assertEquals(expected, pending(cluster));
        assertEquals(Phase.READY, cluster.phase());
        String[] refused = expected.keySet().stream().map(name -> "csr/" + name).toArray(String[]::new);
        assertEquals(List.of(), kubectl.get("{.items[*].status.conditions[*].type}", refused));
        awaitSigned("proper");
    }

    private InProcess aDaemonWithOnlyTheKeyAddsANode(InProcess first) throws IOException {
        Checkout before = pull();
        List<String> touched = touches(hosts(1, 2, 3, 4, 5));
        first.close();
        deleteDataDirectory();
        int commits = repo.daemonsCommits(statusBranch()).size();
        InProcess second = start();
        awaitStatus("the new daemon's claim", status -> status.epoch() > before.epoch());
        kubectl.request("later", "system:node:node-03", NODES, "node-03", "DNS:node-03");
        awaitSigned("later");
        history()
                .skip(commits)
                .forEach(status ->
                        assertEquals(Phase.READY, status.cluster(CLUSTER).phase(), status::toString));

        pushMembers(hosts(6));
        awaitPhase(Phase.READY, hosts(6));
        assertEquals(before.cluster(CLUSTER).origin(), awaitReadyWith(4).origin());
        assertTrue(kubectl.readyNodes().contains("node-06"));
        assertEquals(
                before.files.get(ClusterFile.pkiPath(CLUSTER)), pull().files.get(ClusterFile.pkiPath(CLUSTER)));
        assertEquals(
                1, kubernetes.runs().stream().filter(run -> run.token() == null).count());
        assertEquals(touched, touches(hosts(1, 2, 3, 4, 5)));
        return second;
    }

    private void itIsQuietOnceConverged(InProcess daemon) {
        awaitCertificates("kubelet-serving", "system:node:node-06");
        await("the token to be deleted", () -> kubectl.tokenIds().isEmpty());
        Instant beforeTheAuthorities = Instant.now().plus(Duration.ofDays(400));
        awaitCluster(
                "to know its servers' certificates, and no request of a member",
                cluster -> cluster.certificatesExpire().isBefore(beforeTheAuthorities)
                        && cluster.pendingCsrs().stream()
                                .noneMatch(csr -> List.of("system:node:node-03", "system:node:node-06")
                                        .contains(csr.requestor())));
        Checkout settled = letPass();
        assertEquals(List.of(), settled.of(host(1)).conditions());
        String tip = repo.tip(statusBranch());
        List<String> said = daemon.log();
        // A Node's annotations change all the time, and such a change must cause no commit and no log line.
        kubectl.run("annotate", "nodes", "--all", "seen=yes");
        awaitPolls(25);
        assertEquals(tip, repo.tip(statusBranch()), () -> settled + "\nbecame\n" + pull());
        assertEquals(said, daemon.log());
    }

    private void exclude(SimulatedHost host) {
        push(Map.of(
                "exclusions/" + host + ".yaml",
                "{apiVersion: ingot/v1, kind: Exclusion, metadata: {name: %s}, spec: {reason: Testing}}"
                        .formatted(host)));
    }

    private String tokenId(SimulatedHost host) {
        KubeadmProgram.Run last = kubernetes.runs().stream()
                .filter(run -> run.node().equals(host.name()))
                .reduce((a, b) -> b)
                .orElseThrow();
        return last.token().substring(0, last.token().indexOf('.'));
    }

    /** Returns two labels of the first worker, followed by its sorted taints. Kubernetes' own taints are left out. */
    private List<String> labelsAndTaints() {
        List<String> labelsAndTaints =
                new ArrayList<>(kubectl.get("{.metadata.labels.zone} {.metadata.labels.old}", "node/node-02"));
        kubectl.get("{range .spec.taints[*]}{.key}={.value}:{.effect} {end}", "node/node-02").stream()
                .filter(taint -> !taint.startsWith("node.kubernetes.io/"))
                .sorted()
                .forEach(labelsAndTaints::add);
        return labelsAndTaints;
    }

    private void awaitSigned(String request) {
        await(
                request + " to be signed",
                () -> !kubectl.get("{.status.certificate}", "csr/" + request).isEmpty());
    }

    private void awaitCertificates(String signer, String... users) {
        await(
                signer + " certificates",
                () -> kubectl.get(
                                "{.items[?(@.status.certificate)].spec.username}",
                                "csr",
                                "--field-selector=spec.signerName=kubernetes.io/" + signer)
                        .containsAll(List.of(users)));
    }

    /** Returns why each certificate request that the test filed is pending, by the request's name. */
    private static Map<String, String> pending(ClusterRecord cluster) {
        return cluster.pendingCsrs().stream()
                .filter(csr -> !csr.name().contains("csr-"))
                .collect(Collectors.toMap(PendingCsr::name, PendingCsr::why));
    }
}
