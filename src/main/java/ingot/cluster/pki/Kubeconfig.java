package ingot.cluster.pki;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.cluster.ClusterException;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The current context of a kubeconfig. The kubeconfig must be self-contained, since ingot runs no program and opens no
 * file that a kubeconfig names.
 *
 * @param endpoint the API server's HOST:PORT
 */
public record Kubeconfig(
        String text,
        String endpoint,
        List<X509Certificate> authorities,
        @Nullable CertifiedKey client,
        @Nullable String token) {
    private static final List<String> FILE_NAMES = List.of("kubeconfig", "value", "config", "admin.conf");
    private static final String EMBED = "ingot opens no file that a kubeconfig names, so embed it with"
            + " kubectl config view --raw --minify --flatten";
    private static final String LOGIN = "ingot runs no login helper, and takes only a client certificate or a token";

    /**
     * Reads the kubeconfig from a Secret's only file, or else from the file with one of the usual names. A failure is a
     * {@link ClusterException}.
     */
    public static Kubeconfig read(String secret, Map<String, String> files) {
        String name = files.size() == 1
                ? files.keySet().iterator().next()
                : FILE_NAMES.stream().filter(files::containsKey).findFirst().orElse("");
        String text = files.get(name);
        if (text == null) throw new ClusterException("The secret '%s' has no file named kubeconfig.".formatted(secret));
        return parse("the kubeconfig in the secret '" + secret + "'", text);
    }

    /** Parses a kubeconfig. {@code what} names the text in the message of a {@link ClusterException}. */
    public static Kubeconfig parse(String what, String text) {
        return new Reader(what).read(text);
    }

    /** Returns the certificate authorities as one PEM file. */
    public String caFile() {
        return bundle(authorities);
    }

    public static String write(String name, String endpoint, List<X509Certificate> authorities, CertifiedKey client) {
        String user = name + "-admin";
        ObjectNode config = SecretYaml.object()
                .put("apiVersion", "v1")
                .put("kind", "Config")
                .put("current-context", name);
        entry(config, "cluster", name)
                .put("server", "https://" + endpoint)
                .put("certificate-authority-data", encode(bundle(authorities)));
        entry(config, "user", user)
                .put("client-certificate-data", encode(bundle(client.chain())))
                .put("client-key-data", encode(Pem.of(client.key())));
        entry(config, "context", name).put("cluster", name).put("user", user);
        return SecretYaml.write(config);
    }

    private static ObjectNode entry(ObjectNode config, String kind, String name) {
        return config.putArray(kind + "s").addObject().put("name", name).putObject(kind);
    }

    private static String bundle(List<X509Certificate> certificates) {
        return certificates.stream().map(Pem::of).collect(joining());
    }

    private static String encode(String pem) {
        return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "Kubeconfig[" + endpoint + "]";
    }

    private record Reader(String what) {
        Kubeconfig read(String text) {
            JsonNode config = SecretYaml.read(text, CertifiedKey.capital(what));
            JsonNode contexts = config.path("contexts");
            if (contexts.isEmpty()) throw flaw("has no contexts");
            String current = config.path("current-context").asText("");
            if (current.isEmpty() && contexts.size() > 1) throw flaw("has several contexts and no current-context");
            if (current.isEmpty()) current = contexts.path(0).path("name").asText();
            JsonNode context = named(config, "context", current);
            JsonNode cluster = named(config, "cluster", context.path("cluster").asText());
            JsonNode user = named(config, "user", context.path("user").asText());

            refuse(user, LOGIN, "exec", "auth-provider", "username");
            refuse(user, EMBED, "client-certificate", "client-key");
            refuse(user, "ingot opens no file that a kubeconfig names, so give the token itself", "tokenFile");
            refuse(user, "ingot impersonates nobody", "as", "as-groups");
            refuse(cluster, EMBED, "certificate-authority");
            refuse(cluster, "ingot and the hosts reach the API directly", "proxy-url");
            refuse(cluster, "the server's certificate must bear its name", "tls-server-name");
            if (cluster.path("insecure-skip-tls-verify").asBoolean())
                throw flaw("has insecure-skip-tls-verify: hosts need certificate-authority-data to join");

            String ca = "certificate-authority-data";
            List<X509Certificate> authorities = Pem.certificates(data(cluster, ca), CertifiedKey.capital(field(ca)));
            String crt = "client-certificate-data";
            String key = "client-key-data";
            CertifiedKey client = has(user, crt) || has(user, key)
                    ? CertifiedKey.read(data(user, crt), field(crt), data(user, key), field(key))
                    : null;
            String token = has(user, "token") ? user.path("token").asText().strip() : null;
            if (client == null && token == null) throw flaw("has neither a client certificate nor a token");
            if (token != null && !token.matches("\\p{Graph}+"))
                throw flaw("has a token with a space or a line break in it");
            return new Kubeconfig(text, endpoint(cluster.path("server").asText().strip()), authorities, client, token);
        }

        private String endpoint(String server) {
            try {
                URI uri = new URI(server);
                if ("https".equals(uri.getScheme())
                        && uri.getHost() != null
                        && uri.getUserInfo() == null
                        && uri.getPort() <= 65535
                        && uri.getPath().matches("/?"))
                    return uri.getHost() + ":" + (uri.getPort() < 0 ? 443 : uri.getPort());
            } catch (URISyntaxException e) {
                // The message below covers this case too.
            }
            throw flaw("has a server that is not of the form https://HOST:PORT");
        }

        private JsonNode named(JsonNode config, String kind, String name) {
            for (JsonNode entry : config.path(kind + "s")) {
                if (entry.path("name").asText().equals(name)) return entry.path(kind);
            }
            throw flaw("lacks the %s that it refers to".formatted(kind));
        }

        private String data(JsonNode parent, String field) {
            if (!has(parent, field)) throw flaw("has no " + field);
            String value = parent.path(field).asText();
            if (value.equals("DATA+OMITTED") || value.equals("REDACTED"))
                throw flaw("has its %s left out: print it with kubectl config view --raw".formatted(field));
            try {
                return new String(Base64.getDecoder().decode(value.replaceAll("\\s", "")), UTF_8);
            } catch (IllegalArgumentException e) {
                throw flaw("has a %s that is not base64".formatted(field));
            }
        }

        private void refuse(JsonNode parent, String why, String... fields) {
            for (String field : fields) {
                if (has(parent, field)) throw flaw("has %s: %s".formatted(field, why));
            }
        }

        private static boolean has(JsonNode parent, String field) {
            JsonNode value = parent.path(field);
            return !value.isEmpty() || !value.asText("").isEmpty();
        }

        private String field(String name) {
            return "the " + name + " of " + what;
        }

        private ClusterException flaw(String words) {
            return new ClusterException(CertifiedKey.capital(what) + " " + words + ".");
        }
    }
}
