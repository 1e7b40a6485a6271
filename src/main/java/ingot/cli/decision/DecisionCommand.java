package ingot.cli.decision;

import ingot.cli.BaseCommand;
import ingot.cli.repo.HostChoice;
import picocli.CommandLine.Mixin;

/** The base of the commands that commit a decision about the hosts that a person chooses. */
abstract class DecisionCommand extends BaseCommand {
    @Mixin
    HostChoice choice = new HostChoice();

    @Mixin
    private DecisionCommitter.Flags flags = new DecisionCommitter.Flags();

    @Override
    public final Integer call() {
        choice.require();
        try (DecisionCommitter committer = flags.open(out())) {
            decide(committer);
        }
        return FINE;
    }

    /** Commits the decision, or throws a {@code CommandError} that says why not. */
    abstract void decide(DecisionCommitter committer);
}
