package ingot.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.image.ImageCache;
import ingot.status.Call;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Needs curl, busybox, iproute2 and util-linux, and the right to make namespaces. */
@Tag("outside")
class RealClientsTest extends ServedFixture {
    private record Run(int status, String output) {}

    private Run run(String... command) throws IOException, InterruptedException {
        Path output = Files.createTempFile(dir, null, null);
        var builder = new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("no_proxy", "*");
        Process process = builder.start();
        try {
            assertTrue(process.waitFor(120, TimeUnit.SECONDS), command[0] + " never ended");
            return new Run(process.exitValue(), Files.readString(output));
        } finally {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
        }
    }

    private Run report(String pin) throws IOException, InterruptedException {
        return run(
                "curl",
                "-sk",
                "--pinnedpubkey",
                "sha256//" + pin,
                "-H",
                "Authorization: Bearer " + FakeHosts.TOKEN,
                "--data-binary",
                "boot=b\nmode=uefi\n",
                callUrl("report"));
    }

    @Test
    void curlReadsALoaderPastTheWrapOfBlockNumbers() throws Exception {
        byte[] loader = new byte[8 * 66_000 + 3];
        new Random(1).nextBytes(loader);
        Files.write(dir.resolve("undionly.kpxe"), loader);
        for (String blockSize : List.of("8", "1468")) {
            assertEquals(
                    new Run(0, ""),
                    run(
                            "curl",
                            "-sS",
                            "--tftp-blksize",
                            blockSize,
                            "-o",
                            "got",
                            "tftp://127.0.0.1:" + service.tftpPort() + "/undionly.kpxe"));
            assertArrayEquals(loader, Files.readAllBytes(dir.resolve("got")));
        }
    }

    @Test
    void curlResumesAnImage() throws Exception {
        byte[] whole = Files.readAllBytes(dir.resolve("disk.raw.gz"));
        Files.write(dir.resolve("got"), Arrays.copyOf(whole, 20));
        assertEquals(new Run(0, ""), run("curl", "-fsS", "-C", "-", "-o", "got", imageUrl(FakeHosts.TOKEN)));
        assertArrayEquals(whole, Files.readAllBytes(dir.resolve("got")));
        assertTrue(
                run("curl", "-fsSI", imageUrl(FakeHosts.TOKEN)).output().contains("Content-Length: " + whole.length));
    }

    @Test
    void curlAcceptsOnlyThePinnedKey() throws Exception {
        assertEquals(new Run(90, ""), report(Base64.getEncoder().encodeToString(new byte[32])));
        assertEquals(new Run(0, "order=wait\n"), report(pin()));
    }

    @Test
    void installedSystemCallsAtEveryBootUntilItIsAnswered() throws Exception {
        hosts.orders = (attempt, call) -> write(null);
        String file = KeyValues.parse(report(pin()).output()).all("file").stream()
                .filter(line -> line.startsWith("user-data:"))
                .findAny()
                .orElseThrow();
        String userData = new String(Base64.getDecoder().decode(file.split(":", 2)[1]), UTF_8);
        Files.writeString(
                dir.resolve("call-home"),
                userData.substring(userData.indexOf("#!/bin/sh"), userData.lastIndexOf("--ingot-part--")));
        hosts.calls.clear();
        hosts.orders = (attempt, call) -> hosts.calls.size() < 2 ? new Order.Wait() : new Order.Done();

        // The argument keeps it in the foreground, and away from this machine's systemd.
        assertEquals(new Run(0, ""), run("sh", "call-home", "call"));
        assertEquals(List.of(new Call.Booted(), new Call.Booted()), hosts.calls);
        assertEquals(new Run(0, ""), run("sh", "call-home", "call"));
        assertEquals(List.of(new Call.Booted(), new Call.Booted(), new Call.Booted()), hosts.calls);
    }

    @Test
    void udhcpcGetsALeaseOnlyOnTheChosenInterface() throws Exception {
        Files.writeString(
                dir.resolve("bound"),
                "#!/bin/sh\n[ $1 != bound ] || echo \"lease $ip $subnet $router $dns $domain $hostname $siaddr $boot_file\"\n");
        Files.writeString(dir.resolve("lab"), """
                set -e
                chmod +x bound
                ip link set lo up
                for net in 0 1; do
                    ip link add br$net type bridge
                    ip link add port$net type veth peer name host$net address 52:54:00:00:00:01
                    ip link set port$net master br$net up
                    ip link set br$net up
                    ip link set host$net up
                done
                ip address add 192.0.2.9/24 dev br0
                ip address add 198.51.100.9/24 dev br1
                exec "$@"
                """);
        Run run = run(
                "unshare",
                "--map-root-user",
                "--net",
                "sh",
                "lab",
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                absoluteClassPath(),
                InNamespace.class.getName());
        assertEquals(
                List.of(
                        "lease 192.0.2.101 255.255.255.0 192.0.2.1 192.0.2.2 192.0.2.3 example.com node-01 192.0.2.9 52-54-00-00-00-01/snponly.efi",
                        "host0: 0",
                        "host1: 1"),
                run.output()
                        .lines()
                        .filter(line -> line.matches("(lease |host\\d: ).*"))
                        .toList(),
                run.output());
    }

    private static String absoluteClassPath() {
        return Stream.of(System.getProperty("java.class.path").split(":", -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(":"));
    }

    /** Serves the real ports on one bridge, and asks for a lease on each. */
    static final class InNamespace {
        private InNamespace() {}

        public static void main(String[] arguments) throws IOException, InterruptedException {
            Vertx vertx = Vertx.vertx();
            try (var images = new ImageCache(Path.of("cache"))) {
                var settings = new BootSettings("192.0.2.9", 8081, DhcpMode.SERVER, null, Path.of("."), 67, 69);
                Waits.result(BootService.start(vertx, settings, new FakeHosts().declare(true), images, newKey()));
                for (String port : List.of("host0", "host1")) {
                    String tries = port.equals("host0") ? "30" : "2";
                    int status = new ProcessBuilder(
                                    "busybox",
                                    "udhcpc",
                                    "-fqn",
                                    "-i",
                                    port,
                                    "-s",
                                    "./bound",
                                    "-T",
                                    "1",
                                    "-t",
                                    tries,
                                    "-V",
                                    "PXEClient",
                                    "-x",
                                    "93:0007")
                            .inheritIO()
                            .start()
                            .waitFor();
                    System.out.println(port + ": " + status);
                }
            } finally {
                vertx.close();
            }
        }
    }
}
