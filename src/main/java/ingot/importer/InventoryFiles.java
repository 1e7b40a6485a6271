package ingot.importer;

import ingot.fleet.read.ForeignYaml;
import ingot.fleet.source.SourceFile;
import ingot.fleet.syntax.Node;
import ingot.importer.Remarks.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Recognises each input file's format by its content, and gathers the hosts of all the files. */
final class InventoryFiles {
    private static final Pattern YAML = Pattern.compile(
            "\\A\\s*[\\[{]|\\b(apiVersion|kind|platform|pm_type|pm_addr|system_id|power_address)[\"']?\\h*:");
    private static final Pattern JSON = Pattern.compile("[\\s\\[]*+\\{\\s*\"");
    private static final Pattern NETBOX_HEADINGS = Pattern.compile("(?i)\\A.*\\bsite\\b");
    private static final String FORMATS = "give Metal3 BareMetalHosts, an install-config.yaml, Tinkerbell Hardware,"
            + " MAAS's machines, NetBox's devices, an instackenv.json, or a CSV file with headings such as name,"
            + " bmc_address and mac";

    private final Remarks remarks;
    private final KubeSecrets secrets = new KubeSecrets();
    private final List<YamlWalker> bareMetalHosts = new ArrayList<>();
    private final NetBoxDevices netBox = new NetBoxDevices();
    private final MaasMachines maas;
    private final TinkerbellHardware tinkerbell;
    private final List<ImportedHost> hosts = new ArrayList<>();

    private InventoryFiles(Remarks remarks) {
        this.remarks = remarks;
        this.maas = new MaasMachines(remarks);
        this.tinkerbell = new TinkerbellHardware(remarks);
    }

    /** Returns the hosts of all the files, each name once. */
    static List<ImportedHost> read(Map<String, SourceFile> files, Remarks remarks) {
        InventoryFiles inventory = new InventoryFiles(remarks);
        files.forEach(inventory::file);
        // These formats are read last, because a host's Secret, its BMC or a further page may be in a later file.
        for (YamlWalker document : inventory.bareMetalHosts) {
            ImportedHost host = BareMetalHost.read(document, inventory.secrets, remarks);
            if (host != null) inventory.hosts.add(host);
        }
        inventory.hosts.addAll(inventory.tinkerbell.hosts(inventory.secrets));
        inventory.hosts.addAll(inventory.maas.hosts());
        inventory.hosts.addAll(inventory.netBox.hosts(remarks));
        List<ImportedHost> hosts = inventory.distinct();
        takeInspectedMacs(hosts);
        return hosts;
    }

    /** Uses each inspected MAC as {@code bootMac}, unless several hosts show it because a status was copied. */
    private static void takeInspectedMacs(List<ImportedHost> hosts) {
        Map<Object, Long> uses = hosts.stream()
                .flatMap(host -> Stream.of(host.spec.get("bootMac"), host.inspectedMac))
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(mac -> mac, Collectors.counting()));
        for (ImportedHost host : hosts) {
            if (host.inspectedMac == null) continue;
            if (uses.getOrDefault(host.inspectedMac, 0L) > 1) {
                String what = "the boot port's MAC in the status, which other hosts have too";
                // A copied status is no evidence that this machine is available for its image.
                if (host.image != null) host.unmet.add(what);
                else host.dropped(what);
            } else {
                host.set("bootMac", host.inspectedMac.text());
                host.note("bootMac is the port that booted from the network when Metal3 inspected it");
            }
        }
    }

    private void file(String path, SourceFile file) {
        String text;
        try {
            text = ForeignYaml.text(file);
        } catch (ForeignYaml.Unfit e) {
            remarks.add(Kind.LEFT_OUT, path, "the file " + e.why + " (from Excel, as 'CSV UTF-8')");
            return;
        }
        CsvTable table = CsvTable.find(text);
        if (table != null) {
            hosts.addAll(Spreadsheet.read(path, table, remarks));
        } else if (YAML.matcher(text).find()) {
            yaml(path, text);
        } else {
            String flaw = text.isBlank()
                    ? "is empty"
                    : text.contains("\0")
                            ? "is not UTF-8 text, and has no byte order mark"
                            : "has no row of headings that names a BMC or a MAC and one more known column";
            String remedy = NETBOX_HEADINGS.matcher(text).find()
                    ? "in NetBox, add the column OOB IP to the table of devices, and export it again"
                    : FORMATS;
            remarks.add(Kind.LEFT_OUT, path, "the file " + flaw + "; " + remedy);
        }
    }

    private void yaml(String path, String text) {
        List<String> unreadable = new ArrayList<>();
        List<Node> documents = ForeignYaml.documents(path, withoutJsonTabs(text), problem -> {
            unreadable.add(problem.message());
            remarks.add(Kind.LEFT_OUT, path + ":" + problem.line(), problem.message());
        });
        boolean known = false;
        for (Node document : documents) known |= document(new YamlWalker(path, document));
        if (!known && unreadable.isEmpty()) remarks.add(Kind.LEFT_OUT, path, "the file contains no hosts; " + FORMATS);
    }

    /** JSON may have tabs between its values, which the YAML parser refuses. Inside a JSON string there is none. */
    private static String withoutJsonTabs(String text) {
        return JSON.matcher(text).lookingAt() ? text.replace('\t', ' ') : text;
    }

    /** Reads a document, and returns whether it is or contains something that an import understands. */
    private boolean document(YamlWalker document) {
        String kind = document.text("kind");
        if (kind.equals("BareMetalHost")) {
            bareMetalHosts.add(document);
        } else if (kind.equals("Secret")) {
            secrets.add(document);
        } else if (TinkerbellHardware.is(document)) {
            tinkerbell.add(document);
        } else if (InstackEnv.is(document)) {
            hosts.addAll(InstackEnv.read(document, remarks));
        } else if (MaasMachines.isMachine(document)) {
            maas.addMachine(document);
        } else if (MaasMachines.isPowerParameters(document)) {
            maas.addPowerParameters(document);
        } else if (NetBoxDevices.isPage(document)) {
            netBox.addPage(document);
        } else if (NetBoxDevices.isDevice(document)) {
            netBox.addDevice(document);
        } else if (InstallConfig.is(document)) {
            // This comes after the others, because their documents may have the key platform too.
            hosts.addAll(InstallConfig.read(document, remarks));
        } else if (kind.endsWith("List") || !document.items().isEmpty()) {
            boolean known = false;
            for (YamlWalker item : (kind.isEmpty() ? document : document.at("items")).items()) known |= document(item);
            return known;
        } else {
            if (document.at("spec", "bmc").present() && !kind.equals("Host"))
                remarks.add(
                        Kind.LEFT_OUT,
                        document.place().toString(),
                        "this document has a BMC, but its kind is not BareMetalHost");
            else if (document.present())
                remarks.add(
                        Kind.DROPPED, document.place().toString(), "a document that describes no host, BMC or login");
            return false;
        }
        return true;
    }

    /**
     * Returns one host for each name. If two of the same name differ, neither is taken, because the one left out might
     * be the one that says that the machine is in use.
     */
    private List<ImportedHost> distinct() {
        List<ImportedHost> distinct = new ArrayList<>();
        hosts.stream()
                .collect(Collectors.groupingBy(host -> host.name, LinkedHashMap::new, Collectors.toList()))
                .forEach((name, all) -> {
                    ImportedHost first = all.get(0);
                    String places =
                            all.stream().map(host -> host.place.toString()).collect(Collectors.joining(", "));
                    if (all.stream().allMatch(other -> same(first, other))) {
                        if (all.size() > 1)
                            first.note("the host is listed more than once, with the same values: " + places);
                        distinct.add(first);
                    } else {
                        remarks.add(
                                Kind.LEFT_OUT,
                                name,
                                "different hosts have this name, at " + places + "; rename or remove all but one");
                    }
                });
        return distinct;
    }

    private static boolean same(ImportedHost one, ImportedHost other) {
        return one.spec.equals(other.spec)
                && one.unmet.equals(other.unmet)
                && Objects.equals(one.login, other.login)
                && Objects.equals(one.image, other.image)
                && Objects.equals(one.subnet, other.subnet);
    }
}
