package ingot.boot.http;

import static ingot.boot.firstboot.QuotedYaml.list;
import static ingot.boot.firstboot.QuotedYaml.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.boot.Order;
import ingot.boot.firstboot.IgnitionConfig;
import ingot.boot.firstboot.NetworkConfig;
import ingot.boot.kubeadm.ReporterScript;
import ingot.fleet.Host;
import ingot.fleet.UserData;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Renders what an installed system reads at its first boot: the files of cloud-init's NoCloud source, or the Ignition
 * config.
 */
final class FirstBootData {
    /**
     * The boundary can be fixed, because no line of a part starts with two dashes. Every part is ingot's own text,
     * quoted YAML or base64.
     */
    private static final String BOUNDARY = "ingot-part";

    private FirstBootData() {}

    static String ignition(Order.Write write, Endpoint endpoint) {
        return IgnitionConfig.of(write.host(), write.profile(), callHome(write, endpoint));
    }

    static Map<String, String> files(Order.Write write, Endpoint endpoint) {
        return new TreeMap<>(Map.of(
                "meta-data", metaData(write),
                "network-config", NetworkConfig.of(write.host()),
                "user-data", userData(write, endpoint)));
    }

    /**
     * Renders meta-data. The SSH keys are repeated here, because a template's {@code ssh_authorized_keys} replaces the
     * list in ingot's part of the user data.
     */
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
     * Renders user-data. The reporter is a MIME part of its own, so that it and the template's commands and files can't
     * displace each other.
     */
    private static String userData(Order.Write write, Endpoint endpoint) {
        var mime = new StringBuilder(
                "Content-Type: multipart/mixed; boundary=\"" + BOUNDARY + "\"\nMIME-Version: 1.0\n\n");
        mime.append(part("text/cloud-config", "ingot.cfg", "7bit", cloudConfig(write)));
        String template = UserData.render(write.profile(), write.host());
        if (template != null && !template.isBlank()) {
            // cloud-init detects the kind of a text/plain part from its first line, and garbles UTF-8 that isn't
            // encoded.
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

    /** Returns the reporter script. The installed system stores it for root alone, and runs it at every boot. */
    private static String callHome(Order.Write write, Endpoint endpoint) {
        return ReporterScript.of(
                "https://" + endpoint.tlsServer()
                        + CallRoutes.path(write.stamp().attempt(), "booted"),
                endpoint.pin(),
                write.firstBootToken(),
                write.host().member() != null);
    }
}
