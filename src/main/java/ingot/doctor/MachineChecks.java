package ingot.doctor;

import ingot.boot.BaseIso;
import ingot.boot.BootCatalog;
import ingot.boot.BootException;
import ingot.boot.BootFile;
import ingot.boot.BootSettings;
import ingot.boot.DhcpMode;
import ingot.boot.dhcp.DhcpServer;
import ingot.daemon.DaemonSettings;
import ingot.fleet.Architecture;
import ingot.git.GitStore;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.report.BootSetup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.channels.NetworkChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Checks the daemon's own machine: its data directory, its ports and its boot files. */
record MachineChecks(DaemonSettings settings, Consumer<Check> report) {
    private static final int PROXY_PORT = 4011;

    void run() {
        dataDirectory();
        BootSettings boot = settings.boot();
        if (GitStore.isInUse(settings.git().dir())) {
            report.accept(Check.ok("ports", "A daemon is running on this data directory, and has its ports."));
        } else {
            port("the API", true, settings.listen().host(), settings.listen().port());
            if (boot != null) bootPorts(boot);
        }
        if (boot != null) bootFiles(boot);
        else
            report.accept(Check.warn(
                    "boot service", "It is off, so no host can be installed.", Reason.BOOT_SERVICE_OFF.remedy));
    }

    private void dataDirectory() {
        Path dir = settings.dataDir();
        report.accept(
                mayCreate(dir)
                        ? Check.ok("data directory", dir + " can be written.")
                        : Check.fail(
                                "data directory",
                                dir + " can't be written.",
                                "Give that directory to the daemon's user, or correct --data-dir."));
    }

    /** Whether this user may write to the directory, or make it. */
    static boolean mayCreate(Path directory) {
        Path existing = directory.toAbsolutePath();
        while (!Files.exists(existing) && existing.getParent() != null) existing = existing.getParent();
        return Files.isDirectory(existing) && Files.isWritable(existing);
    }

    private void bootPorts(BootSettings boot) {
        try {
            boot.check();
            if (boot.dhcp() != DhcpMode.OFF) DhcpServer.checkInterface(boot);
        } catch (BootException e) {
            report.accept(Check.fail(
                    "boot service",
                    String.valueOf(e.getMessage()),
                    "Correct --boot-listen, --boot-advertise or --interface."));
            return;
        }
        port("downloads", true, boot.address(), boot.port());
        if (boot.port() > 0) port("the hosts' calls", true, boot.address(), boot.port() + 1);
        if (boot.tftpPort() >= 0) port("TFTP", false, boot.address(), boot.tftpPort());
        if (boot.dhcp() != DhcpMode.OFF) port("DHCP", false, boot.address(), boot.dhcpPort());
        if (boot.dhcp() == DhcpMode.PROXY) port("proxy DHCP", false, boot.address(), PROXY_PORT);
    }

    /** Binds the port for a moment, which shows both that it is free and that this user may have it. */
    private void port(String service, boolean tcp, String address, int port) {
        try (NetworkChannel channel =
                tcp ? ServerSocketChannel.open() : DatagramChannel.open(StandardProtocolFamily.INET)) {
            // A DHCP server shares its port with another that allows it.
            if (service.equals("DHCP")) channel.setOption(StandardSocketOptions.SO_REUSEADDR, true);
            channel.bind(new InetSocketAddress(address, port));
            report.accept(Check.ok("ports", "%s:%d is free for %s.".formatted(address, port, service)));
        } catch (IOException | UnresolvedAddressException e) {
            report.accept(Check.fail(
                    "ports",
                    String.valueOf(BootException.bind(service, address, port, e).getMessage()),
                    ""));
        }
    }

    private void bootFiles(BootSettings boot) {
        String remedy = "Run: sudo ingot-build-installer " + boot.files().toAbsolutePath();
        List<String> missing = BootCatalog.needed(boot.tftpPort() >= 0).stream()
                .filter(file -> !file.isIn(boot.files()))
                .map(BootFile::name)
                .toList();
        if (!missing.isEmpty()) {
            report.accept(Check.fail("boot files", boot.files() + " lacks " + Text.names(missing) + ".", remedy));
            return;
        }
        report.accept(Check.ok("boot files", boot.files() + " has the installer."));
        if (!BootCatalog.extrasIn(boot.files()).contains(BootSetup.Extra.SIGNED_LOADER))
            report.accept(Check.warn("boot files", "They have no signed loader, which Secure Boot needs.", remedy));
        if (!BootCatalog.toolkit(Architecture.X86_64).isIn(boot.files()))
            report.accept(Check.warn("boot files", "They have no toolkit, which a rescue or a burn-in needs.", remedy));
        if (BootCatalog.extrasIn(boot.files()).contains(BootSetup.Extra.AARCH64)
                && !BootCatalog.toolkit(Architecture.AARCH64).isIn(boot.files()))
            report.accept(Check.warn(
                    "boot files",
                    "They have no toolkit for aarch64, which a rescue or a burn-in of such a host needs.",
                    "Run ingot-build-installer with --architecture aarch64."));
        try {
            BaseIso.in(boot.files(), Architecture.X86_64);
        } catch (IOException e) {
            report.accept(Check.warn("boot files", String.valueOf(e.getMessage()), remedy));
        }
    }
}
