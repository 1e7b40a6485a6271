package ingot.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.Seeds;
import ingot.simulation.story.Story;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Runs stories by their seeds. {@code -Dsimulation.from} and {@code -Dsimulation.seeds} choose them, and
 * {@code -Dsimulation.trace=true} prints all that happens.
 */
class SimulationTest {
    private long wipes;
    private long stops;
    private long restores;
    private long wills;
    private long logins;
    private long inspections;
    private long passwords;
    private long learntPorts;
    private long reboots;
    private long rescues;
    private long burnIns;
    private long flashes;

    @Test
    @Tag("long")
    void thePromisesHoldInEveryStory() {
        long seeds = Seeds.run(220, seed -> {
            Story story = new Story(seed);
            story.run();
            count(story);
        });
        System.out.printf(
                "%d seeds: %d wipes, %d stops and %d restores were judged, and %d of plan's wills checked.%n",
                seeds, wipes, stops, restores, wills);
        System.out.printf(
                "So were %d of discovery's logins, %d inspections, %d new passwords and %d installs on learnt ports.%n",
                logins, inspections, passwords, learntPorts);
        System.out.printf(
                "So were %d reboots, %d rescues, %d burn-ins and %d flashes.%n", reboots, rescues, burnIns, flashes);
        assertTrue(
                seeds < 100
                        || LongStream.of(
                                        wipes,
                                        stops,
                                        restores,
                                        wills,
                                        logins,
                                        inspections,
                                        passwords,
                                        learntPorts,
                                        reboots,
                                        rescues,
                                        burnIns,
                                        flashes)
                                .allMatch(count -> count > 0),
                "The stories no longer reach all that is judged.");
    }

    private synchronized void count(Story story) {
        wipes += story.world().oracle.disks.wipes.size();
        stops += story.world().oracle.stops.judged;
        restores += story.world().oracle.restores.judged;
        wills += story.plannedWills;
        reboots += story.world().restartOracle.reboots;
        rescues += story.world().restartOracle.rescues;
        burnIns += story.world().burnInOracle.judged;
        flashes += story.world().flashOracle.judged;
        logins += story.world().discoveryOracle.logins;
        inspections += story.world().discoveryOracle.inspections;
        passwords += story.world().passwordOracle.judged;
        learntPorts += story.world().status().values().stream()
                .filter(record -> record.bootPort() != null && record.install() != null)
                .count();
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
