package ingot.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs stories of clusters, chosen by the same properties as {@link SimulationTest}'s. */
class ClusterSimulationTest {
    @Test
    void thePromisesHoldInEveryStory() {
        long from = Long.getLong("simulation.from", 0);
        long seeds = Long.getLong("simulation.seeds", 100);
        List<String> failures = new ArrayList<>();
        long takeovers = 0;
        long resets = 0;
        long removals = 0;
        long approvals = 0;
        for (long seed = from; seed < from + seeds; seed++) {
            ClusterStory story = new ClusterStory(seed);
            try {
                story.run();
            } catch (AssertionError | RuntimeException broken) {
                if (seeds == 1) throw broken;
                failures.add("seed " + seed + ": " + broken);
                System.out.println(failures.get(failures.size() - 1));
            }
            ClusterOracle oracle = story.world().clusterOracle;
            takeovers += Math.max(0, oracle.inits - 1);
            resets += oracle.resets;
            removals += oracle.etcdRemovals;
            approvals += oracle.approvals;
        }
        System.out.printf(
                "%d seeds: %d further inits, %d resets, %d removals from etcd and %d approvals were judged.%n",
                seeds, takeovers, resets, removals, approvals);
        assertTrue(failures.isEmpty(), () -> String.join("\n", failures));
        assertTrue(
                seeds < 100 || (takeovers > 0 && removals > 0),
                "The stories no longer reach a failed control-plane host.");
    }

    @Test
    void aSeedAlwaysTellsTheSameStory() {
        assertEquals(story(4), story(4));
        assertNotEquals(story(4), story(5));
    }

    private static long story(long seed) {
        ClusterStory story = new ClusterStory(seed);
        story.run();
        return story.world().clock.story();
    }
}
