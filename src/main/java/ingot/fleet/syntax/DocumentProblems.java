package ingot.fleet.syntax;

import ingot.fleet.Problem;
import ingot.fleet.SourceLocation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the errors and warnings of one document, up to a limit. */
public final class DocumentProblems {
    private static final int MAX_PROBLEMS = 100;

    private final List<Problem> problems = new ArrayList<>();
    private @Nullable Problem firstError;

    public void error(SourceLocation place, String message) {
        Problem problem = new Problem(place.file(), place.line(), message, false);
        // The first error is listed even beyond the limit, because it is why the document is invalid.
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
