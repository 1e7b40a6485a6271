package ingot.fleet.syntax;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.fleet.Problem;
import ingot.fleet.SourceLocation;
import java.util.List;
import org.junit.jupiter.api.Test;

class DocumentProblemsTest {
    @Test
    void theFirstErrorIsListedAfterAnyNumberOfWarnings() {
        var problems = new DocumentProblems();
        var place = new SourceLocation("a.yaml", 1);
        for (int i = 0; i < 500; i++) problems.warn(place, "odd");
        problems.error(place, "wrong");
        problems.error(place, "worse");
        assertEquals(101, problems.problems().size());
        assertEquals(
                List.of("wrong"),
                problems.problems().stream()
                        .filter(problem -> !problem.warning())
                        .map(Problem::message)
                        .toList());
    }
}
