package ingot.cli;

import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "kubeconfig",
        description = "Print an administrator's kubeconfig, from the daemon or from a checkout and a key.",
        footer = "%nINGOT_SERVER, INGOT_TOKEN_FILE and INGOT_KEY stand for the flags.",
        defaultValueProvider = Environment.class,
        sortOptions = false)
final class KubeconfigCommand extends Printing {
    @Parameters(index = "0", paramLabel = "CLUSTER", description = "The cluster's name.")
    private String cluster = "";

    @Option(
            names = "--valid-for",
            paramLabel = "TIME",
            description = "How long it works (default: 30d). It can't be revoked.")
    private Duration validFor = Duration.ofDays(30);

    @Mixin
    private DaemonApi daemon = new DaemonApi();

    @Override
    public Integer call() {
        if (cluster.replace('.', ' ').isBlank()) throw Refusal.usage("CLUSTER is the name of a Cluster.");
        if (validFor.toSeconds() == 0) throw Refusal.usage("--valid-for must be a second or more.");
        out().println(fromDaemon().stripTrailing());
        return FINE;
    }

    private String fromDaemon() {
        String text =
                daemon.text("clusters/" + DaemonApi.segment(cluster) + "/kubeconfig?validFor=" + validFor.toSeconds());
        boolean printable = text.chars().noneMatch(c -> c != '\n' && Character.isISOControl(c));
        if (!printable || !text.contains("current-context")) throw daemon.stranger("an answer that is no kubeconfig");
        return text;
    }
}
