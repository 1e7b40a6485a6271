package ingot.cli.decision;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.cli.repo.HostChoice;
import ingot.cli.repo.LocalFleet;
import ingot.fleet.Answer;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ingot retry} commits Answers that give failed hosts fresh tries. */
@Command(name = "retry", description = "Commit an answer that gives failed hosts fresh tries.")
public final class RetryCommand extends BaseCommand {
    @Mixin
    private HostChoice choice = new HostChoice();

    @Mixin
    private DecisionCommitter.Flags flags = new DecisionCommitter.Flags();

    @Override
    public Integer call() {
        choice.require();
        try (DecisionCommitter committer = flags.open(out())) {
            LocalFleet fleet = committer.fleet;
            List<String> hosts = choice.declared(
                            fleet,
                            host -> fleet.desired().hosts().containsKey(host) && FailureAnswers.hasFailed(fleet, host))
                    .hosts();
            if (hosts.isEmpty()) throw CommandError.problem("No host waits for a retry.");
            hosts.forEach(host -> FailureAnswers.requireFailed(fleet, host));
            FailureAnswers.answer(committer, hosts, Answer.Choice.RETRY);
            HostLists.print(out(), "Given fresh tries", hosts);
        }
        return FINE;
    }
}
