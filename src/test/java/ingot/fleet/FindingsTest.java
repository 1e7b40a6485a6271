package ingot.fleet;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class FindingsTest {
    @Test
    void theFirstErrorIsListedAfterAnyNumberOfWarnings() {
        var findings = new Findings();
        var place = new Place("a.yaml", 1);
        for (int i = 0; i < 500; i++) findings.warn(place, "odd");
        findings.error(place, "wrong");
        findings.error(place, "worse");
        assertEquals(101, findings.problems().size());
        assertEquals(
                List.of("wrong"),
                findings.problems().stream()
                        .filter(problem -> !problem.warning())
                        .map(Problem::message)
                        .toList());
    }
}
