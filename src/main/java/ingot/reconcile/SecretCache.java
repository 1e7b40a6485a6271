package ingot.reconcile;

import ingot.secrets.Secrets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The secrets in use, as they were at the last poll. */
final class SecretCache {
    private final Secrets source;
    private final Map<String, Secrets.Lookup> logins = new HashMap<>();
    private final Map<String, Secrets.Contents> contents = new HashMap<>();

    SecretCache(Secrets source) {
        this.source = source;
    }

    Secrets.Lookup credentials(String name) {
        return logins.computeIfAbsent(name, source::credentials);
    }

    Secrets.Contents contents(String name) {
        return contents.computeIfAbsent(name, source::contents);
    }

    /** Reads each again, and gives whether any has changed. */
    boolean refresh() {
        List<Object> before = List.of(Map.copyOf(logins), Map.copyOf(contents));
        logins.replaceAll((name, known) -> source.credentials(name));
        contents.replaceAll((name, known) -> source.contents(name));
        return !before.equals(List.of(logins, contents));
    }
}
