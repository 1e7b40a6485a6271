package ingot.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "exclude", description = "Leave a host untouched until it is readmitted, by a commit.")
final class ExcludeCommand extends Printing {
    @Parameters(paramLabel = "HOST", description = "A name, a MAC or an address.")
    private String host = "";

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the exclusion and the status.")
    private @Nullable String reason;

    @Mixin
    private Clerk.Flags flags = new Clerk.Flags();

    @Override
    public Integer call() {
        try (Clerk clerk = flags.open(out())) {
            Verdicts.exclude(clerk, List.of(HostChoice.among(clerk.fleet, host)), reason);
        }
        return FINE;
    }
}
