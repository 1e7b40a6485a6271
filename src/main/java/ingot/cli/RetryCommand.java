package ingot.cli;

import ingot.fleet.Answer;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "retry", description = "Give failed hosts fresh tries, by a commit.")
final class RetryCommand extends Printing {
    @Parameters(paramLabel = "HOST", arity = "0..*", description = "Names, MACs or addresses.")
    private List<String> hosts = new ArrayList<>();

    @Option(names = "--all", description = "Every failed host that is not excluded.")
    private boolean all;

    @Mixin
    private Clerk.Flags flags = new Clerk.Flags();

    @Override
    public Integer call() {
        if (all != hosts.isEmpty()) throw Refusal.usage("Either name the hosts to retry, or give --all.");
        try (Clerk clerk = flags.open(out())) {
            List<String> names = all
                    ? Verdicts.failed(clerk.fleet)
                    : hosts.stream()
                            .map(host -> HostChoice.among(clerk.fleet, host))
                            .distinct()
                            .toList();
            if (names.isEmpty()) throw Refusal.problem("No host waits for a retry.");
            names.forEach(name -> Verdicts.requireFailed(clerk.fleet, name));
            Verdicts.answer(clerk, names, Answer.Choice.RETRY);
        }
        return FINE;
    }
}
