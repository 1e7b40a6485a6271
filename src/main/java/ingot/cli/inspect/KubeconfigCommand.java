package ingot.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.cli.DaemonClient;
import ingot.cli.repo.LocalFleet;
import ingot.cli.serve.EnvironmentDefaults;
import ingot.cluster.ClusterException;
import ingot.cluster.pki.PkiFile;
import ingot.fleet.Cluster;
import ingot.fleet.ControlPlane;
import ingot.secrets.Key;
import ingot.status.file.ClusterFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ingot kubeconfig} prints an administrator's kubeconfig, made by the daemon or from a checkout's PKI. */
@Command(
        name = "kubeconfig",
        description = "Print an administrator's kubeconfig, from the daemon or from a checkout and a key.",
        footer = "%nThe variables INGOT_SERVER, INGOT_TOKEN_FILE and INGOT_KEY can replace the flags.",
        defaultValueProvider = EnvironmentDefaults.class,
        sortOptions = false)
public final class KubeconfigCommand extends BaseCommand {
    @Parameters(index = "0", paramLabel = "CLUSTER", description = "The cluster's name.")
    private String cluster = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "DIR",
            description = "With --key: the fleet's folder (default: the current one).")
    private @Nullable Path dir;

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "The daemon's age key or a recipient's, to open the PKI in DIR without the daemon.")
    private @Nullable Path keyFile;

    @Option(
            names = "--valid-for",
            paramLabel = "TIME",
            description = "How long the kubeconfig is valid (default: 30d). It can't be revoked.")
    private Duration validFor = Duration.ofDays(30);

    @Mixin
    private DaemonOptions daemon = new DaemonOptions();

    @Override
    public Integer call() {
        if (cluster.replace('.', ' ').isBlank()) throw CommandError.usage("CLUSTER is the name of a Cluster.");
        if (validFor.toSeconds() == 0) throw CommandError.usage("--valid-for must be a second or more.");
        // Typed flags win over variables, since the daemon's machine has the variables for both ways set.
        boolean daemonNamed = typed("--server") || typed("--token-file");
        if (daemonNamed && (dir != null || typed("--key")))
            throw CommandError.usage("Give --server and --token-file, or a folder and --key, not both.");
        if (dir != null && keyFile == null)
            throw CommandError.usage("A checkout's PKI is encrypted. Name an age key with --key.");
        out().println((keyFile == null || daemonNamed ? fromDaemon() : fromCheckout(keyFile)).stripTrailing());
        return FINE;
    }

    private String fromCheckout(Path file) {
        LocalFleet checkout = LocalFleet.read(requireNonNullElse(dir, Path.of(".")));
        Cluster declared = checkout.desired().clusters().get(cluster);
        ControlPlane plane = declared == null ? null : declared.controlPlane();
        ClusterFile.Found found = checkout.clusters().get(cluster);
        if (plane != null && !plane.onHosts()) {
            throw CommandError.problem("The cluster '%s' is external. Use the kubeconfig in the secret '%s'."
                    .formatted(cluster, plane.secret()));
        }
        if (plane != null && plane.secret() != null) {
            throw CommandError.problem(
                    "The PKI of the cluster '%s' is in the secret '%s'. Ask the daemon, with --token-file."
                            .formatted(cluster, plane.secret()));
        }
        if (found == null
                && declared == null
                && !checkout.desired().invalidClusters().containsKey(cluster)) {
            throw CommandError.problem("There is no cluster '" + cluster + "' in this folder.");
        }
        if (found == null || found.file().pki() == null) {
            throw CommandError.problem("This checkout has no PKI of '" + cluster
                    + "'. Pull first, or see what the cluster waits for: ingot status");
        }
        String endpoint =
                plane != null ? plane.endpoint() : found.file().record().endpoint();
        if (endpoint == null)
            throw CommandError.problem("The endpoint of '" + cluster + "' is unknown. Declare a valid Cluster.");
        try {
            return PkiFile.open(found.file().pki().armored(), Key.load(file))
                    .adminKubeconfig(cluster, endpoint, Instant.now(), validFor);
        } catch (ClusterException | UncheckedIOException e) {
            throw CommandError.problem(String.valueOf(e.getMessage()));
        }
    }

    private String fromDaemon() {
        DaemonClient client = daemon.client();
        String text = client.text(
                "clusters/" + DaemonClient.segment(cluster) + "/kubeconfig?validFor=" + validFor.toSeconds());
        boolean printable = text.chars().noneMatch(c -> c != '\n' && Character.isISOControl(c));
        if (!printable || !text.contains("current-context"))
            throw client.unexpected("an answer that is not a kubeconfig");
        return text;
    }
}
