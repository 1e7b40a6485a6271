package ingot.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "readmit", description = "Delete a host's exclusion, by a commit. The host gets fresh tries.")
final class ReadmitCommand extends Printing {
    @Parameters(paramLabel = "HOST", description = "A name, a MAC or an address.")
    private String host = "";

    @Mixin
    private Clerk.Flags flags = new Clerk.Flags();

    @Override
    public Integer call() {
        try (Clerk clerk = flags.open(out())) {
            String name = HostChoice.among(clerk.fleet, host);
            if (clerk.fleet.exclusionOf(name) == null) {
                throw Refusal.problem(
                        clerk.fleet.recordOf(name).excluded() == null
                                ? name + " is not excluded."
                                : name + " has been readmitted already, and the daemon has yet to answer.");
            }
            new Readmission(clerk, name).file();
        }
        return FINE;
    }
}
