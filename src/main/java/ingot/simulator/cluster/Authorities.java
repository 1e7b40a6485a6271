package ingot.simulator.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes the placeholders that a simulated cluster has for a PKI and a kubeconfig. They contain no key, only a label
 * that tells one cluster's placeholders from another's.
 */
final class Authorities {
    static final String CA = "ca.crt";

    private static final List<String> FILES = List.of(
            CA, "ca.key", "etcd/ca.crt", "etcd/ca.key", "front-proxy-ca.crt", "front-proxy-ca.key", "sa.key", "sa.pub");
    private static final Pattern ENCRYPTED_PKI = Pattern.compile("A placeholder for the PKI (\\S+), ");
    private static final Pattern KUBECONFIG =
            Pattern.compile("server: \"https://(\\S+)\", certificate-authority-data: (\\S+)}}");

    record Target(String endpoint, String ca) {}

    private Authorities() {}

    static Map<String, String> files(String label) {
        Map<String, String> files = new TreeMap<>();
        FILES.forEach(path -> files.put(path, "A placeholder for " + path + " of " + label + ".\n"));
        return files;
    }

    /** Returns the placeholder for an encrypted PKI. */
    static String encrypt(String label, List<String> recipients) {
        return "A placeholder for the PKI " + label + ", which the daemon and " + recipients + " can open.\n";
    }

    /** Returns the label in the placeholder for an encrypted PKI, or null if the text is no such placeholder. */
    static @Nullable String label(String encrypted) {
        Matcher matcher = ENCRYPTED_PKI.matcher(encrypted);
        return matcher.find() ? matcher.group(1) : null;
    }

    static String kubeconfig(String name, Target target) {
        return """
                # The cluster is simulated, and no client can reach it.
                apiVersion: v1
                kind: Config
                clusters:
                  - {name: %1$s, cluster: {server: "https://%2$s", certificate-authority-data: %3$s}}
                contexts:
                  - {name: %1$s, context: {cluster: %1$s}}
                current-context: %1$s
                """.formatted(
                        name,
                        target.endpoint(),
                        Base64.getEncoder().encodeToString(target.ca().getBytes(UTF_8)));
    }

    static @Nullable Target target(String kubeconfig) {
        Matcher matcher = KUBECONFIG.matcher(kubeconfig);
        return matcher.find()
                ? new Target(matcher.group(1), new String(Base64.getDecoder().decode(matcher.group(2)), UTF_8))
                : null;
    }
}
