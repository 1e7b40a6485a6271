package ingot.decide.disruption;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.fleet.Cluster;
import ingot.fleet.Cluster.OnData;
import ingot.status.cluster.NodeContents;
import ingot.status.cluster.NodeContents.Controller;
import ingot.status.cluster.NodeContents.Pod;
import ingot.status.host.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests what the drain of a cordoned Node does with its one pod, "ns/a", and with its volumes. */
class EvictionRulesTest {
    private static final class Node {
        String controller = "StatefulSet";
        List<String> emptyDirs = List.of();
        Set<String> traits = Set.of();
        List<String> claims = List.of();
        Cluster.Drain policy = Cluster.Drain.HOLD;
        boolean drains = true;
        boolean down;
        boolean wipes = true;
        boolean confirmed;

        Node with(Consumer<Node> change) {
            change.accept(this);
            return this;
        }

        Node is(String trait) {
            return with(node -> node.traits = Set.of(trait));
        }

        Node waiving(OnData emptyDir, OnData barePods, OnData localVolumes) {
            return with(node -> node.policy = new Cluster.Drain(emptyDir, barePods, localVolumes));
        }

        String verdict() {
            var pod = new Pod(
                    "ns",
                    "a",
                    "uid",
                    controller == null ? null : new Controller(controller, "a"),
                    emptyDirs,
                    traits.contains("mirror"),
                    traits.contains("finished"),
                    traits.contains("terminating"),
                    traits.contains("safe"));
            List<Pod> atCordon = new ArrayList<>(traits.contains("late") ? List.of() : List.of(pod));
            DrainProgress first = DrainProgress.after(null, new NodeContents(true, atCordon, claims, 0), Instant.EPOCH);
            EvictionRules.Verdict verdict = EvictionRules.judge(
                    new EvictionRules.Request("n", "uid", drains, down, wipes),
                    policy,
                    DrainProgress.after(first, new NodeContents(true, List.of(pod), claims, 0), Instant.EPOCH),
                    target -> confirmed);
            if (verdict instanceof EvictionRules.Held held)
                return "hold " + held.losses().stream().map(Target::name).collect(joining(", "));
            if (verdict instanceof EvictionRules.Allowed allowed)
                return allowed.change().pods().isEmpty() ? "leave" : "evict";
            return "skip";
        }
    }

    private static Node bare() {
        return new Node().with(node -> node.controller = null);
    }

    private static Node emptyDir(String controller) {
        return new Node().with(node -> node.controller = controller).with(node -> node.emptyDirs = List.of("data"));
    }

    private static Node volume() {
        return new Node().with(node -> node.claims = List.of("ns/v"));
    }

    static Stream<Arguments> situations() {
        String volume = "hold PersistentVolumeClaim ns/v";
        return Stream.of(
                arguments("a pod with a controller and no data is evicted", new Node(), "evict"),
                arguments("one that came after the cordon is passed over", new Node().is("late"), "leave"),
                arguments("a pod without a controller holds", bare(), "hold Pod ns/a"),
                arguments("even if it came after the cordon", bare().is("late"), "hold Pod ns/a"),
                arguments("until it is confirmed", bare().with(node -> node.confirmed = true), "evict"),
                arguments("or is marked safe to evict", bare().is("safe"), "evict"),
                arguments("or is being deleted anyway", bare().is("terminating"), "evict"),
                arguments("or the Cluster says so", bare().waiving(OnData.HOLD, OnData.DELETE, OnData.HOLD), "evict"),
                arguments("a mirror pod stays", bare().is("mirror"), "leave"),
                arguments("so does a finished one", bare().is("finished"), "leave"),
                arguments("an emptyDir holds", emptyDir("StatefulSet"), "hold StatefulSet ns/a"),
                arguments(
                        "also where bare pods may go",
                        emptyDir(null).waiving(OnData.HOLD, OnData.DELETE, OnData.HOLD),
                        "hold Pod ns/a"),
                arguments(
                        "unless the Cluster says so",
                        emptyDir("Job").waiving(OnData.DELETE, OnData.HOLD, OnData.HOLD),
                        "evict"),
                arguments("a Deployment's does not", emptyDir("Deployment"), "evict"),
                arguments("nor a DaemonSet's", emptyDir("DaemonSet"), "leave"),
                arguments("a Node that is down is not drained", new Node().with(node -> node.down = true), "skip"),
                arguments("but its pods hold a wipe", bare().with(node -> node.down = true), "hold Pod ns/a"),
                arguments(
                        "though no power-off",
                        bare().with(node -> node.down = true).with(node -> node.wipes = false),
                        "skip"),
                arguments("drain: false gives the pods up", bare().with(node -> node.drains = false), "skip"),
                arguments("a volume holds a wipe", volume(), volume),
                arguments("even with drain: false", volume().with(node -> node.drains = false), volume),
                arguments("and on a Node that is down", volume().with(node -> node.down = true), volume),
                arguments("it holds no power-off", volume().with(node -> node.wipes = false), "evict"),
                arguments(
                        "the Cluster may give it up",
                        volume().waiving(OnData.HOLD, OnData.HOLD, OnData.DELETE),
                        "evict"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("situations")
    void judges(String situation, Node node, String expected) {
        assertEquals(expected, node.verdict());
    }
}
