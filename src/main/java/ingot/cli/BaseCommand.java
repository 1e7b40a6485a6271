package ingot.cli;

import static java.util.Objects.requireNonNull;

import ingot.status.Text;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The base of the commands that print something and return an exit status. */
public abstract class BaseCommand implements Callable<Integer> {
    public static final int FINE = 0;
    public static final int PROBLEMS_FOUND = 1;

    @Spec
    private @Nullable CommandSpec spec;

    public final PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    public final PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }

    /** Returns whether the flag was typed on the command line, rather than taken from the environment. */
    public final boolean typed(String flag) {
        return requireNonNull(spec).commandLine().getParseResult().hasMatchedOption(flag);
    }

    public final void warn(String sentence) {
        err().println("Warning: " + Text.plain(sentence));
    }

    public final void printJson(Object value) {
        out().println(AsciiJson.line(value));
    }
}
