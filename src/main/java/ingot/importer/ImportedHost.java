package ingot.importer;

import ingot.fleet.Host;
import ingot.fleet.Mac;
import ingot.fleet.SourceLocation;
import ingot.fleet.read.ForeignYaml;
import ingot.importer.Remarks.Kind;
import ingot.secrets.Credentials;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Host in the making. */
final class ImportedHost {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{\\w+}|\\{\\{.*}}");

    /** Without one of these fields a Host is still valid, and is installed by the default. */
    private static final Pattern SHAPES_INSTALL = Pattern.compile("bootMode|address|rootDisk\\..*");

    record Remark(Kind kind, String text) {}

    final String name;
    final SourceLocation place;

    /** Typed values, by their path below {@code spec}. */
    final Map<String, Object> spec = new LinkedHashMap<>();

    /** Held back until it is known that the host is imported. */
    final List<Remark> remarks = new ArrayList<>();

    /** What the source asks for, and an install by ingot would lack. {@link PauseRules} acts on it. */
    final Set<String> unmet = new LinkedHashSet<>();

    @Nullable
    Credentials login;

    @Nullable
    ImportedImage image;

    @Nullable
    Subnet subnet;

    /** The one port that Metal3 saw booting from the network, where no boot MAC is declared. */
    @Nullable
    Mac inspectedMac;

    private final Set<String> gaps = new HashSet<>();

    private ImportedHost(String name, SourceLocation place) {
        this.name = name;
        this.place = place;
    }

    /** Absent, and reported, if no host name can be made of the text. */
    static @Nullable ImportedHost named(String text, SourceLocation place, Remarks remarks) {
        String name = text.strip().toLowerCase(Locale.ROOT).replaceAll("[_\\h]+", "-");
        if (!ForeignYaml.isHostName(name)) {
            String flaw = name.isEmpty() ? "has no name" : "has a name that is not a DNS name";
            remarks.add(
                    Kind.LEFT_OUT, place.toString(), "the host " + flaw + "; give it one of letters, digits and '-'");
            return null;
        }
        ImportedHost draft = new ImportedHost(name, place);
        if (!name.equals(text.strip())) draft.note("the name was put in lower case, with '-' for spaces and '_'");
        return draft;
    }

    static boolean isPlaceholder(String text) {
        return PLACEHOLDER.matcher(text.strip()).matches();
    }

    /** Takes the value if the field can hold it, and names the gap if not. Blank text sets nothing. */
    void set(String path, String text) {
        if (text.isBlank()) return;
        if (isPlaceholder(text)) {
            missing(path, "is a template's placeholder; fill it in");
            return;
        }
        try {
            spec.put(path, ForeignYaml.hostValue(path, text));
        } catch (ForeignYaml.Unfit e) {
            missing(path, e.why);
        }
    }

    /** A field has one gap at most. */
    void missing(String path, String why) {
        if (gaps.add(path)) remarks.add(new Remark(Kind.MISSING, path + " " + why));
        if (SHAPES_INSTALL.matcher(path).matches()) unmet.add("its " + path + ", which could not be read");
    }

    boolean has(String path) {
        return spec.containsKey(path);
    }

    /** For what changes no install. Anything else belongs in {@link #unmet}. */
    void dropped(String what) {
        remarks.add(new Remark(Kind.DROPPED, what));
    }

    void note(String text) {
        remarks.add(new Remark(Kind.NOTE, text));
    }

    void state(Host.State state, String why) {
        spec.put("state", state);
        note("state: " + state.name().toLowerCase(Locale.ROOT) + ", since " + why);
    }

    /** For formats that hold the login beside the host. */
    void login(String username, String password) {
        if (username.isEmpty() && password.isEmpty()) return;
        spec.put("bmc.credentials", name + "-bmc");
        if (username.isEmpty() || password.isEmpty() || isPlaceholder(username) || isPlaceholder(password)) {
            dropped("the BMC's login, whose user name or password is empty or a placeholder");
        } else {
            login = new Credentials(username, password);
        }
    }
}
