package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.simulation.story.RollScene;
import ingot.simulation.world.Wish;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that a member is forgotten only once it has left its cluster. */
class ForgettingMembersTest extends RollScene {
    @ParameterizedTest
    @CsvSource({"2, false", "2, true", "3, false", "3, true"})
    void aMemberMustLeaveFirst(int slot, boolean dead) {
        person.terms.rolling = false;
        running(3, 1);
        Wish wish = person.wishes().get(slot).copy();
        person.edit(wishes -> wishes.remove(slot));
        world.settle();
        assertEquals(List.of(), person.forget());

        if (dead) {
            world.technician.switchOff(server(slot));
            server(slot).deadBmc = true;
            world.settle();
        }
        wish.role = null;
        person.edit(wishes -> wishes.put(slot, wish));
        world.settle();
        assertFalse(
                cluster().nodes().containsKey(wish.name),
                () -> world.status(wish.name).toString());
        person.edit(wishes -> wishes.remove(slot));
        world.settle();

        assertEquals(
                List.of(wish.name),
                person.forget(),
                () -> world.status(wish.name).toString());
        assertQuietThroughARestart();
        assertFalse(world.status().containsKey(wish.name));
    }
}
