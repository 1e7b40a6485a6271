package ingot.cluster.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.cluster.ClusterException;
import ingot.cluster.pki.Kubeconfig;
import ingot.cluster.pki.Pem;
import ingot.cluster.wire.Https;
import ingot.cluster.wire.Tls;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the credentials for the cluster that keeps the Lease. They come from the kubeconfig that the operator named or
 * from the pod's service account, and from nowhere else.
 */
public final class LeaseAccess {
    public static final Path POD_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");
    private static final int MAX_FILE_BYTES = 1 << 20;

    record Credentials(String endpoint, Tls tls, @Nullable String token) {
        @Override
        public String toString() {
            return "Credentials[" + endpoint + "]";
        }
    }

    final String namespace;
    private final Supplier<Credentials> source;

    private LeaseAccess(String namespace, Supplier<Credentials> source) {
        this.namespace = namespace;
        this.source = source;
    }

    /** Reads and checks the credentials without using the network. A failure is a {@link ClusterException}. */
    public static LeaseAccess of(
            @Nullable Path kubeconfig, @Nullable String namespace, Map<String, String> environment, Path account) {
        Supplier<Credentials> source = kubeconfig == null ? () -> ofPod(environment, account) : () -> in(kubeconfig);
        // Reading the credentials now reports a mistake at start-up, and not at the first request.
        var unused = source.get();
        Path own = account.resolve("namespace");
        if (namespace == null && !Files.exists(own))
            throw new ClusterException("Outside a pod, --lease needs --lease-namespace.");
        return new LeaseAccess(namespace == null ? read(own).strip() : namespace, source);
    }

    /** Reads the credentials again, since the kubelet replaces a pod's token every hour. */
    Credentials credentials() {
        return source.get();
    }

    private static Credentials in(Path file) {
        Kubeconfig config = Kubeconfig.parse("the kubeconfig " + file, read(file));
        return new Credentials(config.endpoint(), new Tls(config.authorities(), config.client()), config.token());
    }

    private static Credentials ofPod(Map<String, String> environment, Path account) {
        String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
        String port = environment.getOrDefault("KUBERNETES_SERVICE_PORT", "");
        if (host.isEmpty() || !port.matches("\\d{1,5}"))
            throw new ClusterException("Outside a pod, --lease needs --lease-kubeconfig.");
        Path token = account.resolve("token");
        if (!Files.exists(token))
            throw new ClusterException("--lease needs the pod's service account, and there is no " + token
                    + ". Set automountServiceAccountToken: true.");
        Path authority = account.resolve("ca.crt");
        return new Credentials(
                Https.authority(host, Integer.parseInt(port)),
                new Tls(Pem.certificates(read(authority), "The file " + authority), null),
                read(token).strip());
    }

    private static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MAX_FILE_BYTES + 1);
            if (content.length > MAX_FILE_BYTES) throw new ClusterException(file + " is larger than 1 MiB.");
            return new String(content, UTF_8);
        } catch (IOException e) {
            throw new ClusterException("Can't read %s: %s.".formatted(file, e));
        }
    }
}
