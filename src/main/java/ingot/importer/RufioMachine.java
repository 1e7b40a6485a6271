package ingot.importer;

import java.util.List;
import java.util.stream.Stream;

/** Reads a Machine of Rufio, which is where Tinkerbell keeps a host's BMC. */
final class RufioMachine {
    private static final String REDFISH_PROVIDERS = "(?i)gofish|redfish|dell|supermicro|openbmc";
    private static final String IPMI_PROVIDER = "(?i)ipmitool";

    private RufioMachine() {}

    static void read(YamlWalker machine, KubeSecrets secrets, ImportedHost host) {
        YamlWalker connection = machine.at("spec", "connection");
        YamlWalker options = connection.at("providerOptions");
        String address = connection.text("host");
        // Rufio tries one provider after another, but a Host has one protocol. The first that the Machine names wins.
        List<String> named = Stream.concat(
                        options.at("preferredOrder").texts().stream(),
                        Stream.of("ipmitool", "redfish", "rpc", "intelAMT", "homeassistant")
                                .filter(provider -> options.at(provider).present()))
                .toList();
        String provider = named.stream()
                .filter(name -> name.matches(IPMI_PROVIDER) || name.matches(REDFISH_PROVIDERS))
                .findFirst()
                .orElse("");
        if (provider.isEmpty() && !named.isEmpty()) {
            BmcAddresses.unsupported(host);
            return;
        }
        String sharedPort = port(connection, "");
        if (provider.matches(REDFISH_PROVIDERS) || (provider.isEmpty() && sharedPort.equals("443"))) {
            BmcAddresses.redfish(host, address, port(options.at("redfish"), ""), "");
            if (connection.isTrue("insecureTLS")) host.set("bmc.tls.insecure", "true");
            if (options.at("redfish", "systemName").present())
                host.dropped("systemName; if the BMC has several systems, add this one's path to bmc.address");
        } else {
            BmcAddresses.ipmi(host, address, port(options.at("ipmitool"), sharedPort.equals("443") ? "" : sharedPort));
            if (provider.isEmpty()) BmcAddresses.noteAssumedIpmi(host);
        }
        YamlWalker secret = connection.at("authSecretRef");
        String namespace = (secret.at("namespace").present() ? secret : machine.at("metadata")).text("namespace");
        if (secret.at("name").present()) secrets.giveLogin(host, namespace, secret.text("name"));
    }

    /** Returns a section's port, or the other one if it has none. Go writes 0 for a port that is not set. */
    private static String port(YamlWalker section, String otherwise) {
        return section.text("port").matches("0?") ? otherwise : section.text("port");
    }
}
