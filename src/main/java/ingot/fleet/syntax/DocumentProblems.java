package ingot.fleet.syntax;

import ingot.fleet.Problem;
import ingot.fleet.SourceLocation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The problems of one document. */
public final class DocumentProblems {
    private static final int MAX_PROBLEMS = 100;

    private final List<Problem> problems = new ArrayList<>();
    private @Nullable Problem firstError;

    public void error(SourceLocation place, String message) {
        Problem problem = new Problem(place.file(), place.line(), message, false);
        // However many warnings came before, what makes the document invalid is shown.
        if (firstError == null) {
            firstError = problem;
            problems.add(problem);
        } else add(problem);
    }

    public void warn(SourceLocation place, String message) {
        add(new Problem(place.file(), place.line(), message, true));
    }

    private void add(Problem problem) {
        if (problems.size() < MAX_PROBLEMS) problems.add(problem);
    }

    public void clear() {
        problems.clear();
        firstError = null;
    }

    public @Nullable Problem firstError() {
        return firstError;
    }

    public List<Problem> problems() {
        return problems;
    }
}
