package ingot.importer;

import ingot.fleet.Host;
import ingot.fleet.Ipv4;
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

/** A Host that is being put together from an inventory. */
final class ImportedHost {
    static final String FURTHER_ADDRESSES = "the further addresses; write the IPv4 ones in interfaces";
    static final String UNKNOWN_HINT =
            "a root-disk hint that ingot doesn't know; check that rootDisk names the same disk";

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{\\w+}|\\{\\{.*}}");

    /**
     * The fields that change an install, but without which a Host is still valid and would be installed differently.
     */
    private static final Pattern SHAPES_INSTALL =
            Pattern.compile("bootMac|bootMode|architecture|address|rootDisk\\..*");

    record Remark(Kind kind, String text) {}

    final String name;
    final SourceLocation place;

    /** The parsed values, by their path below {@code spec}. */
    final Map<String, Object> spec = new LinkedHashMap<>();

    /** The remarks about this host, which are shown only if it is imported. */
    final List<Remark> remarks = new ArrayList<>();

    /** The things that the inventory asks for and an install by ingot would lack. {@link PauseRules} acts on them. */
    final Set<String> unmet = new LinkedHashSet<>();

    @Nullable
    Credentials login;

    @Nullable
    ImportedImage image;

    @Nullable
    Subnet subnet;

    /** The only port that Metal3 saw booting from the network, if the inventory declares no boot MAC. */
    @Nullable
    Mac inspectedMac;

    private final Set<String> reportedFields = new HashSet<>();

    private ImportedHost(String name, SourceLocation place) {
        this.name = name;
        this.place = place;
    }

    /** Starts a host. If no host name can be made from the text, this adds a remark and returns null. */
    static @Nullable ImportedHost named(String text, SourceLocation place, Remarks remarks) {
        String name = text.strip().toLowerCase(Locale.ROOT).replaceAll("[_\\h]+", "-");
        if (!ForeignYaml.isHostName(name)) {
            String flaw = name.isEmpty() ? "has no name" : "has a name that is not a DNS name";
            remarks.add(
                    Kind.LEFT_OUT, place.toString(), "the host " + flaw + "; give it one of letters, digits and '-'");
            return null;
        }
        ImportedHost host = new ImportedHost(name, place);
        if (!name.equals(text.strip())) host.note("the name was put in lower case, with '-' for spaces and '_'");
        return host;
    }

    /**
     * Starts a host that may have no name, and then names it after the first valid MAC or the BMC's address. That name
     * does not depend on the host's position, so a longer file gives the same hosts the same names.
     */
    static @Nullable ImportedHost namedOrAfter(
            String name, List<String> macs, String bmcAddress, SourceLocation place, Remarks remarks) {
        if (!name.isEmpty()) return named(name, place, remarks);
        String madeUp = macs.stream()
                .flatMap(mac -> Mac.parse(mac).stream())
                .map(mac -> "node-" + mac.text().replace(":", ""))
                .findFirst()
                .orElse(Ipv4.isAddress(bmcAddress) ? "node-" + bmcAddress.replace('.', '-') : "");
        ImportedHost host = named(madeUp, place, remarks);
        if (host != null) host.note("the host has no name, and is named after its MAC or its BMC");
        return host;
    }

    static boolean isPlaceholder(String text) {
        return PLACEHOLDER.matcher(text.strip()).matches();
    }

    /** Sets a field if the text is valid for it, and adds a remark if not. Blank text sets nothing. */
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

    /** Reports that a field could not be set. Only the first reason for each field is reported. */
    void missing(String path, String why) {
        if (reportedFields.add(path)) remarks.add(new Remark(Kind.MISSING, path + " " + why));
        if (SHAPES_INSTALL.matcher(path).matches()) unmet.add("the field " + path + ", which could not be read");
    }

    boolean has(String path) {
        return spec.containsKey(path);
    }

    /** Reports something that is not carried over and changes no install. Anything else belongs in {@link #unmet}. */
    void dropped(String what) {
        remarks.add(new Remark(Kind.DROPPED, what));
    }

    /** Reports a MAC or an address that the inventory gives, and that the Host lacks. */
    void unused(String what) {
        remarks.add(new Remark(Kind.UNUSED, what));
    }

    void severalBootPorts() {
        unused("the MACs of several ports, since the inventory does not say which of them boots; add it as bootMac");
        unmet.add("the boot port, and what the inventory says about it");
    }

    void note(String text) {
        remarks.add(new Remark(Kind.NOTE, text));
    }

    void state(Host.State state, String why) {
        spec.put("state", state);
        note("state: " + state.name().toLowerCase(Locale.ROOT) + ", since " + why);
    }

    /** Sets the BMC's login, for inventories that give it beside the host and not in a Secret. */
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
