package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.cluster.ClusterAccess;
import ingot.cluster.ClusterLink;
import ingot.fleet.Cluster;
import ingot.fleet.SourceLocation;
import ingot.simulation.world.ClusterWish;
import ingot.simulation.world.Timeline;
import ingot.simulation.world.World;
import ingot.simulator.KubeadmProgram;
import ingot.simulator.cluster.ClusterTiming;
import ingot.simulator.cluster.Kubernetes;
import ingot.simulator.cluster.SimulatedCluster;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The simulated cluster refuses what a real one does. Were it lenient, the stories would prove nothing. */
class KubernetesTest {
    private static final String ENDPOINT = ClusterWish.ENDPOINT;
    private static final String DONE = "done";

    private final Timeline clock = new Timeline();
    private final Kubernetes kubernetes = new Kubernetes(clock, ClusterTiming.REAL);
    private ClusterLink link;
    private SimulatedCluster cluster;
    private int runs;

    @BeforeEach
    void found() {
        CompletableFuture<String> pki = kubernetes.newPki("prod", List.of()).toCompletableFuture();
        clock.run(1_000);
        link = kubernetes.open(new ClusterAccess.OwnPki(ENDPOINT, pki.join()), () -> {});
        link.watch(List.of(), Map.of("first", "first.test"));
        clock.run(1_000);
        assertEquals(ClusterView.Trouble.Kind.UNREACHABLE, link.view().trouble().kind());
        assertEquals(DONE, outcome(kubernetes.init(run("first", true, null)), false));
        cluster = kubernetes.serving(ENDPOINT);
        make(new ClusterChange.PutToken("abcdef", "secret", "any", clock.now().plus(Duration.ofHours(1))));
    }

    private KubeadmProgram.Run run(String node, boolean controlPlane, String token) {
        return new KubeadmProgram.Run(
                "run" + runs++,
                node,
                node + ".test",
                controlPlane,
                ENDPOINT,
                token,
                link.authorities(),
                "",
                KubeadmProgram.VERSION,
                fault -> false);
    }

    private KubeadmProgram.Run joining(String node, boolean controlPlane) {
        return run(node, controlPlane, "abcdef.secret");
    }

    private String outcome(CompletionStage<Void> stage, boolean approving) {
        CompletableFuture<String> words = stage.handle((done, error) -> error == null ? DONE : error.getMessage())
                .toCompletableFuture();
        for (int i = 0; i < 60 && !words.isDone(); i++) {
            clock.run(10_000);
            if (approving)
                link.view().csrs().forEach(csr -> link.make(new ClusterChange.Approve(csr.name(), csr.uid())));
        }
        return words.getNow("no end");
    }

    private String make(ClusterChange change) {
        return outcome(link.make(change), false);
    }

    private String join(KubeadmProgram.Run run) {
        return outcome(kubernetes.join(run), true);
    }

    private void applyNetwork() {
        make(new ClusterChange.Apply(List.of(
                new Cluster.Manifest(new SourceLocation("cni.yaml", 1), "apps/v1", "DaemonSet", null, "cni", "{}"))));
    }

    private static void assertSays(String words, String outcome) {
        assertTrue(outcome.contains(words), outcome);
    }

    @Test
    void aJoinNeedsAnApprovalAndATokenThatHasNotExpired() {
        assertSays("TLS bootstrap", outcome(kubernetes.join(joining("a", false)), false));
        assertEquals(DONE, join(joining("b", false)));
        clock.run(60 * World.MINUTE);
        assertEquals(Map.of(), link.view().tokens());
        assertSays("discovery", join(joining("c", false)));
    }

    @Test
    void aNodeIsReadyWithANetworkAndForAWhileAfterItsHostHasStopped() {
        KubeadmProgram.Run worker = joining("a", false);
        join(worker);
        assertFalse(link.view().nodes().get("a").ready());
        applyNetwork();
        outcome(kubernetes.reset(worker), false);
        assertSays("\"Ready\" already exists", join(joining("a", false)));
        clock.run(World.MINUTE);
        assertFalse(link.view().nodes().get("a").ready());
        assertEquals(DONE, join(joining("a", false)));
    }

    @Test
    void theApiIsUpOnlyWithAMajorityOfEtcd() {
        KubeadmProgram.Run second = joining("b", true);
        join(second);
        kubernetes.setRunning(second, false);
        clock.run(1_000);
        assertFalse(link.view().live());
        assertSays(
                "no leader",
                make(new ClusterChange.RemoveEtcdMember(
                        cluster.etcdMembers().get(1).id(), List.of())));
        kubernetes.setRunning(second, true);
        clock.run(1_000);
        assertTrue(link.view().live());
    }

    @Test
    void aMemberThatIsLeftInEtcdKeepsItsHostOut() {
        join(joining("b", true));
        KubeadmProgram.Run third = joining("c", true);
        join(third);
        outcome(kubernetes.reset(third), false);
        assertSays("a member at c.test already", join(joining("c", true)));
        assertEquals(
                DONE,
                make(new ClusterChange.RemoveEtcdMember(
                        cluster.etcdMembers().get(2).id(), List.of())));
        assertEquals(DONE, join(joining("c", true)));
    }

    @Test
    void aDrainKeepsWithinTheBudget() {
        applyNetwork();
        join(joining("a", false));
        cluster.deploy("web", 1, List.of("a", "a"));
        String uid = cluster.nodes().get("a").uid();
        assertEquals(
                "The Deployment default/web is protected by the PodDisruptionBudget default/web.",
                make(new ClusterChange.Drain(
                        "a", uid, cluster.contents("a", false).pods())));
        assertEquals(List.of("web-0"), cluster.podsOn("first"));
        assertEquals(
                DONE,
                make(new ClusterChange.Drain(
                        "a", uid, cluster.contents("a", false).pods())));
        assertFalse(link.view().nodes().get("a").schedulable());
        make(new ClusterChange.Uncordon("a", uid));
        assertTrue(link.view().nodes().get("a").schedulable());
    }

    @Test
    void aSecondInitMakesARival() {
        assertEquals(cluster.id(), link.view().id());
        assertEquals(DONE, outcome(kubernetes.init(run("other", true, null)), false));
        assertTrue(link.view().live());
        assertNotEquals(cluster.id(), link.view().id());
    }
}
