package ingot.boot;

import static ingot.boot.harness.FakeHosts.MAC;
import static ingot.boot.harness.FakeHosts.TOKEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.ServedFixture;
import ingot.boot.harness.Waits;
import ingot.fleet.Architecture;
import ingot.fleet.BootFallback;
import ingot.fleet.Digests;
import ingot.fleet.Network;
import ingot.fleet.Profile;
import ingot.simulator.Placeholders;
import ingot.status.report.BootSetup;
import ingot.status.report.ImageState;
import ingot.status.report.InstallerAbility;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the boot service through its HTTP and TLS ports. */
class BootServiceTest extends ServedFixture {
    private static final String HOST = "/boot/52-54-00-00-00-01/";
    private static final String REPORT = "boot=b\nmode=uefi\n";

    private record Reply(int status, String body) {}

    private final HttpClient client =
            vertx.createHttpClient(new HttpClientOptions().setTrustAll(true).setVerifyHost(false));

    private Reply send(HttpMethod method, String url, String header, String value, String body) {
        return Waits.result(client.request(new RequestOptions()
                        .setMethod(method)
                        .setAbsoluteURI(url)
                        .putHeader(header, value))
                .compose(request -> request.send(body)
                        .compose(response ->
                                response.body().map(text -> new Reply(response.statusCode(), text.toString()))))
                .toCompletionStage());
    }

    private Reply get(String url) {
        return send(HttpMethod.GET, url, "Accept", "*/*", "");
    }

    private Reply call(String name, String token, String body) {
        return send(HttpMethod.POST, callUrl(name), "Authorization", "Bearer " + token, body);
    }

    @Test
    void aFailedDownloadHasTheCachedImageCheckedAndFetchedAnew() throws IOException {
        Path file = images.find(image.checksum()).file();
        byte[] whole = Files.readAllBytes(file);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            // Only the first write to a mapped page changes the file's times. The second write goes unnoticed, as
            // damage from a bad disk would.
            MappedByteBuffer page = channel.map(FileChannel.MapMode.READ_WRITE, 0, whole.length);
            page.put(20, whole[20]);
            Waits.until("checked", () -> images.state(image) instanceof ImageState.Verified);

            call("failed", "bad", "boot=b\ncause=download\n");
            assertInstanceOf(ImageState.Verified.class, images.state(image), "A stranger's word counts for nothing");
            page.put(20, (byte) ~whole[20]);
        }

        call("failed", TOKEN, "boot=b\ncause=download\n");

        assertInstanceOf(ImageState.Fetching.class, images.state(image));
        Waits.until("fetched anew", () -> images.state(image) instanceof ImageState.Verified);
        assertArrayEquals(whole, Files.readAllBytes(file));
    }

    private String refusal(BootSettings settings) {
        return assertInstanceOf(
                        BootException.class,
                        assertThrows(CompletionException.class, () -> start(settings, key))
                                .getCause())
                .getMessage();
    }

    @Test
    void servesTheInstallersScriptOnlyWhileItIsOffered() {
        String stranger = get(plain(HOST + "script.ipxe")).body();
        assertTrue(stranger.endsWith("exit 1\n"), stranger);
        assertEquals(404, get(plain(HOST + "vmlinuz")).status());
        assertEquals(List.of(), hosts.events);

        hosts.declare(false);
        assertEquals(stranger, get(plain(HOST + "script.ipxe")).body());

        hosts.declare(true);
        String script = get(plain(HOST + "script.ipxe")).body();
        assertTrue(
                script.contains(plain(HOST + "vmlinuz")
                        + " initrd=initrd console=tty0 console=ttyS0,115200 ingot.server=127.0.0.1:" + tlsPort()
                        + " ingot.pin=" + pin() + " ingot.attempt=a1 ingot.token=70ce ingot.mac=" + MAC + " "),
                script);
    }

    private void offer(Architecture architecture, boolean signed, String... arguments) {
        var offer = new BootHost.InstallerOffer("a1", TOKEN, false, signed, List.of(arguments));
        hosts.declare(new BootHost("node-01", MAC, null, null, offer, BootFallback.NONE, architecture));
    }

    @Test
    void leadsFromShimThroughGrubToTheInstaller() throws IOException {
        Files.writeString(dir.resolve("grubx64.efi"), "GRUB");
        offer(Architecture.X86_64, true);
        String device = "(http,127.0.0.1:" + service.httpPort() + ")";

        assertEquals(
                plain(HOST + "shimx64.efi"), service.loaderUrl(hosts.byMac(MAC)).toString());
        assertEquals("GRUB", get(plain(HOST + "/grubx64.efi")).body());
        assertTrue(get(plain("/grub/grub.cfg")).body().contains(device + "/boot/${net_default_mac}/${grub_cpu}.cfg"));
        String script = get(plain("/boot/" + MAC + "/x86_64.cfg")).body();
        assertTrue(
                script.contains("linux " + device + HOST + "vmlinuz console=tty0 console=ttyS0,115200 ingot."), script);
        assertTrue(script.contains("initrd " + device + HOST + "initrd;"), script);
    }

    @Test
    void givesGrubNoInstallerOfAnotherArchitectureOrForAStranger() {
        assertEquals(GrubScripts.NEXT_DEVICE, get(plain(HOST + "x86_64.cfg")).body());
        offer(Architecture.AARCH64, false);

        assertEquals(GrubScripts.NEXT_DEVICE, get(plain(HOST + "x86_64.cfg")).body());
        assertEquals(List.of(MAC + " OTHER_ARCHITECTURE"), hosts.events);
        assertEquals(404, get(plain(HOST + "vmlinuz")).status());
        assertTrue(get(plain(HOST + "arm64.cfg")).body().contains("vmlinuz-aarch64 ingot.server="));
    }

    @Test
    void aDeclaredSerialConsoleReplacesTheUsualOne() {
        offer(Architecture.X86_64, false, "console=ttyS1,115200", "nomodeset");
        String script = get(plain(HOST + "script.ipxe")).body();
        assertTrue(script.contains("initrd=initrd console=tty0 console=ttyS1,115200 nomodeset ingot.server="), script);
    }

    @Test
    void offersWhatTheBootFilesHaveAllOf() throws IOException {
        Files.writeString(dir.resolve("shimx64.efi"), "shim");
        Files.writeString(dir.resolve("shimaa64.efi"), "shim");
        assertEquals(Set.of(), service.setup().extras());
        Files.writeString(dir.resolve("grubx64.efi"), "GRUB");
        assertEquals(Set.of(BootSetup.Extra.SIGNED_LOADER), service.setup().extras());
    }

    @Test
    void scriptGivesTheHostsAddressOnlyWhereTheInstallerMustTakeIt() {
        hosts.declare(true);
        assertFalse(get(plain(HOST + "script.ipxe")).body().contains("ingot.address"));

        var settings = new BootHost.InstallerOffer("a1", TOKEN, true, false, List.of());
        hosts.declare("192.0.2.101", FakeHosts.NETWORK, settings);
        String routed = get(plain(HOST + "script.ipxe")).body();
        assertTrue(routed.contains(" ingot.address=192.0.2.101/24 ingot.gateway=192.0.2.1 ||"), routed);

        hosts.declare("192.0.2.101", new Network("192.0.2.0/25", null, List.of(), null), settings);
        String flat = get(plain(HOST + "script.ipxe")).body();
        assertTrue(flat.contains(" ingot.address=192.0.2.101/25 ||"), flat);
    }

    @Test
    void readsTheInstallersAbilitiesFromTheBootFilesAsTheyAreNow() throws IOException {
        Path file = dir.resolve(AbilityNames.FILE_NAME);
        Files.write(file, Files.readAllBytes(Path.of("deploy/installer/root/ingot/abilities")));
        assertEquals(new BootSetup(Set.of(InstallerAbility.values()), "127.0.0.1", Set.of()), service.setup());
        Files.delete(dir.resolve("toolkit"));
        assertEquals(
                EnumSet.complementOf(EnumSet.of(InstallerAbility.BURNIN, InstallerAbility.RESCUE)),
                service.setup().abilities());
        Files.writeString(file, "mark\nfrom-a-later-release\n");
        assertEquals(Set.of(InstallerAbility.MARK), service.setup().abilities());
        Files.delete(file);
        assertEquals(new BootSetup(Set.of(), "127.0.0.1", Set.of()), service.setup());
    }

    @Test
    void scriptNamesTheInitrdForTheKernelAndRepeatsDhcpBeforeEachRetry() {
        hosts.declare(true);
        String script = get(plain(HOST + "script.ipxe")).body();
        assertTrue(script.contains(" initrd=initrd ") && script.contains("\ninitrd --name initrd "), script);
        assertTrue(script.endsWith(":again\nsleep 3\ndhcp ${port} ||\ngoto load\n"), script);
    }

    @Test
    void hostWithNothingToInstallGoesBackToItsDiskInItsOwnWay() {
        Map.of(BootFallback.EXIT, "exit 0\n", BootFallback.SANBOOT, "--drive 0x80 || exit 1\n")
                .forEach((fallback, end) -> {
                    hosts.declare(new BootHost("node-01", MAC, null, null, null, fallback, Architecture.X86_64));
                    assertTrue(get(plain(HOST + "script.ipxe")).body().endsWith(end), fallback.name());
                });
        hosts.declare(new BootHost("node-01", MAC, null, null, null, BootFallback.NOT_FOUND, Architecture.X86_64));
        assertEquals(404, get(plain(HOST + "script.ipxe")).status());
    }

    @Test
    void servesTheUefiLoaderByHttpAndCountsNoSizeProbe() throws IOException {
        hosts.declare(true);
        Files.writeString(dir.resolve("snponly.efi"), "loader");
        String url = service.loaderUrl(hosts.byMac(MAC)).toString();
        assertEquals(new Reply(200, ""), send(HttpMethod.HEAD, url, "Accept", "*/*", ""));
        assertEquals(new Reply(200, "loader"), get(plain("/snponly.efi")));
        assertEquals(List.of(), hosts.events);
        assertEquals(new Reply(200, "loader"), get(url));
        Waits.until("the fetch noted", () -> hosts.events.equals(List.of(MAC + " LOADER_FETCHED")));
    }

    @Test
    void servesNoOtherFileOfTheDirectory() {
        hosts.declare(true);
        for (String name : List.of("disk.raw.gz", "../disk.raw.gz", "..%2fdisk.raw.gz", ""))
            assertEquals(404, get(plain(HOST + name)).status(), name);
    }

    @Test
    void servesRanges() throws IOException {
        hosts.declare(true);
        Files.writeString(dir.resolve("initrd"), "0123456789");
        Map.of(
                        "bytes=2-4",
                        new Reply(206, "234"),
                        "bytes=7-",
                        new Reply(206, "789"),
                        "bytes=-2",
                        new Reply(206, "89"),
                        "bytes=8-99",
                        new Reply(206, "89"),
                        "bytes=10-",
                        new Reply(416, ""),
                        "bytes=0-1,3-4",
                        new Reply(200, "0123456789"))
                .forEach((range, reply) ->
                        assertEquals(reply, send(HttpMethod.GET, plain(HOST + "initrd"), "Range", range, ""), range));
    }

    @Test
    void imagesNeedTheToken() {
        assertEquals(200, get(imageUrl(TOKEN)).status());
        assertEquals(403, get(imageUrl("bad")).status());
    }

    @Test
    void aTokenOpensNoImageButTheOneItWasToldToWrite() throws IOException {
        Profile.Image other = Placeholders.writeImage(dir.resolve("other.raw.gz"), "another host's");
        Waits.until("verified", () -> images.state(other) instanceof ImageState.Verified);
        String own = imageUrl(TOKEN);
        String guessed =
                own.replace(image.checksum().substring(7), other.checksum().substring(7));
        assertEquals(403, get(guessed).status());
        assertEquals(404, get(guessed.substring(0, guessed.lastIndexOf('/'))).status());
        assertEquals(200, get(own).status());
    }

    @Test
    void takesCallsOnlyOverTlsAndWithAToken() {
        assertEquals(
                405,
                send(HttpMethod.POST, plain("/v1/attempts/a1/report"), "Authorization", "Bearer " + TOKEN, REPORT)
                        .status());
        assertEquals(401, call("report", "", REPORT).status());
        assertEquals(new Reply(200, "order=unknown\n"), call("report", "bad", REPORT));
        assertEquals(new Reply(400, "Bad call: boot is missing or malformed.\n"), call("written", TOKEN, ""));
        assertEquals(List.of(), hosts.calls);
    }

    @Test
    void keepsLogsAsPlainBoundedText() {
        assertEquals(403, call("log", "bad", "x").status());
        assertEquals(413, call("log", TOKEN, "x".repeat(65_537)).status());
        assertEquals(new Reply(200, ""), call("log", TOKEN, "\033[31mred\007\r\n"));
        assertEquals(List.of("red\n"), hosts.logs);
    }

    @Test
    void ordersNoWriteUntilTheImageIsCachedAgain() throws IOException {
        hosts.orders = (attempt, call) -> write(null);
        Files.delete(images.find(image.checksum()).file());
        assertEquals("order=wait\n", call("report", TOKEN, REPORT).body());

        Waits.until("image fetched again", () -> images.state(image) instanceof ImageState.Verified);
        KeyValues order = KeyValues.parse(call("report", TOKEN, REPORT).body());
        assertEquals(
                List.of("write", "/dev/sda", imageUrl(TOKEN), "gz"),
                Stream.of("order", "disk", "image.url", "image.compression")
                        .map(order::one)
                        .toList());
        assertEquals(write(null).stamp(), StampFile.read(Base64.getDecoder().decode(order.one("stamp"))));
    }

    @Test
    void ordersAnIgnitionConfigInPlaceOfFiles() throws IOException {
        Order.Write plain = write(null);
        var profile = new Profile(
                "flatcar",
                plain.profile().place(),
                image,
                List.of(),
                null,
                Profile.OnChange.HOLD,
                1,
                "{\"ignition\": {\"version\": \"3.3.0\"}}",
                new TreeMap<>());
        hosts.orders = (attempt, call) -> new Order.Write(
                plain.disk(),
                null,
                plain.host(),
                profile,
                plain.stamp(),
                plain.firstBootToken(),
                plain.secrets(),
                plain.mark(),
                plain.disable());

        KeyValues order = KeyValues.parse(call("report", TOKEN, REPORT).body());
        assertEquals("write", order.one("order"));
        assertEquals(List.of(), order.all("file"));
        assertEquals('{', Base64.getDecoder().decode(order.one("ignition"))[0]);
    }

    @Test
    void ordersAConvertedImageByTheDigestOfWhatIsServed() throws IOException {
        Path file = dir.resolve("disk.bin");
        try (var out = new BZip2CompressorOutputStream(Files.newOutputStream(file))) {
            out.write(new byte[1000]);
        }
        image = new Profile.Image(file.toUri().toString(), "sha256:" + Digests.sha256(Files.readAllBytes(file)));
        Waits.until("converted", () -> images.state(image) instanceof ImageState.Verified);
        hosts.orders = (attempt, call) -> write(null);

        KeyValues order = KeyValues.parse(call("report", TOKEN, REPORT).body());

        try (InputStream served = URI.create(order.one("image.url")).toURL().openStream()) {
            assertEquals(order.one("image.sha256"), Digests.sha256(served.readAllBytes()));
        }
        assertEquals("zst", order.one("image.compression"));
        assertEquals(
                image.checksum(),
                StampFile.read(Base64.getDecoder().decode(order.one("stamp"))).image());
    }

    @Test
    void tellsHostsTheAdvertisedAddressAndNothingWhileItMayBeOutOfDate() {
        var advertised = new BootSettings.Advertised("192.0.2.9", 80);
        service = start(new BootSettings("127.0.0.1", 0, DhcpMode.OFF, null, dir, 0, -1, 1024, advertised), key);
        hosts.declare(true);
        hosts.orders = (attempt, call) -> write(null);

        String script = get(plain(HOST + "script.ipxe")).body();
        assertTrue(script.contains("http://192.0.2.9:80/") && script.contains("ingot.server=192.0.2.9:81 "), script);
        assertFalse(script.contains("127.0.0.1"), script);
        assertEquals(
                "http://192.0.2.9:80" + HOST + "snponly.efi",
                service.loaderUrl(hosts.byMac(MAC)).toString());
        assertTrue(call("report", TOKEN, REPORT).body().contains("image.url=http://192.0.2.9:80/"));

        hosts.answering = false;
        assertEquals(503, get(plain(HOST + "script.ipxe")).status());
        assertEquals(503, call("report", TOKEN, REPORT).status());
    }

    @Test
    void runsWithoutDhcpAndTftp() throws IOException {
        Files.delete(dir.resolve("initrd"));
        Files.delete(dir.resolve("snponly.efi"));
        assertEquals(List.of("initrd", "snponly.efi"), service.missingFiles());

        service = start(settings(0, DhcpMode.OFF, 0, -1), key);
        assertEquals(List.of(-1, -1), List.of(service.dhcpPort(), service.tftpPort()));
        assertEquals(List.of("initrd"), service.missingFiles());
        assertTrue(get(plain("/boot.ipxe")).body().contains(plain("/boot/${netX/mac:hexhyp}/script.ipxe")));
    }

    @Test
    void namesThePortThatIsTakenAndFreesTheOthers() throws IOException {
        int port = service.httpPort();
        Waits.result(service.close());
        try (var taken = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            assertEquals(
                    "Can't listen for DHCP on 127.0.0.1:" + taken.getLocalPort()
                            + ": Address already in use. Stop the other program that listens there, or choose another port.",
                    refusal(settings(port, DhcpMode.SERVER, taken.getLocalPort(), 0)));
        }
        try (var taken = new ServerSocket(port + 1, 1, InetAddress.getLoopbackAddress())) {
            String message = refusal(settings(port, DhcpMode.OFF, 0, -1));
            assertTrue(message.startsWith("Can't listen for TLS on 127.0.0.1:" + taken.getLocalPort()), message);
        }
    }

    @Test
    void refusesAnAddressThatHostsCannotUse() {
        String message = refusal(new BootSettings("0.0.0.0", 0, DhcpMode.OFF, null, dir, 0, -1, 1024, null));
        assertTrue(message.contains("one IPv4 address of this machine, not 0.0.0.0"), message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "HEAD"})
    void spellsTheLengthOfAScriptAsGrubDemands(String method) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), service.httpPort())) {
            String request = method + " /grub/grub.cfg HTTP/1.1\r\nHost: ingot\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
            int length = get(plain("/grub/grub.cfg")).body().length();
            assertTrue(reply.contains("\r\nContent-Length: " + length + "\r\n"), reply);
        }
    }
}
