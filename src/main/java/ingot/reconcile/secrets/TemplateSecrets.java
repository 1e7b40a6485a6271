package ingot.reconcile.secrets;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Host;
import ingot.fleet.SecretValues;
import ingot.fleet.TemplateValues;
import ingot.secrets.Secrets;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks up the secrets that a host's template names. Decisions learn only whether they are there. */
public final class TemplateSecrets {
    private TemplateSecrets() {}

    /** Returns why one of the secrets can't be used, or null if all can. */
    public static @Nullable String missing(Host host, SecretCache cache) {
        for (String tag : host.templateValues().secrets()) {
            String flaw = flaw(TemplateValues.secretName(tag), TemplateValues.secretKey(tag), cache);
            if (flaw != null)
                return "The template of the profile '%s' needs %s. %s".formatted(host.profile(), tag, flaw);
        }
        return null;
    }

    private static @Nullable String flaw(String name, String key, SecretCache cache) {
        Secrets.Contents secret = cache.contents(name);
        if (secret.missing() != null) return secret.missing();
        String value = secret.files().get(key);
        if (value == null) return "The secret '%s' has no key '%s'.".formatted(name, key);
        // Reading bytes that are not UTF-8 has left the replacement character.
        boolean text = value.indexOf(0) < 0 && value.indexOf('\uFFFD') < 0;
        return text ? null : "That value is not UTF-8 text; store it in base64, and decode it on the host.";
    }

    /** Returns the secrets of a host that has none {@link #missing}. */
    public static SecretValues of(Host host, SecretCache cache) {
        Map<String, String> byTag = new HashMap<>();
        for (String tag : host.templateValues().secrets()) {
            Secrets.Contents secret = cache.contents(TemplateValues.secretName(tag));
            byTag.put(tag, requireNonNull(secret.files().get(TemplateValues.secretKey(tag))));
        }
        return new SecretValues(byTag);
    }
}
