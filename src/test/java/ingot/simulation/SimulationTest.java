package ingot.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Runs stories by their seeds. {@code -Dsimulation.from} and {@code -Dsimulation.seeds} choose them, and
 * {@code -Dsimulation.trace=true} prints all that happens.
 */
class SimulationTest {
    @Test
    void thePromisesHoldInEveryStory() {
        long from = Long.getLong("simulation.from", 0);
        long seeds = Long.getLong("simulation.seeds", 300);
        List<String> failures = new ArrayList<>();
        long wipes = 0;
        long wills = 0;
        for (long seed = from; seed < from + seeds; seed++) {
            Story story = new Story(seed);
            try {
                story.run();
            } catch (AssertionError | RuntimeException broken) {
                if (seeds == 1) throw broken;
                failures.add("seed " + seed + ": " + broken);
                System.out.println(failures.get(failures.size() - 1));
            }
            wipes += story.world().oracle.wipes.size();
            wills += story.plannedWills;
            if ((seed - from) % 5000 == 4999) System.out.println("Past seed " + seed);
        }
        System.out.printf("%d seeds: %d wipes were judged, and %d of plan's wills checked.%n", seeds, wipes, wills);
        assertTrue(failures.isEmpty(), () -> String.join("\n", failures));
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
