package ingot.cli.decision;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.cli.repo.HostChoice;
import ingot.fleet.Answer;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ingot retry} commits an Answer that gives failed hosts fresh tries. */
@Command(name = "retry", description = "Commit an answer that gives failed hosts fresh tries.")
public final class RetryCommand extends BaseCommand {
    @Parameters(paramLabel = "HOST", arity = "0..*", description = "The hosts' names, MACs or addresses.")
    private List<String> hosts = new ArrayList<>();

    @Option(names = "--all", description = "Retry every failed host that is not excluded.")
    private boolean all;

    @Mixin
    private DecisionCommitter.Flags flags = new DecisionCommitter.Flags();

    @Override
    public Integer call() {
        if (all != hosts.isEmpty()) throw CommandError.usage("Either name the hosts to retry, or give --all.");
        try (DecisionCommitter committer = flags.open(out())) {
            List<String> names = all
                    ? FailureAnswers.failed(committer.fleet)
                    : hosts.stream()
                            .map(host -> HostChoice.among(committer.fleet, host))
                            .distinct()
                            .toList();
            if (names.isEmpty()) throw CommandError.problem("No host waits for a retry.");
            names.forEach(name -> FailureAnswers.requireFailed(committer.fleet, name));
            FailureAnswers.answer(committer, names, Answer.Choice.RETRY);
        }
        return FINE;
    }
}
