package ingot.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.oracle.ClusterOracle;
import ingot.simulation.story.ClusterStory;
import ingot.simulation.story.Seeds;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs stories of clusters, chosen by the same properties as {@link SimulationTest}'s. */
class ClusterSimulationTest {
    private long takeovers;
    private long resets;
    private long removals;
    private long approvals;

    @Test
    @Tag("long")
    void thePromisesHoldInEveryStory() {
        long seeds = Seeds.run(100, seed -> {
            ClusterStory story = new ClusterStory(seed);
            story.run();
            ClusterOracle oracle = story.world().clusterOracle;
            takeovers += Math.max(0, oracle.inits - 1);
            resets += oracle.resets;
            removals += oracle.etcdRemovals;
            approvals += oracle.approvals;
        });
        System.out.printf(
                "%d seeds: %d further inits, %d resets, %d removals from etcd and %d approvals were judged.%n",
                seeds, takeovers, resets, removals, approvals);
        assertTrue(
                seeds < 100 || (takeovers > 0 && removals > 0),
                "The stories no longer reach a failed control-plane host.");
    }

    @Test
    @Tag("long")
    void thePromisesHoldForHostsThatJoinByThemselves() {
        Seeds.run(60, seed -> {
            ClusterStory story = ClusterStory.ofSelfJoins(seed);
            story.run();
            approvals += story.world().clusterOracle.approvals;
        });
        assertTrue(approvals > 0, "The stories no longer reach an approval.");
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
