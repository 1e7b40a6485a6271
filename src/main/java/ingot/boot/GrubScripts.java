package ingot.boot;

import ingot.fleet.Architecture;
import java.util.Optional;

/**
 * Renders the scripts for the signed GRUB, which shim starts from the network. A signed GRUB can't carry settings of its
 * own, so it reads one entry script for all hosts, and that leads it to the host's script.
 */
public final class GrubScripts {
    /** GRUB asks for this path at the server that it came from, by the same protocol. */
    public static final String ENTRY_PATH = "/grub/grub.cfg";

    /** Sends the firmware on to its next boot device. */
    public static final String NEXT_DEVICE = """
            echo "ingot has nothing to install here"
            exit 1
            """;

    private GrubScripts() {}

    /** Returns the entry script. A host's script never returns, so the loop repeats only a failed download. */
    public static String entry(BootSettings.Advertised http) {
        return """
                for try in 1 2 3 4 5; do
                    source %s/boot/${net_default_mac}/${grub_cpu}.cfg
                    sleep 3
                done
                exit 1
                """.formatted(device(http));
    }

    /** Returns the architecture of the GRUB that asks for a host's script under this name, or empty for another name. */
    public static Optional<Architecture> askedBy(String name) {
        return name.endsWith(".cfg") ? Architecture.named(name.replace(".cfg", "")) : Optional.empty();
    }

    /** Returns the script that boots the installer with these kernel arguments. */
    public static String installer(BootSettings.Advertised http, BootHost host, String arguments) {
        BootCatalog.Program program = BootCatalog.installer(host.architecture());
        String folder = device(http) + "/boot/";
        return """
                echo "ingot: loading the installer"
                for try in 1 2 3 4 5; do
                    if linux %s %s; then
                        if initrd %s; then boot; fi
                    fi
                    sleep 3
                done
                exit 1
                """.formatted(
                        folder + program.kernel().pathFor(host.mac()),
                        arguments,
                        folder + program.initrd().pathFor(host.mac()));
    }

    private static String device(BootSettings.Advertised http) {
        return "(http,%s:%d)".formatted(http.address(), http.port());
    }
}
