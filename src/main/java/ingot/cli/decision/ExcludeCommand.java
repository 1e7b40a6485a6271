package ingot.cli.decision;

import ingot.cli.BaseCommand;
import ingot.cli.repo.HostChoice;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "exclude", description = "Leave a host untouched until it is readmitted, by a commit.")
public final class ExcludeCommand extends BaseCommand {
    @Parameters(paramLabel = "HOST", description = "A name, a MAC or an address.")
    private String host = "";

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the exclusion and the status.")
    private @Nullable String reason;

    @Mixin
    private DecisionCommitter.Flags flags = new DecisionCommitter.Flags();

    @Override
    public Integer call() {
        try (DecisionCommitter committer = flags.open(out())) {
            FailureAnswers.exclude(committer, List.of(HostChoice.among(committer.fleet, host)), reason);
        }
        return FINE;
    }
}
