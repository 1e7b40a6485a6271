package ingot.cli.decision;

import ingot.cli.BaseCommand;
import ingot.cli.repo.HostChoice;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ingot exclude} commits an exclusion, which makes the daemon leave a host untouched. */
@Command(
        name = "exclude",
        description = "Commit an exclusion, so that ingot leaves a host untouched until it is readmitted.")
public final class ExcludeCommand extends BaseCommand {
    @Parameters(paramLabel = "HOST", description = "The host's name, MAC or address.")
    private String host = "";

    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            description = "The reason to show in the exclusion and the status.")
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
