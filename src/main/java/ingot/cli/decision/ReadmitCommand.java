package ingot.cli.decision;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.cli.repo.HostChoice;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ingot readmit} commits the deletion of a host's exclusion. */
@Command(name = "readmit", description = "Commit the deletion of a host's exclusion. The host gets fresh tries.")
public final class ReadmitCommand extends BaseCommand {
    @Parameters(paramLabel = "HOST", description = "The host's name, MAC or address.")
    private String host = "";

    @Mixin
    private DecisionCommitter.Flags flags = new DecisionCommitter.Flags();

    @Override
    public Integer call() {
        try (DecisionCommitter committer = flags.open(out())) {
            String name = HostChoice.among(committer.fleet, host);
            if (committer.fleet.exclusionOf(name) == null) {
                throw CommandError.problem(
                        committer.fleet.recordOf(name).excluded() == null
                                ? name + " is not excluded."
                                : name + " has been readmitted already, and the daemon has yet to answer.");
            }
            new Readmission(committer, name).commit();
        }
        return FINE;
    }
}
