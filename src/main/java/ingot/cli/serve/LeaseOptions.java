package ingot.cli.serve;

import ingot.cli.CommandError;
import ingot.daemon.DaemonSettings;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code serve} that make it one of several replicas. */
final class LeaseOptions {
    private static final String LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";

    @Option(
            names = "--lease",
            paramLabel = "NAME",
            description = "Act only as the holder of this Kubernetes Lease, and otherwise stand by.")
    private @Nullable String name;

    @Option(
            names = "--lease-namespace",
            paramLabel = "NAME",
            description = "The Lease's namespace (default: the pod's).")
    private @Nullable String namespace;

    @Option(
            names = "--lease-kubeconfig",
            paramLabel = "FILE",
            description = "The kubeconfig of the Lease's cluster (default: the pod's service account).")
    private @Nullable Path kubeconfig;

    @Option(
            names = "--lease-duration",
            paramLabel = "TIME",
            description = "How long the standby waits for a silent leader (default: 15s).")
    private Duration duration = Duration.ofSeconds(15);

    /** Returns the checked settings of the Lease, or null without {@code --lease}. */
    DaemonSettings.@Nullable Lease settings() {
        if (name == null) {
            // These flags suggest several replicas, and without a Lease they would take the fleet from each other.
            if (namespace != null || kubeconfig != null)
                throw CommandError.usage("--lease-namespace and --lease-kubeconfig need --lease.");
            return null;
        }
        if (name.length() > 253 || !name.matches(LABEL + "(\\." + LABEL + ")*"))
            throw CommandError.usage("--lease is a name of lower-case letters, digits, hyphens and dots.");
        if (namespace != null && (namespace.length() > 63 || !namespace.matches(LABEL)))
            throw CommandError.usage("--lease-namespace is a name of lower-case letters, digits and hyphens.");
        if (duration.toNanosPart() != 0 || duration.toSeconds() < 3 || duration.toSeconds() > 3600)
            throw CommandError.usage("--lease-duration is a whole number of seconds, from 3s to 1h.");
        return new DaemonSettings.Lease(name, namespace, kubeconfig, duration);
    }
}
