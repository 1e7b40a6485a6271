package ingot.importer;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import ingot.fleet.BmcAddress;
import ingot.fleet.Mac;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes ingot documents as a person would, and quotes values so that every YAML reader sees the same ones. */
final class DocumentWriter {
    /** The YAML value {@code null}, which switches off one of the Fleet's {@code hostDefaults}. */
    enum Unset {
        NULL
    }

    private static final List<String> ORDER = List.of(
            "rack",
            "bmc.address",
            "bmc.mac",
            "bmc.credentials",
            "bmc.tls",
            "bootMac",
            "bootMode",
            "architecture",
            "address",
            "power",
            "profile",
            "cluster",
            "rootDisk",
            "systemSerial",
            "state");
    private static final Pattern PLAIN = Pattern.compile(
            "(?!(?i:null|true|false|yes|no|on|off|y|n)$)([A-Za-z/][\\w./+:-]*+(?<!:)|\\d+(\\.\\d+){3}(/\\d+)?)");

    private DocumentWriter() {}

    static String host(ImportedHost host) {
        Map<String, Object> spec = new LinkedHashMap<>();
        host.spec.entrySet().stream()
                .sorted(Comparator.<Map.Entry<String, Object>>comparingInt(field -> rank(field.getKey()))
                        .thenComparing(Map.Entry::getKey))
                .forEach(field -> spec.put(field.getKey(), field.getValue()));
        return document("Host", host.name, fields(spec));
    }

    private static int rank(String path) {
        int rank = 0;
        while (rank < ORDER.size() && !(path + ".").startsWith(ORDER.get(rank) + ".")) rank++;
        return rank;
    }

    static String profile(String name, ImportedImage image) {
        String checksum = image.checksum() == null ? "" : "    checksum: " + scalar(image.checksum()) + "\n";
        return document("Profile", name, fields(Map.of("image.url", image.url())) + checksum);
    }

    static String fleet(Collection<Subnet> subnets) {
        return document(
                "Fleet",
                "fleet",
                subnets.stream()
                        .map(subnet -> "    - " + network(subnet) + "\n")
                        .collect(Collectors.joining("", "  networks:\n", "")));
    }

    static String network(Subnet subnet) {
        return "{cidr: " + subnet.cidr()
                + (subnet.gateway() == null ? "" : ", gateway: " + subnet.gateway())
                + (subnet.dns().isEmpty() ? "" : ", dns: [" + String.join(", ", subnet.dns()) + "]")
                + "}";
    }

    private static String document(String kind, String name, String spec) {
        return "apiVersion: ingot/v1\nkind: " + kind + "\nmetadata:\n  name: " + scalar(name) + "\nspec:\n" + spec;
    }

    /** Writes values under dotted paths as nested YAML. The paths of one section must follow each other. */
    private static String fields(Map<String, Object> values) {
        StringBuilder out = new StringBuilder();
        List<String> open = List.of();
        for (Map.Entry<String, Object> field : values.entrySet()) {
            List<String> keys = List.of(field.getKey().split("\\.", -1));
            int depth = 0;
            while (depth < open.size() - 1 && open.get(depth).equals(keys.get(depth))) depth++;
            for (; depth < keys.size(); depth++) {
                out.append("  ".repeat(depth + 1)).append(keys.get(depth));
                out.append(depth < keys.size() - 1 ? ":\n" : ": " + scalar(field.getValue()) + "\n");
            }
            open = keys;
        }
        return out.toString();
    }

    private static String scalar(Object value) {
        if (value instanceof Enum<?> word) return word.name().toLowerCase(Locale.ROOT);
        if (value instanceof Boolean || value instanceof Number) return value.toString();
        String text = value instanceof BmcAddress address ? address.written() : value.toString();
        if (!(value instanceof Mac) && PLAIN.matcher(text).matches()) return text;
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
