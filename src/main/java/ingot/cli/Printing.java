package ingot.cli;

import static java.util.Objects.requireNonNull;

import ingot.status.Text;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that prints, and gives an exit status. */
abstract class Printing implements Callable<Integer> {
    static final int FINE = 0;
    static final int PROBLEMS_FOUND = 1;

    @Spec
    private @Nullable CommandSpec spec;

    final PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    final PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }

    /** Whether the flag is on the command line, and not just in the environment. */
    final boolean typed(String flag) {
        return requireNonNull(spec).commandLine().getParseResult().hasMatchedOption(flag);
    }

    final void warn(String sentence) {
        err().println("Warning: " + Text.plain(sentence));
    }

    final void printJson(Object value) {
        out().println(AsciiJson.line(value));
    }
}
