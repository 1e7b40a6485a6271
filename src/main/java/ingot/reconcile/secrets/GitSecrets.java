package ingot.reconcile.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import ingot.fleet.GitSecret;
import ingot.fleet.SopsFile;
import ingot.fleet.SourceLocation;
import ingot.secrets.Age;
import ingot.secrets.Decrypter;
import ingot.secrets.Secrets;
import ingot.secrets.Sops;
import ingot.status.Text;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The decrypted Secrets of one revision. No message from this class quotes anything that was encrypted. */
final class GitSecrets implements Secrets {
    private static final List<String> NAME = List.of("metadata", "name");
    private static final String TAMPERED =
            "the file's MAC is wrong, so it was changed without sops; restore the file, and change it with sops edit";

    /**
     * One decrypted file: the values of each document, by path. If the file has a flaw, the values serve only to name
     * the broken Secret.
     */
    private record Opened(
            Map<Integer, Map<List<String>, String>> documents,
            @Nullable String flaw) {}

    private record Entry(
            SourceLocation place,
            Map<String, String> files,
            @Nullable String flaw) {}

    private final Decrypter key;
    private final Map<String, List<Entry>> named = new HashMap<>();
    private final List<Entry> nameless = new ArrayList<>();
    private Map<SopsFile, Opened> opened = Map.of();

    GitSecrets(Decrypter key) {
        this.key = key;
    }

    /** Takes on the Secrets of a new revision, and decrypts only the files that have changed. */
    void follow(List<GitSecret> secrets) {
        Map<SopsFile, Opened> known = opened;
        opened = new HashMap<>();
        named.clear();
        nameless.clear();
        for (GitSecret secret : secrets) {
            if (secret instanceof GitSecret.Refused refused) {
                add(refused.name(), new Entry(refused.place(), Map.of(), refused.why()));
            } else if (secret instanceof GitSecret.Encrypted encrypted) {
                take(
                        encrypted,
                        opened.computeIfAbsent(
                                encrypted.file(), file -> known.containsKey(file) ? known.get(file) : open(file)));
            }
        }
    }

    private Opened open(SopsFile file) {
        Sops sops;
        try {
            sops = Sops.unlock(file.dataKeys(), file.macOnlyEncrypted(), key);
        } catch (Age.Failure e) {
            return new Opened(Map.of(), e.getMessage());
        }
        Map<Integer, Map<List<String>, String>> documents = new HashMap<>();
        for (SopsFile.Value value : file.values()) {
            String text = value.encrypted() ? sops.open(value.path(), value.text()) : value.text();
            if (!value.encrypted()) sops.pass(value.text());
            boolean leftPlain =
                    !value.encrypted() && isData(value.path()) && !value.text().isEmpty();
            if (text != null && !leftPlain)
                documents
                        .computeIfAbsent(value.document(), i -> new HashMap<>())
                        .put(value.path(), text);
        }
        return new Opened(documents, sops.intact(file.mac(), file.lastModified()) ? null : TAMPERED);
    }

    private static boolean isData(List<String> path) {
        return path.size() == 2 && (path.get(0).equals("data") || path.get(0).equals("stringData"));
    }

    private void take(GitSecret.Encrypted secret, Opened file) {
        Map<List<String>, String> values = file.documents().getOrDefault(secret.document(), Map.of());
        if (!values.getOrDefault(List.of("kind"), "Secret").equals("Secret")
                || !values.getOrDefault(List.of("apiVersion"), "v1").equals("v1")) return;
        String flaw = file.flaw();
        Map<String, String> files = new TreeMap<>();
        for (var value : values.entrySet()) {
            if (flaw != null || !isData(value.getKey())) continue;
            String name = value.getKey().get(1);
            // As in Kubernetes, stringData wins over data.
            String text = values.get(List.of("stringData", name));
            if (text == null) text = decode(value.getValue());
            if (text == null) flaw = "data." + name + " is not base64; encode it, or move it to stringData";
            else files.put(name, Secrets.tidy(text));
        }
        add(values.getOrDefault(NAME, secret.name()), new Entry(secret.place(), files, flaw));
    }

    private static @Nullable String decode(String base64) {
        try {
            return new String(Base64.getDecoder().decode(base64.replaceAll("\\s", "")), UTF_8);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private void add(@Nullable String name, Entry entry) {
        if (name != null) named.computeIfAbsent(name, none -> new ArrayList<>()).add(entry);
        else if (entry.flaw() != null) nameless.add(entry);
    }

    @Override
    public boolean has(String name) {
        return named.containsKey(name);
    }

    /**
     * Names the files that define the Secret. Line numbers are left out, because they would change a host's status with
     * every edit above the Secret.
     */
    String files(String name) {
        return Text.names(named.getOrDefault(name, List.of()).stream()
                .map(entry -> entry.place().file())
                .distinct()
                .toList());
    }

    /**
     * Returns the sentences to add when a secret can't be found. They name the files with a Secret whose name could not
     * be read.
     */
    String suspects() {
        if (nameless.isEmpty()) return " The repository has no Secret of that name.";
        String some = nameless.stream()
                .map(entry -> " The Secret may be in %s, which can't be used: %s."
                        .formatted(entry.place().file(), entry.flaw()))
                .distinct()
                .limit(2)
                .collect(joining());
        return nameless.size() > 2 ? some + " More Secrets can't be opened." : some;
    }

    @Override
    public Contents contents(String name) {
        List<Entry> entries = named.getOrDefault(name, List.of());
        if (entries.size() != 1) {
            return new Contents(
                    Map.of(),
                    "The repository has %d Secrets named '%s', in %s; keep one."
                            .formatted(entries.size(), name, files(name)));
        }
        Entry entry = entries.get(0);
        return entry.flaw() == null
                ? new Contents(entry.files(), null)
                : new Contents(
                        Map.of(),
                        "The Secret '%s' in %s can't be used: %s.".formatted(name, files(name), entry.flaw()));
    }

    @Override
    public Lookup credentials(String name) {
        Contents contents = contents(name);
        if (contents.missing() != null) return new Lookup.Missing(contents.missing());
        String username = contents.files().get("username");
        String password = contents.files().get("password");
        if (username == null || password == null) {
            return new Lookup.Missing("The Secret '%s' in %s has no %s."
                    .formatted(name, files(name), username == null ? "username" : "password"));
        }
        return Lookup.Found.of(username, password, contents.files().getOrDefault(PREVIOUS_PASSWORD, ""))
                .fromGit();
    }
}
