package ingot.boot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.Run;
import ingot.boot.harness.ServedFixture;
import ingot.boot.harness.Waits;
import ingot.boot.image.FirmwareCache;
import ingot.boot.image.ImageCache;
import ingot.fleet.Network;
import ingot.simulator.Placeholders;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests DHCP on its real ports, inside network namespaces. The test needs busybox, curl, dnsmasq, iproute2, Kea, Python
 * and util-linux.
 */
@Tag("outside")
class RealDhcpTest {
    private static final String DNSMASQ =
            "on_router dnsmasq --no-daemon --port=0 --no-ping --leasefile-ro --conf-file=";
    private static final String LEASE = " --dhcp-range=192.0.2.55,192.0.2.55\n";
    private static final String FOLDER = "52-54-00-00-00-01/";

    @TempDir
    Path dir;

    @BeforeEach
    void writeFiles() throws IOException {
        Placeholders.writeBootFiles(dir);
        for (String name : List.of("firmware.py", "network.sh")) {
            try (InputStream in = getClass().getResourceAsStream(name)) {
                Files.copy(in, dir.resolve(name));
            }
        }
    }

    /**
     * Runs the script beside a boot service that offers the installer to one host at this address. Returns the lines of
     * output that begin with "= ", without that prefix.
     */
    private List<String> results(DhcpMode mode, String address, String script) throws Exception {
        return results(mode, address, "192.0.2.9", script);
    }

    /**
     * Runs the script beside a boot service that listens on {@code listen}. With 0.0.0.0, the service advertises an
     * address that its machine does not have when it starts.
     */
    private List<String> results(DhcpMode mode, String address, String listen, String script) throws Exception {
        Files.writeString(dir.resolve("script"), script);
        Run run = Run.in(
                dir,
                "unshare",
                "--map-root-user",
                "--net",
                "--mount",
                "sh",
                "-ec",
                """
                ip link set lo up
                ip link add br0 up type bridge
                ip address add 192.0.2.9/24 dev br0
                exec "$@"
                """,
                "sh",
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Stream.of(System.getProperty("java.class.path").split(":", -1))
                        .map(entry -> Path.of(entry).toAbsolutePath().toString())
                        .collect(Collectors.joining(":")),
                InNamespace.class.getName(),
                mode.name(),
                address,
                listen);
        assertEquals(0, run.status(), run.output());
        return run.output()
                .lines()
                .filter(line -> line.startsWith("= "))
                .map(line -> line.substring(2))
                .toList();
    }

    private static List<String> toldByIngot(String address) {
        return List.of(
                "bios " + address + " tftp://192.0.2.9/" + FOLDER + "undionly.kpxe",
                "uefi " + address + " tftp://192.0.2.9/" + FOLDER + "snponly.efi",
                "http " + address + " http://192.0.2.9:8081/boot/" + FOLDER + "snponly.efi",
                "ipxe " + address + " http://192.0.2.9:8081/boot/" + FOLDER + "script.ipxe");
    }

    private void assertEachFirmwareIsSentToIngotBy(String server) throws Exception {
        assertEquals(
                List.of(
                        "bios 192.0.2.55 tftp://192.0.2.9/undionly.kpxe",
                        "uefi 192.0.2.55 tftp://192.0.2.9/snponly.efi",
                        "http 192.0.2.55 http://192.0.2.9:8081/snponly.efi",
                        "ipxe 192.0.2.55 http://192.0.2.9:8081/boot.ipxe"),
                results(
                        DhcpMode.OFF,
                        "192.0.2.101",
                        ". ./network.sh\n" + server + "inside near python3 firmware.py eth0 lease"));
    }

    private static String documented(String language) throws IOException {
        return Files.readString(Path.of("docs/reference/boot.md"))
                .split("```" + language + "\n", 2)[1]
                .split("```", 2)[0];
    }

    @Test
    void udhcpcGetsALeaseOnlyOnTheChosenInterface() throws Exception {
        Files.writeString(
                dir.resolve("bound"),
                "#!/bin/sh\n[ $1 != bound ] || echo \"= lease $ip $subnet $router $dns $domain $hostname $siaddr $boot_file\"\n");
        assertEquals(
                List.of(
                        "lease 192.0.2.101 255.255.255.0 192.0.2.1 192.0.2.2 192.0.2.3 example.com node-01 192.0.2.9 52-54-00-00-00-01/snponly.efi",
                        "host0: 0",
                        "host1: 1"),
                results(DhcpMode.SERVER, "192.0.2.101", """
                set -e
                chmod +x bound
                ip link add br1 up type bridge
                ip address add 198.51.100.9/24 dev br1
                for net in 0 1; do
                    ip link add port$net type veth peer name host$net address 52:54:00:00:00:01
                    ip link set port$net master br$net up
                    ip link set host$net up
                done
                set +e
                ask() { busybox udhcpc -fqn -i $1 -s ./bound -T 1 -t $2 -V PXEClient -x 93:0007; echo "= $1: $?"; }
                ask host0 30
                ask host1 2
                """));
    }

    @Test
    void proxyAddsTheBootFileToDnsmasqsLease() throws Exception {
        assertEquals(
                toldByIngot("192.0.2.55"),
                results(
                        DhcpMode.PROXY,
                        "192.0.2.101",
                        ". ./network.sh\n" + DNSMASQ + "/dev/null" + LEASE
                                + "inside near python3 firmware.py eth0 proxy"));
    }

    @Test
    void behindAFloatingAddressOnlyDhcpAndTftpNameTheMachineItself() throws Exception {
        assertEquals(
                toldByIngot("192.0.2.55").stream()
                        .map(line -> line.replace("http://192.0.2.9", "http://192.0.2.10"))
                        .toList(),
                results(
                        DhcpMode.PROXY,
                        "192.0.2.101",
                        "0.0.0.0",
                        ". ./network.sh\nip address add 192.0.2.10/24 dev br0\n" + DNSMASQ + "/dev/null" + LEASE
                                + "inside near python3 firmware.py eth0 proxy"));
    }

    @Test
    void proxySharesAMachineWithDnsmasq() throws Exception {
        assertEquals(
                toldByIngot("192.0.2.55"),
                results(
                        DhcpMode.PROXY,
                        "192.0.2.101",
                        ". ./network.sh\n"
                                + DNSMASQ.replace("on_router", "serve") + "/dev/null --bind-interfaces --interface=br0"
                                + LEASE
                                + "inside near python3 firmware.py eth0 proxy"));
    }

    @Test
    void hostBehindARelayGetsItsLeaseAndItsBootFile() throws Exception {
        assertEquals(
                toldByIngot("203.0.113.101"),
                results(
                        DhcpMode.SERVER,
                        "203.0.113.101",
                        ". ./network.sh\n" + DNSMASQ + "/dev/null --dhcp-relay=203.0.113.1,192.0.2.9\n"
                                + "inside far python3 firmware.py eth0 lease"));
    }

    @Test
    void dnsmasqTakesTheDocumentedLines() throws Exception {
        Files.writeString(dir.resolve("dnsmasq.conf"), documented("ini"));
        assertEachFirmwareIsSentToIngotBy(DNSMASQ + "dnsmasq.conf" + LEASE);
    }

    @Test
    void keaTakesTheDocumentedClasses() throws Exception {
        Files.writeString(dir.resolve("documented.json"), documented("json"));
        var site = new JsonObject("""
                {"Dhcp4": {
                  "interfaces-config": {"interfaces": ["uplink"], "service-sockets-max-retries": 100, "service-sockets-retry-wait-time": 100},
                  "lease-database": {"type": "memfile", "persist": false},
                  "subnet4": [{"id": 1, "subnet": "192.0.2.0/24", "pools": [{"pool": "192.0.2.55/32"}]}]}}
                """);
        Files.writeString(
                dir.resolve("kea.json"),
                site.mergeIn(new JsonObject(documented("json")), true).encode());
        assertEachFirmwareIsSentToIngotBy("""
                export KEA_LOCKFILE_DIR=/run KEA_PIDFILE_DIR=/run
                kea-dhcp4 -t documented.json
                on_router kea-dhcp4 -c kea.json
                """);
    }

    static final class InNamespace {
        private InNamespace() {}

        public static void main(String[] arguments) throws IOException, InterruptedException {
            String address = arguments[1];
            Network network = address.startsWith("192.")
                    ? FakeHosts.NETWORK
                    : new Network("203.0.113.0/24", "203.0.113.1", List.of(), null);
            var hosts = new FakeHosts().declare(address, network, FakeHosts.INSTALLER);
            boolean floating = arguments[2].equals("0.0.0.0");
            var settings = new BootSettings(
                    arguments[2],
                    8081,
                    DhcpMode.valueOf(arguments[0]),
                    floating ? "br0" : null,
                    Path.of("."),
                    67,
                    69,
                    BootSettings.TFTP_BLOCK_SIZE,
                    floating ? new BootSettings.Advertised("192.0.2.10", 8081) : null);
            int status = 1;
            try (var images = new ImageCache(Path.of("cache"));
                    var firmware = new FirmwareCache(Path.of("firmware"), images, path -> null)) {
                Waits.result(
                        BootService.start(Vertx.vertx(), settings, hosts, images, firmware, ServedFixture.newKey()));
                status = new ProcessBuilder("sh", "script").inheritIO().start().waitFor();
            } catch (RuntimeException e) {
                System.out.println(e);
            }
            System.exit(status);
        }
    }
}
