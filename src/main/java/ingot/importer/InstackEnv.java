package ingot.importer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the nodes of TripleO's instackenv.json. */
final class InstackEnv {
    /** Ironic's root device hints, with their names in {@code rootDisk}. Its exact {@code size} has no counterpart. */
    private static final Map<String, String> HINTS = Map.of(
            "name", "deviceName",
            "by_path", "deviceName",
            "serial", "serial",
            "wwn", "wwn",
            "wwn_with_extension", "wwnWithExtension",
            "wwn_vendor_extension", "wwnVendorExtension",
            "hctl", "hctl",
            "model", "model",
            "vendor", "vendor",
            "rotational", "rotational");

    private static final Pattern OPERATOR = Pattern.compile("s?[<>=!]");

    private InstackEnv() {}

    /** Returns whether a document is a list under {@code nodes}, or one node of a bare list. */
    static boolean is(YamlWalker document) {
        return isNode(document) || document.at("nodes").items().stream().anyMatch(InstackEnv::isNode);
    }

    private static boolean isNode(YamlWalker node) {
        return node.at("pm_type").present() || node.at("pm_addr").present();
    }

    static List<ImportedHost> read(YamlWalker document, Remarks remarks) {
        List<ImportedHost> hosts = new ArrayList<>();
        for (YamlWalker node :
                isNode(document) ? List.of(document) : document.at("nodes").items()) {
            List<String> macs = bootMacs(node);
            ImportedHost host =
                    ImportedHost.namedOrAfter(node.text("name"), macs, node.text("pm_addr"), node.place(), remarks);
            if (host == null) continue;
            bmc(node, host);
            if (macs.size() == 1) host.set("bootMac", macs.get(0));
            if (macs.size() > 1) host.severalBootPorts();
            Metal3Fields.architecture((node.at("arch").present() ? node : document).text("arch"), host);
            capabilities(node.at("capabilities"), host);
            hints(node.at("root_device"), host);
            node.unread().forEach(host::dropped);
            hosts.add(host);
        }
        return hosts;
    }

    private static List<String> bootMacs(YamlWalker node) {
        List<String> macs = new ArrayList<>(node.at("mac").texts());
        node.at("ports").take();
        for (YamlWalker port : node.at("ports").items()) {
            if (!port.at("pxe_enabled").present() || port.isNotFalse("pxe_enabled")) macs.add(port.text("address"));
        }
        return macs.stream().filter(mac -> !mac.isEmpty()).distinct().toList();
    }

    private static void bmc(YamlWalker node, ImportedHost host) {
        String type = node.text("pm_type");
        String address = node.text("pm_addr");
        if (!node.text("ipmi_bridging").matches("|no")) {
            // The address is then a chassis controller's, and commands to it would reach another machine.
            host.missing("bmc.address", "is missing, since ingot has no IPMI bridging; add the node's own BMC");
            return;
        }
        if (type.isEmpty() || type.contains("ipmi")) {
            BmcAddresses.ipmi(host, address, node.text("pm_port"));
            if (type.isEmpty()) BmcAddresses.noteAssumedIpmi(host);
        } else if (type.matches("(.*[_-])?(redfish|i?drac|ilo5?)")) {
            BmcAddresses.redfish(host, address, node.text("pm_port"), node.text("pm_system_id"));
            if (node.text("redfish_verify_ca").equalsIgnoreCase("false")) host.set("bmc.tls.insecure", "true");
            if (!type.contains("redfish"))
                host.note("the iDRAC or iLO is taken to speak Redfish; for an old one, begin bmc.address with ipmi://");
        } else {
            // The login stays behind too. For a virtual machine it is the SSH key of its hypervisor.
            BmcAddresses.unsupported(host);
            return;
        }
        host.login(node.text("pm_user"), node.password("pm_password"));
    }

    /** Reads capabilities, which are either a mapping or text such as {@code profile:compute,boot_mode:uefi}. */
    private static void capabilities(YamlWalker node, ImportedHost host) {
        Map<String, String> capabilities = new HashMap<>();
        node.keys().forEach(key -> capabilities.put(key, node.text(key)));
        for (String pair : node.text().split(",", -1)) {
            String[] parts = pair.split(":", 2);
            if (parts.length == 2) capabilities.put(parts[0].strip(), parts[1].strip());
        }
        Metal3Fields.bootMode(capabilities.getOrDefault("boot_mode", ""), host);
        if (capabilities.getOrDefault("secure_boot", "").equalsIgnoreCase("true")) Metal3Fields.secureBoot(host);
        if (!host.has("bootMode"))
            host.note("the node has no boot_mode, so ingot boots it by UEFI; write bootMode: bios if it needs that");
        if (!List.of("boot_mode", "secure_boot").containsAll(capabilities.keySet()))
            host.dropped("the capabilities, but for boot_mode and secure_boot");
    }

    private static void hints(YamlWalker hints, ImportedHost host) {
        boolean understood = !hints.take() || !hints.keys().isEmpty();
        for (String key : hints.keys()) {
            String ours = HINTS.get(key);
            String value = hints.text(key);
            if (ours == null
                    || host.has("rootDisk." + ours)
                    || OPERATOR.matcher(value).lookingAt()) understood = false;
            else host.set("rootDisk." + ours, value);
        }
        if (!understood) host.unmet.add(ImportedHost.UNKNOWN_HINT);
    }
}
