package ingot.cli.repo;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ingot plan} shows what the daemon would do if the files on disk were pushed. */
@Command(name = "plan", description = "Show what pushing this work tree would do. It needs no daemon, key or network.")
public final class PlanCommand extends BaseCommand {
    @Parameters(paramLabel = "DIR", arity = "0..1", description = "The fleet's folder (default: the current one).")
    private Path dir = Path.of(".");

    @Option(names = "--json", description = "Print one JSON object instead of text.")
    private boolean json;

    @Option(names = "--markdown", description = "Print Markdown, for a pull request.")
    private boolean markdown;

    @Option(names = "--fail-on-wipe", description = "Exit with 1 if any disk will or may be wiped, held or not.")
    private boolean failOnWipe;

    @Override
    public Integer call() {
        if (json && markdown) throw CommandError.usage("Give --json or --markdown, not both.");
        PlanReport report = PlanReport.of(LocalFleet.read(dir));
        if (json) printJson(report);
        else (markdown ? report.markdown() : report.text()).forEach(out()::println);
        return !report.valid() || (failOnWipe && report.wipes() > 0) ? PROBLEMS_FOUND : FINE;
    }
}
