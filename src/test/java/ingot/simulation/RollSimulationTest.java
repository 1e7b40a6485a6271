package ingot.simulation;

import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.RollStory;
import ingot.simulation.story.Seeds;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs stories of changes to hosts that run, chosen by the same properties as {@link SimulationTest}'s. */
class RollSimulationTest {
    private long wipes;
    private long turns;
    private long reboots;
    private long rescues;
    private long flashes;

    @Test
    @Tag("long")
    void thePromisesHoldInEveryStory() {
        long seeds = Seeds.run(100, seed -> {
            RollStory story = new RollStory(seed);
            story.run();
            wipes += story.world().oracle.disks.wipes.size();
            turns += story.world().rollOracle.taken.size();
            reboots += story.world().restartOracle.reboots;
            rescues += story.world().restartOracle.rescues;
            flashes += story.world().flashOracle.judged;
        });
        System.out.printf("%d seeds: %d wipes and %d turns out of service were judged.%n", seeds, wipes, turns);
        System.out.printf("So were %d reboots, %d rescues and %d flashes.%n", reboots, rescues, flashes);
        assertTrue(
                seeds < 100 || (reboots > 0 && rescues > 0 && flashes > 0),
                "The stories no longer reach all that is judged.");
        assertTrue(seeds < 10 || (wipes > 0 && turns > 0), "The stories no longer reach a roll.");
    }
}
