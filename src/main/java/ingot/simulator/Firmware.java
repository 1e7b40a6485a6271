package ingot.simulator;

import static java.util.Objects.requireNonNull;

import ingot.bmc.Bmc;
import ingot.boot.KeyValues;
import ingot.boot.dhcp.DhcpPacket;
import ingot.fleet.BootMode;
import ingot.fleet.Mac;
import io.vertx.core.Future;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Simulates a machine from reset until a kernel runs. The machine boots iPXE (by PXE or HTTP boot), a virtual CD or its
 * disk.
 */
record Firmware(MachineBoot boot, Chassis.@Nullable BootOverride override) {
    /** With a retry pause of 250 ms, each of these two limits lasts about half a minute, as in real firmware. */
    private static final int UDP_TRIES = 15;

    private static final int SCRIPT_TRIES = 120;

    void start() {
        boot.say("Simulated server " + boot.machine.hardware().serial() + ": self-test");
        boot.pause(boot.lan.pace.selfTest()).onSuccess(over -> {
            // A CD comes before the disk in the boot order, so tests notice a CD that was left in the drive.
            String cd = override == null || override.device() == Bmc.BootDevice.CD
                    ? boot.machine.media().orElse(null)
                    : null;
            if (cd != null) bootCd(cd);
            else if (override == null || (override.device() != Bmc.BootDevice.NETWORK && !byHttp())) bootDisk();
            else {
                bootNetwork(mode()).onFailure(cause -> {
                    boot.say("Network boot failed: " + cause.getMessage());
                    bootDisk();
                });
            }
        });
    }

    private BootMode mode() {
        boolean uefi = override == null || override.mode() == BootMode.UEFI;
        return uefi != boot.machine.has(Fault.WRONG_BOOT_MODE) ? BootMode.UEFI : BootMode.BIOS;
    }

    private void bootCd(String url) {
        boot.say("Booting from the virtual CD (" + mode() + ")");
        new VirtualCd(boot, url)
                .arguments()
                .compose(arguments -> boot.machine.has(Fault.LOADER_HANGS)
                        ? hang("GRUB")
                        : load(url).compose(loaded -> linux(mode(), arguments)))
                .onFailure(cause -> {
                    boot.say("CD boot failed: " + cause.getMessage());
                    bootDisk();
                });
    }

    private void bootDisk() {
        boot.machine
                .bootableSystem()
                .ifPresentOrElse(system -> system.start(boot), () -> boot.say("No bootable device"));
    }

    /** Boots from the network. The future fails if the firmware should try the next boot device. */
    private Future<Void> bootNetwork(BootMode mode) {
        Mac mac = new Mac(boot.machine.hardware().macs().get(boot.machine.has(Fault.OTHER_PORT_BOOTS) ? 1 : 0));
        boot.say((byHttp() ? "HTTP boot (" : "PXE (") + mode + ") on " + mac
                + (boot.machine.has(Fault.NO_LINK) ? ": no link, check the cable" : ""));
        return (byHttp() ? loaderByHttp(mac) : loaderByTftp(mac, mode)).compose(loader -> {
            if (boot.machine.has(Fault.SECURE_BOOT))
                return hang("Secure Boot: the loader is not signed. Access denied");
            boot.say("iPXE loaded, " + loader);
            if (boot.machine.has(Fault.LOADER_HANGS)) return hang("iPXE initialising devices...");
            return bootFile(mac, mode, "iPXE")
                    .compose(url -> boot.retry(SCRIPT_TRIES, () -> new WebClient(boot).text(url)))
                    .compose(script -> run(script, mode));
        });
    }

    private boolean byHttp() {
        return override != null && override.device() == Bmc.BootDevice.HTTP;
    }

    private Future<String> loaderByTftp(Mac mac, BootMode mode) {
        return bootFile(mac, mode, "")
                .compose(loader -> boot.retry(UDP_TRIES, () -> TftpClient.read(boot, loader)))
                .map(size -> size + " bytes");
    }

    private Future<String> loaderByHttp(Mac mac) {
        String given = override == null ? null : override.url();
        return lease(mac, "HTTPClient", 16, "")
                .compose(lease -> {
                    if (given != null) return Future.succeededFuture(given);
                    return lease.text(DhcpPacket.VENDOR_CLASS).equals("HTTPClient")
                            ? offered(lease)
                            : Future.failedFuture("no offer was for HTTP boot");
                })
                .compose(url -> boot.retry(SCRIPT_TRIES, () -> new WebClient(boot).sha256(url))
                        .map("from the URL that " + (given == null ? "DHCP" : "the BMC") + " gave"));
    }

    private Future<String> bootFile(Mac mac, BootMode mode, String userClass) {
        return lease(mac, "PXEClient", mode == BootMode.UEFI ? 7 : 0, userClass).compose(Firmware::offered);
    }

    private Future<DhcpPacket> lease(Mac mac, String client, int architecture, String userClass) {
        String uuid = requireNonNull(boot.machine.hardware().uuid());
        var dhcp = new DhcpClient(
                boot,
                mac,
                packet -> packet.text(
                                DhcpPacket.VENDOR_CLASS, "%s:Arch:%05d:UNDI:003016".formatted(client, architecture))
                        .option(DhcpPacket.ARCHITECTURE, new byte[] {0, (byte) architecture})
                        .option(DhcpPacket.MACHINE_ID, HexFormat.of().parseHex("00" + uuid.replace("-", "")))
                        .text(DhcpPacket.USER_CLASS, userClass));
        return boot.retry(UDP_TRIES, dhcp::lease);
    }

    private static Future<String> offered(DhcpPacket lease) {
        return lease.bootFile().isEmpty()
                ? Future.failedFuture("no boot file was offered")
                : Future.succeededFuture(lease.bootFile());
    }

    /** Follows the {@code kernel} and {@code initrd} lines of an iPXE script. A script without them exits. */
    private Future<Void> run(String script, BootMode mode) {
        List<String> kernel = command(script, "kernel");
        List<String> initrd = command(script, "initrd");
        if (kernel.isEmpty() || initrd.isEmpty()) return Future.failedFuture("the script exited");
        return load(kernel.get(0)).compose(loaded -> load(initrd.get(0))).compose(loaded -> linux(mode, kernel));
    }

    private Future<Void> linux(BootMode mode, List<String> kernel) {
        boot.say("Booting Linux");
        if (boot.machine.has(Fault.KERNEL_HANGS)) return hang("Kernel panic - not syncing: Fatal exception");
        new SimulatedInstaller(boot, mode, KeyValues.parse(String.join("\n", kernel))).start();
        return Future.succeededFuture();
    }

    private Future<String> load(String url) {
        return boot.retry(MachineBoot.FOR_EVER, () -> new WebClient(boot).sha256(url));
    }

    /** Returns the URL of the named script command, followed by the arguments after it. */
    private static List<String> command(String script, String name) {
        return script.lines()
                .filter(line -> line.startsWith(name + " "))
                .flatMap(line -> Stream.of(line.split(" ", -1)))
                .dropWhile(word -> !word.startsWith("http://"))
                .takeWhile(word -> !word.equals("||"))
                .toList();
    }

    private Future<Void> hang(String lastWords) {
        boot.say(lastWords);
        return Future.succeededFuture();
    }
}
