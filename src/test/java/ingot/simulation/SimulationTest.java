package ingot.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/**
 * Runs stories by their seeds. {@code -Dsimulation.from} and {@code -Dsimulation.seeds} choose them, and
 * {@code -Dsimulation.trace=true} prints all that happens.
 */
class SimulationTest {
    private long wipes;
    private long wills;

    @Test
    void thePromisesHoldInEveryStory() {
        long seeds = Seeds.run(220, seed -> {
            Story story = new Story(seed);
            story.run();
            wipes += story.world().oracle.wipes.size();
            wills += story.plannedWills;
        });
        System.out.printf("%d seeds: %d wipes were judged, and %d of plan's wills checked.%n", seeds, wipes, wills);
        assertTrue(seeds < 100 || (wipes > 0 && wills > 0), "The stories no longer reach a wipe.");
    }

    @Test
    void aSeedAlwaysTellsTheSameStory() {
        assertEquals(story(5), story(5));
        assertNotEquals(story(5), story(6));
    }

    private static long story(long seed) {
        Story story = new Story(seed);
        story.run();
        return story.world().clock.story();
    }
}
