package ingot.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Looks at a cluster as its administrator would, with the real {@code kubectl}, which shares no code with the daemon.
 */
public final class Kubectl {
    private final Path dir;

    public Kubectl(Path dir, String kubeconfig) throws IOException {
        this.dir = Files.createDirectories(dir);
        Files.writeString(dir.resolve("kubeconfig"), kubeconfig);
    }

    public String run(String... arguments) {
        return runWithInput("", arguments);
    }

    /** Runs {@code kubectl get}, and returns what the JSONPath finds, split into words. */
    public List<String> get(String path, String... what) {
        String found = run(Stream.concat(Stream.of("get", "-o", "jsonpath=" + path), Stream.of(what))
                .toArray(String[]::new));
        return Stream.of(found.split("\\s+", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    public List<String> readyNodes() {
        return get("{range .items[*]}{.metadata.name}={.status.conditions[?(@.type==\"Ready\")].status} {end}", "nodes")
                .stream()
                .filter(node -> node.endsWith("=True"))
                .map(node -> node.replace("=True", ""))
                .toList();
    }

    /** Returns the ids of the bootstrap tokens that ingot made. */
    public List<String> tokenIds() {
        return get(
                        "{.items[*].metadata.name}",
                        "secrets",
                        "-n",
                        "kube-system",
                        "-l",
                        "app.kubernetes.io/managed-by=ingot",
                        "--field-selector=type=bootstrap.kubernetes.io/token")
                .stream()
                .map(name -> name.replace("bootstrap-token-", ""))
                .toList();
    }

    /**
     * Files a certificate signing request for the Node's name, as {@code user}. The request is for a serving
     * certificate if it has alternative names, and otherwise for a client certificate.
     */
    public void request(String name, String user, String group, String node, String... alternatives) {
        boolean serving = alternatives.length > 0;
        Stream<String> openssl = Stream.of(
                "openssl",
                "req",
                "-new",
                "-nodes",
                "-newkey",
                "ec",
                "-pkeyopt",
                "ec_paramgen_curve:P-256",
                "-keyout",
                dir.resolve("request.key").toString(),
                "-subj",
                "/O=system:nodes/CN=system:node:" + node);
        Stream<String> names =
                serving ? Stream.of("-addext", "subjectAltName=" + String.join(",", alternatives)) : Stream.of();
        String pem = execute(dir, "", Stream.concat(openssl, names).toList());
        runWithInput(
                """
                apiVersion: certificates.k8s.io/v1
                kind: CertificateSigningRequest
                metadata: {name: %s}
                spec: {request: %s, signerName: kubernetes.io/%s, usages: [digital signature, %s auth]}
                """.formatted(
                                name,
                                Base64.getEncoder().encodeToString(pem.getBytes(UTF_8)),
                                serving ? "kubelet-serving" : "kube-apiserver-client-kubelet",
                                serving ? "server" : "client"),
                "create",
                "--validate=false",
                "-f",
                "-",
                "--as=" + user,
                "--as-group=" + group);
    }

    private String runWithInput(String input, String... arguments) {
        Stream<String> kubectl = Stream.of(
                "kubectl", "--kubeconfig=" + dir.resolve("kubeconfig"), "--cache-dir=" + dir.resolve("cache"));
        return execute(dir, input, Stream.concat(kubectl, Stream.of(arguments)).toList());
    }

    /**
     * Runs a program that must succeed, and returns its output. The program's input and output stay as files in {@code
     * dir}.
     */
    static String execute(Path dir, String input, List<String> command) {
        Path out = dir.resolve("stdout");
        Path err = dir.resolve("stderr");
        try {
            Process process = new ProcessBuilder(command)
                    .redirectInput(
                            Files.writeString(dir.resolve("stdin"), input).toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            boolean ended = process.waitFor(2, TimeUnit.MINUTES);
            process.destroyForcibly();
            assertTrue(ended, () -> command + " did not end.");
            assertEquals(0, process.exitValue(), command + ": " + Files.readString(err));
            return Files.readString(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
