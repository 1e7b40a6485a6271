package ingot.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.secrets.Credentials;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects the Kubernetes Secrets of all the input files, and gives each host its BMC login from them. */
final class KubeSecrets {
    private record Secret(String namespace, @Nullable Credentials login) {}

    private final Map<String, List<Secret>> byName = new HashMap<>();

    void add(YamlWalker secret) {
        String username = value(secret, "username");
        String password = value(secret, "password");
        boolean usable =
                !username.isEmpty() && !password.isEmpty() && !secret.at("sops").present();
        byName.computeIfAbsent(secret.text("metadata", "name"), unused -> new ArrayList<>())
                .add(new Secret(
                        secret.text("metadata", "namespace"), usable ? new Credentials(username, password) : null));
    }

    /**
     * Returns the value of a key, or an empty string if it is unusable. The value is trimmed as Metal3 trims it,
     * because {@code echo | base64} leaves a line end in it.
     */
    private static String value(YamlWalker secret, String key) {
        String plain = secret.text("stringData", key);
        if (!plain.isEmpty()) return ImportedHost.isPlaceholder(plain) ? "" : plain;
        try {
            byte[] bytes = Base64.getDecoder().decode(secret.text("data", key).replaceAll("\\s", ""));
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().strip();
        } catch (IllegalArgumentException | CharacterCodingException e) {
            return "";
        }
    }

    void giveLogin(ImportedHost host, String namespace, String name) {
        List<Secret> named = byName.getOrDefault(name, List.of());
        List<Secret> found = named.stream()
                .filter(secret -> secret.namespace().equals(namespace))
                .toList();
        if (found.isEmpty()) {
            found = named.stream()
                    .filter(secret -> secret.namespace().isEmpty() || namespace.isEmpty())
                    .toList();
        }
        // ingot's secrets have no namespaces. A name that another namespace uses too gets a prefix, so that no BMC is
        // tried with another's password.
        boolean ambiguous = !namespace.isEmpty()
                && named.stream()
                        .anyMatch(secret -> !secret.namespace().isEmpty()
                                && !secret.namespace().equals(namespace));
        host.set("bmc.credentials", ambiguous ? namespace + "-" + name : name);
        List<Credentials> logins = found.stream()
                .map(Secret::login)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (logins.size() == 1) {
            host.login = logins.get(0);
        } else if (logins.size() > 1) {
            host.dropped("the BMC's login, since several Secrets of its name differ");
        } else if (!found.isEmpty()) {
            host.dropped(
                    "the BMC's login, since its Secret's username or password is missing, encrypted, a placeholder or not base64");
        }
    }
}
