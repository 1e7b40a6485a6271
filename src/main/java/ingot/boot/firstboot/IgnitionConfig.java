package ingot.boot.firstboot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.fleet.SecretValues;
import ingot.fleet.template.IgnitionTemplate;
import java.util.Base64;
import java.util.List;

/**
 * Renders a host's Ignition config. The Profile's config is included as a child, so Ignition itself merges the two,
 * whichever version the child has.
 *
 * <p>The daemon doesn't look inside an image, so it writes network files for both Flatcar and Fedora CoreOS; each
 * system ignores the other's. All files go in /etc, since /usr is read-only.
 */
public final class IgnitionConfig {
    private static final int PUBLIC = 0644;
    private static final int PRIVATE = 0600;
    private static final String REPORTER = "/etc/ingot/call-home";

    /**
     * The unit that runs the reporter. A oneshot unit would never end, because it delays the end of the boot and a
     * cluster member's reporter waits for that.
     */
    private static final String UNIT = """
            [Unit]
            Description=Report to ingot
            After=network.target

            [Service]
            ExecStart=/bin/sh %s call

            [Install]
            WantedBy=multi-user.target
            """.formatted(REPORTER);

    private IgnitionConfig() {}

    /**
     * Returns the config as JSON.
     *
     * @param reporter the script with which the installed system calls the daemon
     */
    public static String of(Host host, Profile profile, SecretValues secrets, String reporter) {
        ObjectNode config = JsonNodeFactory.instance.objectNode();
        config.putObject("ignition")
                .put("version", "3.3.0")
                .putObject("config")
                .putArray("merge")
                .addObject()
                .put("source", dataUrl(new IgnitionTemplate(requireNonNull(profile.ignition())).render(host, secrets)));
        if (!profile.sshKeys().isEmpty()) {
            ObjectNode core = config.putObject("passwd").putArray("users").addObject();
            // Ignition refuses a key that is listed twice.
            profile.sshKeys().stream()
                    .distinct()
                    .forEach(core.put("name", "core").putArray("sshAuthorizedKeys")::add);
        }
        ArrayNode files = config.putObject("storage").putArray("files");
        add(files, "/etc/hostname", PUBLIC, host.name() + "\n");
        add(files, REPORTER, PRIVATE, reporter);
        List<NetworkDevice> links = NetworkDevice.of(host);
        Networkd.files(links).forEach((path, text) -> add(files, path, PUBLIC, text));
        Keyfiles.files(links).forEach((path, text) -> add(files, path, PRIVATE, text));
        config.putObject("systemd")
                .putArray("units")
                .addObject()
                .put("name", "ingot-call-home.service")
                .put("enabled", true)
                .put("contents", UNIT);
        return config + "\n";
    }

    private static void add(ArrayNode files, String path, int mode, String text) {
        ObjectNode file = files.addObject().put("path", path).put("mode", mode).put("overwrite", true);
        file.putObject("contents").put("source", dataUrl(text));
    }

    private static String dataUrl(String text) {
        return "data:;base64," + Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
