package ingot.boot.http;

import static ingot.fleet.QuotedYaml.list;
import static ingot.fleet.QuotedYaml.quote;

import ingot.boot.Order;
import ingot.boot.firstboot.IgnitionConfig;
import ingot.boot.firstboot.NetworkConfig;
import ingot.boot.kubeadm.ReporterScript;
import ingot.fleet.Host;
import ingot.fleet.template.Part;
import ingot.fleet.template.UserData;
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
        return IgnitionConfig.of(write.host(), write.profile(), write.secrets(), callHome(write, endpoint));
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
        String template = write.profile().userData();
        UserData.Rendered rendered = template == null
                ? UserData.Rendered.NONE
                : new UserData(template).render(write.host(), write.secrets());
        var mime = new StringBuilder(
                "Content-Type: multipart/mixed; boundary=\"" + BOUNDARY + "\"\nMIME-Version: 1.0\n\n");
        mime.append(ownPart("text/cloud-config", "ingot.cfg", cloudConfig(write, rendered.defaultUser())));
        for (Part part : rendered.parts()) {
            // cloud-init garbles UTF-8 that isn't encoded.
            String type = part.type() + (part.isText() ? "; charset=utf-8" : "");
            mime.append(part(type, part.headers(), "base64", part.base64()));
        }
        List<String> keys = write.profile().sshKeys();
        if (!keys.isEmpty() && rendered.defaultUser() == UserData.DefaultUser.UNKNOWN)
            mime.append(ownPart("text/cloud-config", "ingot-login.cfg", spareAccount(keys)));
        mime.append(ownPart("text/x-shellscript-per-boot", "00-ingot-call-home", callHome(write, endpoint)));
        return mime + "--" + BOUNDARY + "--\n";
    }

    private static String ownPart(String type, String name, String body) {
        return part(type, Map.of("Content-Disposition", "attachment; filename=\"" + name + "\""), "7bit", body);
    }

    private static String part(String type, Map<String, String> headers, String encoding, String body) {
        var part = new StringBuilder("--" + BOUNDARY + "\nContent-Type: " + type + "\n");
        headers.forEach((name, value) -> part.append(name + ": " + value + "\n"));
        return part + "Content-Transfer-Encoding: " + encoding + "\n\n" + body + "\n";
    }

    private static String cloudConfig(Order.Write write, UserData.DefaultUser defaultUser) {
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
        if (!keys.isEmpty()) config.append("ssh_authorized_keys: " + list(keys) + "\n" + login(keys, defaultUser));
        return config.toString();
    }

    /**
     * Returns what makes sure that the keys open an account. A list that leaves the default user out often has an account
     * of the same name, whose settings the default's would replace. So the default user comes back under another name.
     */
    private static String login(List<String> keys, UserData.DefaultUser defaultUser) {
        return switch (defaultUser) {
            case KEPT, LISTED -> "";
            case LEFT_OUT -> "user: {name: ingot, ssh_authorized_keys: " + list(keys) + "}\n";
            // The spare account is added to this list, or to whichever list has replaced it.
            case UNKNOWN -> "users: [default]\n";
        };
    }

    private static String spareAccount(List<String> keys) {
        return """
                #cloud-config
                merge_how: list(append)+dict(no_replace,recurse_list)
                users: [{name: ingot, shell: /bin/bash, sudo: "ALL=(ALL) NOPASSWD:ALL", ssh_authorized_keys: %s}]
                """.formatted(list(keys));
    }

    /** Returns the reporter script. The installed system stores it for root alone, and runs it at every boot. */
    private static String callHome(Order.Write write, Endpoint endpoint) {
        return ReporterScript.of(
                "https://" + endpoint.tlsServer()
                        + CallRoutes.path(write.stamp().attempt(), "booted"),
                endpoint.pin(),
                write.firstBootToken(),
                ReporterScript.Trait.of(write.host()));
    }
}
