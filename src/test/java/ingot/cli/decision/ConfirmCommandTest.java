package ingot.cli.decision;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.decide.plan.Plan.Certainty;
import ingot.decide.plan.Plan.Step;
import ingot.decide.plan.Plan.Verb;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConfirmCommandTest {
    private static String harms(Verb... held) {
        return ConfirmCommand.harms(Stream.of(held)
                .map(verb -> new Step("n1", verb, Certainty.WILL, true, null, ""))
                .toList());
    }

    @Test
    void stepsThatStayHeldAreDescribedByWhatTheyDo() {
        assertEquals("flash firmware", harms(Verb.FLASH, Verb.FLASH));
        assertEquals("destroy data that ingot did not write", harms(Verb.WIPE, Verb.ERASE));
        assertEquals("destroy data that ingot did not write, or flash firmware", harms(Verb.WIPE, Verb.FLASH));
    }
}
