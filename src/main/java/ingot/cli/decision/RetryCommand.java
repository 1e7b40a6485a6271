package ingot.cli.decision;

import ingot.cli.CommandError;
import ingot.cli.repo.LocalFleet;
import ingot.fleet.Answer;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code ingot retry} commits Answers that give fresh tries to hosts whose install or flash has failed. */
@Command(name = "retry", description = "Commit an answer that gives failed installs and flashes fresh tries.")
public final class RetryCommand extends DecisionCommand {
    @Override
    void decide(DecisionCommitter committer) {
        LocalFleet fleet = committer.fleet;
        List<String> hosts = choice.declared(
                        fleet,
                        host -> fleet.desired().hosts().containsKey(host) && FailureAnswers.hasFailed(fleet, host))
                .hosts();
        if (hosts.isEmpty())
            throw CommandError.problem(
                    "No host waits for a retry of its install. To retry a flash or a reboot, name the host.");
        hosts.forEach(host -> FailureAnswers.requireFailed(fleet, host));
        FailureAnswers.answer(committer, hosts, Answer.Choice.RETRY);
        HostLists.print(out(), "Given fresh tries", hosts);
    }
}
