package ingot.cli.repo;

import static ingot.status.Text.count;
import static java.util.Objects.requireNonNull;

import ingot.cli.BaseCommand;
import ingot.fleet.DesiredState;
import ingot.fleet.Problem;
import ingot.fleet.read.FleetReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ingot validate} checks a work tree as the daemon would check a commit. */
@Command(name = "validate", description = "Check a fleet repository, and print each problem as FILE:LINE: message.")
public final class ValidateCommand extends BaseCommand {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /** What {@code --json} prints. */
    record Report(
            boolean valid, int hosts, int profiles, int clusters, Set<String> frozenHosts, List<Problem> problems) {}

    @Parameters(paramLabel = "DIR", arity = "0..1", description = "The fleet's folder (default: the current one).")
    private Path dir = Path.of(".");

    @Option(names = "--json", description = "Print one JSON object instead of text.")
    private boolean json;

    @Override
    public Integer call() {
        if (!Files.isDirectory(dir)) return wrongUsage(dir + " is not a directory; name the fleet's folder");
        Report report;
        try {
            report = report(FleetReader.read(Checkout.read(dir), Checkout.around(dir)));
        } catch (UncheckedIOException e) {
            return wrongUsage("can't list " + requireNonNull(e.getCause()).getMessage() + "; check its permissions");
        }
        if (json) {
            printJson(report);
        } else {
            report.problems().forEach(problem -> out().println(printable(problem.toString())));
            out().println(summary(report));
        }
        return report.valid() ? FINE : PROBLEMS_FOUND;
    }

    private static Report report(DesiredState state) {
        List<Problem> problems = LocalFleet.problemsOf(state);
        return new Report(
                problems.stream().allMatch(Problem::warning),
                state.hosts().size() + state.invalidHosts().size(),
                state.profiles().size(),
                Stream.concat(state.clusters().keySet().stream(), state.invalidClusters().keySet().stream())
                        .collect(Collectors.toSet())
                        .size(),
                state.invalidHosts().keySet(),
                problems);
    }

    private static String summary(Report report) {
        int warnings = (int) report.problems().stream().filter(Problem::warning).count();
        String verdict = report.valid()
                ? "Valid: " + count(report.hosts(), "host") + ", " + count(report.profiles(), "profile")
                        + (report.clusters() == 0 ? "" : ", " + count(report.clusters(), "cluster"))
                : "Not valid: " + count(report.problems().size() - warnings, "problem") + ", "
                        + report.frozenHosts().size() + " of " + count(report.hosts(), "host") + " frozen";
        return verdict + (warnings == 0 ? "" : ", " + count(warnings, "warning")) + ".";
    }

    private int wrongUsage(String message) {
        err().println(printable(message));
        return ExitCode.USAGE;
    }

    /** Replaces control characters, since a file's name may contain a terminal's escape sequences. */
    private static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }
}
