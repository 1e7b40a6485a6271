package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.Site;
import ingot.simulator.Machine;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that a rack on a network that loses packets is installed, and that its reported progress never goes back. */
@Tag("long")
class LossyRackTest extends Site {
    @ParameterizedTest(name = "1 in {0} lost")
    @ValueSource(ints = {20, 5})
    @Execution(ExecutionMode.CONCURRENT)
    void aHundredHostsComeUpWithoutAStepBack(int oneIn) throws IOException {
        build(100);
        rack.setLossRate(1.0 / oneIn);
        // Each request that gets no answer costs a tenth of the BMC timeout, so the test shortens that timeout.
        pushRack("timeouts: {bmc: 1m}", "powerCheckEvery: 10s");
        start();

        awaitPhase(Phase.READY, hosts());

        assertInstalled(1, hosts());
        for (SimulatedHost host : hosts()) {
            assertEquals(new Machine.Counts(1, 2, 0), host.machine().counts(), host + " was rebooted");
        }
        List<Checkout> history = history().skip(1).toList();
        for (int i = 1; i < history.size(); i++) assertNoStepBack(history.get(i - 1), history.get(i));
        assertEquals(List.of(100, 100, 100, 100), stageCounts(pull()));
    }

    private void assertNoStepBack(Checkout before, Checkout after) {
        assertEquals(List.of(), after.exclusions());
        assertTrue(after.count(Phase.READY) >= before.count(Phase.READY), after::toString);
        for (int stage = 0; stage < stageCounts(after).size(); stage++) {
            assertTrue(stageCounts(after).get(stage) >= stageCounts(before).get(stage), before.page() + after.page());
        }
        for (SimulatedHost host : hosts()) {
            assertTrue(
                    after.of(host).progress().atLeast(before.of(host).progress()),
                    () -> before.text(host) + after.text(host));
        }
    }

    private static List<Integer> stageCounts(Checkout status) {
        return Pattern.compile("(?m)^\\| \\w+ \\| (\\d+) \\|$")
                .matcher(status.page())
                .results()
                .map(row -> Integer.parseInt(row.group(1)))
                .toList();
    }
}
