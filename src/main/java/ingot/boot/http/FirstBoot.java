package ingot.boot.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ingot.boot.Order;
import ingot.boot.node.NodeFiles;
import ingot.fleet.Host;
import ingot.fleet.Network;
import ingot.fleet.UserData;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that cloud-init's NoCloud source reads on the installed system. */
final class FirstBoot {
    /** No line of a part can start with two dashes: they are ours, quoted YAML or base64. */
    private static final String BOUNDARY = "ingot-part";

    private FirstBoot() {}

    static Map<String, String> files(Order.Write write, Endpoint endpoint) {
        return new TreeMap<>(Map.of(
                "meta-data", metaData(write),
                "network-config", networkConfig(write.host()),
                "user-data", userData(write, endpoint)));
    }

    /** The keys are here as well, because a template's {@code ssh_authorized_keys} replaces that of our part. */
    private static String metaData(Order.Write write) {
        return """
                instance-id: %s
                local-hostname: %s
                public-keys: %s
                """.formatted(
                        quote("ingot-" + write.stamp().attempt()),
                        quote(write.host().name()),
                        list(write.profile().sshKeys()));
    }

    /**
     * Names the port, because older networkd renderers match the key as a name even beside a MAC. They don't know the
     * route {@code default} either.
     */
    private static String networkConfig(Host host) {
        String port = """
                version: 2
                ethernets:
                  boot0:
                    match:
                      macaddress: %s
                    set-name: boot0
                """.formatted(quote(requireNonNull(host.bootMac()).text()));
        Network network = host.network();
        if (host.address() == null || network == null) return port + "    dhcp4: true\n    dhcp-identifier: mac\n";
        var config = new StringBuilder(port);
        config.append("    addresses: ")
                .append(list(List.of(host.address() + "/" + network.prefixLength())))
                .append('\n');
        if (network.gateway() != null) {
            config.append("    routes:\n      - to: 0.0.0.0/0\n        via: ")
                    .append(quote(network.gateway()))
                    .append('\n');
        }
        if (!network.dns().isEmpty() || network.domain() != null) {
            config.append("    nameservers:\n      addresses: ")
                    .append(list(network.dns()))
                    .append('\n');
            config.append("      search: ")
                    .append(list(Stream.ofNullable(network.domain()).toList()))
                    .append('\n');
        }
        return config.toString();
    }

    /** The call home is a part of its own, so that it and the template's commands and files can't displace each other. */
    private static String userData(Order.Write write, Endpoint endpoint) {
        var mime = new StringBuilder(
                "Content-Type: multipart/mixed; boundary=\"" + BOUNDARY + "\"\nMIME-Version: 1.0\n\n");
        mime.append(part("text/cloud-config", "ingot.cfg", "7bit", cloudConfig(write)));
        String template = UserData.render(write.profile(), write.host());
        if (template != null && !template.isBlank()) {
            // cloud-init tells a text/plain part's kind by its first line, and garbles UTF-8 that isn't encoded.
            String encoded = Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(template.getBytes(UTF_8));
            mime.append(part("text/plain; charset=utf-8", "profile", "base64", encoded));
        }
        mime.append(part("text/x-shellscript-per-boot", "00-ingot-call-home", "7bit", callHome(write, endpoint)));
        return mime + "--" + BOUNDARY + "--\n";
    }

    private static String part(String type, String name, String encoding, String body) {
        return """
                --%s
                Content-Type: %s
                Content-Disposition: attachment; filename="%s"
                Content-Transfer-Encoding: %s

                %s
                """.formatted(BOUNDARY, type, name, encoding, body);
    }

    private static String cloudConfig(Order.Write write) {
        Host host = write.host();
        var config = new StringBuilder("#cloud-config\nhostname: " + quote(host.name()) + "\n");
        if (host.network() != null
                && host.network().domain() != null
                && !host.name().contains(".")) {
            config.append("fqdn: ")
                    .append(quote(host.name() + "." + host.network().domain()))
                    .append('\n');
        }
        List<String> keys = write.profile().sshKeys();
        if (!keys.isEmpty())
            config.append("ssh_authorized_keys: ").append(list(keys)).append('\n');
        return config.toString();
    }

    /** cloud-init stores the script for root alone, and runs it at every boot. */
    private static String callHome(Order.Write write, Endpoint endpoint) {
        return NodeFiles.reporter(
                "https://" + endpoint.tlsServer() + Calls.path(write.stamp().attempt(), "booted"),
                endpoint.pin(),
                write.firstBootToken(),
                write.host().member() != null);
    }

    private static String list(List<String> items) {
        return items.stream().map(FirstBoot::quote).collect(Collectors.joining(", ", "[", "]"));
    }

    /** A YAML string, in ASCII and on one line. */
    private static String quote(String text) {
        return text.codePoints()
                .mapToObj(c ->
                        c >= ' ' && c <= '~' && c != '"' && c != '\\' ? Character.toString(c) : "\\U%08x".formatted(c))
                .collect(Collectors.joining("", "\"", "\""));
    }
}
