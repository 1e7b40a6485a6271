package ingot.cluster.pki;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.cluster.ClusterException;
import ingot.secrets.Age;
import ingot.secrets.Key;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads and writes a PKI as it is stored: a versioned YAML document inside an armored age file. A failure is a
 * {@link ClusterException}.
 */
public final class PkiFile {
    private static final String KIND = "ClusterPki";
    private static final int FORMAT = 1;

    private PkiFile() {}

    /** Returns the PKI encrypted for this key and these recipients. */
    public static String encrypt(String cluster, Pki pki, Key key, List<String> recipients) {
        ObjectNode document = SecretYaml.object().put("apiVersion", "ingot/v1").put("kind", KIND);
        document.putObject("metadata").put("name", cluster).put("formatVersion", FORMAT);
        ObjectNode files = document.putObject("files");
        pki.files().forEach(files::put);
        return encrypt(SecretYaml.write(document), key, recipients);
    }

    public static String encryptAgain(String armored, Key key, List<String> recipients) {
        return encrypt(decrypt(armored, key), key, recipients);
    }

    public static Pki open(String armored, Key key) {
        JsonNode document = SecretYaml.read(decrypt(armored, key), "The cluster's PKI");
        if (!document.path("kind").asText().equals(KIND))
            throw new ClusterException("The cluster's PKI file contains something other than a ClusterPki.");
        int format = document.at("/metadata/formatVersion").asInt();
        if (format != FORMAT)
            throw new ClusterException(
                    "The cluster's PKI has format %d, and this ingot reads format %d.".formatted(format, FORMAT));
        Map<String, String> files = new TreeMap<>();
        document.path("files")
                .properties()
                .forEach(file -> files.put(file.getKey(), file.getValue().asText()));
        return new Pki(files, file -> "the file " + file + " in the cluster's PKI");
    }

    private static String encrypt(String text, Key key, List<String> recipients) {
        try {
            return Age.encrypt(
                    text.getBytes(UTF_8),
                    Stream.concat(Stream.of(key.recipient()), recipients.stream())
                            .toList());
        } catch (Age.Failure e) {
            throw new ClusterException("The cluster's PKI can't be encrypted: " + e.getMessage() + ".");
        }
    }

    private static String decrypt(String armored, Key key) {
        try {
            return new String(Age.decrypt(armored, key), UTF_8);
        } catch (Age.Failure e) {
            throw new ClusterException("The cluster's PKI can't be opened: " + e.getMessage() + ".");
        }
    }
}
