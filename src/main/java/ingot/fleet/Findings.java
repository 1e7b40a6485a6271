package ingot.fleet;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The problems of one document. */
final class Findings {
    private static final int MAX_PROBLEMS = 100;

    private final List<Problem> problems = new ArrayList<>();
    private @Nullable Problem firstError;

    void error(Place place, String message) {
        Problem problem = new Problem(place.file(), place.line(), message, false);
        // However many warnings came before, what makes the document invalid is shown.
        if (firstError == null) {
            firstError = problem;
            problems.add(problem);
        } else add(problem);
    }

    void warn(Place place, String message) {
        add(new Problem(place.file(), place.line(), message, true));
    }

    private void add(Problem problem) {
        if (problems.size() < MAX_PROBLEMS) problems.add(problem);
    }

    void clear() {
        problems.clear();
        firstError = null;
    }

    @Nullable
    Problem firstError() {
        return firstError;
    }

    List<Problem> problems() {
        return problems;
    }
}
