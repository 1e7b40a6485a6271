package ingot.boot.http;

import ingot.boot.BaseIso;
import ingot.boot.BootCatalog;
import ingot.boot.BootHost;
import ingot.boot.BootIso;
import ingot.fleet.Architecture;
import ingot.fleet.Mac;
import ingot.fleet.Network;
import ingot.status.host.Attempt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Renders the installer's kernel arguments, the scripts for iPXE, and the settings for the ISO's GRUB. */
final class LoaderScripts {
    static final String ENTRY_PATH = "/boot.ipxe";
    static final String NAME = "script.ipxe";
    private static final String SERIAL_CONSOLE = "console=ttyS";

    /**
     * Sends the firmware on to its next boot device. The script exits with a failure, because after a success some
     * firmware opens its menu and doesn't try the disk.
     */
    static final String NEXT_DEVICE = """
            #!ipxe
            echo ingot has nothing to install here
            exit 1
            """;

    /** Exits with a success, for firmware that tries its next boot device only then. */
    static final String EXIT = """
            #!ipxe
            echo ingot has nothing to install here
            exit 0
            """;

    static final String FIRST_DISK = """
            #!ipxe
            echo ingot has nothing to install here
            sanboot --no-describe --drive 0x80 || exit 1
            """;

    private LoaderScripts() {}

    static String path(String macFolder) {
        return "/boot/" + macFolder + "/" + NAME;
    }

    /**
     * Returns the script for a DHCP server that gives every host the same URL; this script loads the host's own.
     * Fetching and running are separate steps, so that an exit from the host's script is not retried as a failed fetch.
     */
    static String entry(Endpoint endpoint) {
        return """
                #!ipxe
                set tries:int32 0
                :fetch
                imgfetch --name host --timeout 30000 %s && goto run ||
                inc tries
                iseq ${tries} 20 && exit 1 ||
                sleep 3
                goto fetch
                :run
                imgexec --replace host
                """.formatted(endpoint.plainUrl(path("${netX/mac:hexhyp}")));
    }

    /**
     * Returns the script that boots the installer. Older kernels on UEFI find the initrd only by the name that iPXE
     * gave it. The script remembers the port's name because a failed DHCP closes the port, after which netX names no
     * port.
     */
    static String installer(Endpoint endpoint, BootHost host, BootHost.InstallerOffer settings) {
        Mac mac = host.mac();
        BootCatalog.Program program = BootCatalog.installer(host.architecture());
        return """
                #!ipxe
                set port ${netX/ifname}
                :load
                imgfree
                kernel --name vmlinuz --timeout 30000 %s %s || goto again
                initrd --name initrd --timeout 30000 %s || goto again
                boot ||
                :again
                sleep 3
                dhcp ${port} ||
                goto load
                """.formatted(
                        endpoint.plainUrl("/boot/" + program.kernel().pathFor(mac)),
                        "initrd=initrd " + networkArguments(endpoint, host, settings),
                        endpoint.plainUrl("/boot/" + program.initrd().pathFor(mac)));
    }

    /** Returns the kernel arguments of an installer that boots from the network. */
    static String networkArguments(Endpoint endpoint, BootHost host, BootHost.InstallerOffer settings) {
        Network network = host.network();
        String arguments = arguments(endpoint, host.mac(), host.architecture(), settings);
        return settings.staticAddress() && host.address() != null && network != null
                ? arguments + addressArguments(host.address() + "/" + network.prefixLength(), network.gateway())
                : arguments;
    }

    /** Returns the ISO's ingot.cfg, which GRUB runs. The text fills exactly one sector. */
    static String isoSettings(Endpoint endpoint, BootIso iso) {
        Attempt.Media network = iso.network();
        String arguments = arguments(endpoint, iso.mac(), iso.architecture(), iso.installer())
                + addressArguments(network.address(), network.gateway())
                + (network.vlan() == null ? "" : " ingot.vlan=" + network.vlan());
        String line = "set arguments='" + arguments + "'";
        return line + " ".repeat(BaseIso.SECTOR - line.length() - 1) + "\n";
    }

    private static String addressArguments(@Nullable String address, @Nullable String gateway) {
        return (address == null ? "" : " ingot.address=" + address)
                + (gateway == null ? "" : " ingot.gateway=" + gateway);
    }

    private static String arguments(
            Endpoint endpoint, Mac mac, Architecture architecture, BootHost.InstallerOffer settings) {
        List<String> arguments =
                new ArrayList<>(BootCatalog.installer(architecture).consoles());
        // Linux prints to only one serial port, the first that is named.
        if (settings.arguments().stream().anyMatch(argument -> argument.startsWith(SERIAL_CONSOLE)))
            arguments.removeIf(argument -> argument.startsWith(SERIAL_CONSOLE));
        arguments.addAll(settings.arguments());
        arguments.addAll(List.of(
                "ingot.server=" + endpoint.tlsServer(),
                "ingot.pin=" + endpoint.pin(),
                "ingot.attempt=" + settings.attempt(),
                "ingot.token=" + settings.token(),
                "ingot.mac=" + mac));
        return String.join(" ", arguments);
    }
}
