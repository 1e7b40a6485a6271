package ingot.fleet.kinds;

import ingot.fleet.GitSecret;
import ingot.fleet.Problem;
import ingot.fleet.SopsFile;
import ingot.fleet.SourceLocation;
import ingot.fleet.read.YamlFile;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.KubeJson;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers a revision's Secrets, and checks all that can be checked without a key. */
public final class SecretReader {
    private static final String PLAIN = "a plain-text Secret is refused; change its passwords, and encrypt all of its"
            + " data and stringData with sops, or put it under --secrets-dir";
    private static final List<String> SECTIONS = List.of("data", "stringData");

    /** A Secret, or any other document with a {@code sops} section, since the SOPS MAC covers those too. */
    public record Found(SourceLocation place, Node.Mapping root, List<InvalidValue> flaws) {}

    public final List<GitSecret> secrets = new ArrayList<>();
    private final Set<String> used;
    private final Map<String, SourceLocation> firstPlaces = new HashMap<>();

    /**
     * Starts with no Secrets.
     *
     * @param used the names of the Secrets that hosts and clusters need. Any other Secret may belong to another tool,
     *     so its flaws are only warnings, unless it is in plain text
     */
    public SecretReader(Set<String> used) {
        this.used = used;
    }

    public static boolean isSecret(Node.Mapping root) {
        String apiVersion = root.text("apiVersion").strip();
        String kind = root.text("kind").strip();
        if (!root.entries().containsKey("sops")) return apiVersion.equals("v1") && kind.equals("Secret");
        boolean hasData = SECTIONS.stream().anyMatch(root.entries()::containsKey);
        return (apiVersion.equals("v1") || encrypted(apiVersion))
                && (kind.equals("Secret") || (encrypted(kind) && hasData));
    }

    /** Reads the Secrets of a file, and returns whether there were any. */
    public boolean read(YamlFile file) {
        int before = secrets.size();
        // Documents are grouped by their MAC, so that encrypted files may be joined to each other or to plain ones.
        Map<String, List<Found>> groups = new LinkedHashMap<>();
        for (Found found : file.secrets)
            groups.computeIfAbsent(sops(found).text("mac"), mac -> new ArrayList<>())
                    .add(found);
        groups.values().forEach(group -> read(file, group));
        Problem broken = file.broken();
        if (broken != null && file.content().contains(SopsValues.MARK)) {
            var place = new SourceLocation(file.path, broken.line());
            secrets.add(new GitSecret.Refused(place, null, "the file can't be read as YAML; see ingot validate"));
        }
        return secrets.size() > before;
    }

    private void read(YamlFile file, List<Found> group) {
        SopsFile sopsFile = null;
        for (int i = 0; i < group.size(); i++) {
            Found found = group.get(i);
            if (!isSecret(found.root())) continue;
            String name = name(found.root());
            boolean needed = name != null && used.contains(name);
            SourceLocation place = found.place();
            String why = plain(found) ? PLAIN : flaw(found);
            DocumentProblems problems = file.newProblems();
            if (why == null) {
                if (sopsFile == null)
                    sopsFile = SopsValues.of(
                            sops(found), group.stream().map(Found::root).toList());
                secrets.add(new GitSecret.Encrypted(place, name, sopsFile, i));
                warnOfTypes(found, problems);
            } else {
                secrets.add(new GitSecret.Refused(place, name, why));
                if (needed || why.equals(PLAIN)) problems.error(place, why);
                else problems.warn(place, why);
            }
            SourceLocation first = needed ? firstPlaces.putIfAbsent(name, place) : null;
            if (first != null) {
                problems.error(
                        place,
                        "the Secret %s is also at %s, and namespaces don't count; remove or rename one"
                                .formatted(Spelling.quote(String.valueOf(name)), first));
            }
        }
    }

    private static @Nullable String name(Node.Mapping root) {
        String name = root.get("metadata") instanceof Node.Mapping metadata ? metadata.text("name") : "";
        return name.isEmpty() || encrypted(name) ? null : name;
    }

    private static Node.Mapping sops(Found found) {
        return found.root().get("sops") instanceof Node.Mapping sops ? sops : new Node.Mapping(1, Map.of());
    }

    private static boolean encrypted(String text) {
        return text.startsWith(SopsValues.MARK);
    }

    /**
     * Returns whether the Secret has data in plain text. A key such as {@code note_unencrypted} is allowed beside
     * encrypted keys, and is not part of the Secret.
     */
    private static boolean plain(Found found) {
        if (!(found.root().get("sops") instanceof Node.Mapping sops)) return true;
        String suffix = sops.text("unencrypted_suffix");
        boolean anyEncrypted = false;
        boolean anyExempt = false;
        for (String section : SECTIONS) {
            Node node = found.root().get(section);
            if (node instanceof Node.Scalar scalar && !KubeJson.empty(scalar) && !encrypted(scalar.text())) return true;
            if (!(node instanceof Node.Mapping values)) continue;
            for (String key : values.entries().keySet()) {
                if (!(values.get(key) instanceof Node.Scalar value) || KubeJson.empty(value)) continue;
                if (encrypted(value.text())) anyEncrypted = true;
                else if (suffix.startsWith("_") && key.endsWith(suffix)) anyExempt = true;
                else return true;
            }
        }
        return anyExempt && !anyEncrypted;
    }

    private static @Nullable String flaw(Found found) {
        Node.Mapping sops = sops(found);
        if (!found.flaws().isEmpty()) return found.flaws().get(0).why;
        if (SopsValues.keyGroups(sops).size() > 1)
            return "this Secret's key is split among key groups (Shamir), and ingot has one key; use one group";
        if (SopsValues.dataKeys(sops).isEmpty())
            return "this Secret has no age recipient; add the one that ingot recipient prints";
        if (!encrypted(sops.text("mac"))) return "this Secret has no sops.mac; encrypt it again";
        if (!(found.root().get("metadata") instanceof Node.Mapping metadata)
                || metadata.text("name").isEmpty()) return "this Secret has no metadata.name; add it with sops edit";
        for (String section : SECTIONS) {
            Node node = found.root().get(section);
            boolean flat = node instanceof Node.Mapping values
                    && values.entries().values().stream().allMatch(entry -> entry.value() instanceof Node.Scalar);
            if (!flat && !KubeJson.empty(node))
                return "this Secret's %s must map keys to text; write a file as 'KEY: |' and its lines"
                        .formatted(section);
        }
        return null;
    }

    /**
     * Warns of values that sops did not take for text. sops stores 0123 as 83 and 1.10 as 1.1, and only the type of the
     * encrypted value shows that this may have happened.
     */
    private static void warnOfTypes(Found found, DocumentProblems problems) {
        for (String section : SECTIONS) {
            if (!(found.root().get(section) instanceof Node.Mapping values)) continue;
            values.entries().forEach((key, entry) -> {
                if (!encrypted(values.text(key)) || values.text(key).endsWith(",type:str]")) return;
                problems.warn(
                        new SourceLocation(found.place().file(), entry.line()),
                        "sops took %s for a number, a boolean or a date, and may have respelt it; put it in quotes"
                                .formatted(Spelling.quote(key)));
            });
        }
    }
}
