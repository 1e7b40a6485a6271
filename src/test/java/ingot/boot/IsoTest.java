package ingot.boot;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.ServedFixture;
import ingot.boot.harness.Waits;
import ingot.fleet.Architecture;
import ingot.status.host.Attempt;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reads an attempt's ISO from the boot service, as a BMC does. */
class IsoTest extends ServedFixture {
    private final HttpClient client = HttpClient.newHttpClient();
    private Path base;
    private URI url;

    @BeforeEach
    void offerAnIso() {
        base = dir.resolve(BaseIso.NAME);
        url = service.isoUrl(FakeHosts.ATTEMPT, FakeHosts.ISO_KEY);
        offer(new Attempt.Media("192.0.2.101/24", "192.0.2.1", 100));
    }

    private void offer(Attempt.Media network) {
        hosts.iso = new BootIso(FakeHosts.MAC, FakeHosts.INSTALLER, network, Architecture.X86_64);
    }

    private HttpResponse<byte[]> ask(String method, String range) throws Exception {
        var request = HttpRequest.newBuilder(url)
                .timeout(Duration.ofSeconds(30))
                .method(method, HttpRequest.BodyPublishers.noBody());
        if (!range.isEmpty()) request.header("Range", "bytes=" + range);
        return client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    }

    private String settings(String network) {
        return "set arguments='console=tty0 console=ttyS0,115200 ingot.server=127.0.0.1:%d ingot.pin=%s ingot.attempt=a1 ingot.token=70ce ingot.mac=%s%s'"
                .formatted(tlsPort(), pin(), FakeHosts.MAC, network);
    }

    @Test
    void everyRangeIsOfTheBaseWithOnlyItsSettingsReplaced() throws Exception {
        offer(new Attempt.Media(null, null, null));
        byte[] expected = Files.readAllBytes(base);
        int at = (int) BaseIso.in(dir, Architecture.X86_64).settingsAt();
        int end = at + BaseIso.SECTOR;
        byte[] noise = new byte[expected.length - end];
        new Random(1).nextBytes(noise);
        System.arraycopy(noise, 0, expected, end, noise.length);
        Files.write(base, expected);
        System.arraycopy("%-2047s\n".formatted(settings("")).getBytes(US_ASCII), 0, expected, at, BaseIso.SECTOR);

        assertArrayEquals(expected, ask("GET", "").body());
        List<Integer> edges = List.of(0, at - 1, at, at + 1, end - 1, end, end + 1, expected.length);
        for (int from : edges) {
            for (int to : edges.subList(edges.indexOf(from) + 1, edges.size())) {
                String range = from + "-" + (to - 1);
                HttpResponse<byte[]> part = ask("GET", range);
                assertEquals(206, part.statusCode(), range);
                assertEquals(
                        List.of("bytes " + range + "/" + expected.length),
                        part.headers().allValues("Content-Range"));
                assertArrayEquals(Arrays.copyOfRange(expected, from, to), part.body(), range);
            }
        }
    }

    @Test
    void aLookAtTheIsoIsToldApartFromReadingTheInstaller() throws Exception {
        HttpResponse<byte[]> head = ask("HEAD", "");
        assertEquals(
                Files.size(base),
                head.headers().firstValueAsLong("Content-Length").orElseThrow());
        assertEquals(List.of("bytes"), head.headers().allValues("Accept-Ranges"));
        ask("GET", "0-40000");
        assertEquals(List.of("a1 ISO_OPENED", "a1 ISO_OPENED"), hosts.events);
        ask("GET", "40001-");
        Waits.until("the read", () -> hosts.events.contains("a1 ISO_READ"));
    }

    @Test
    void theInstallersTokenDoesNotOpenIt() throws Exception {
        url = service.isoUrl(FakeHosts.ATTEMPT, FakeHosts.TOKEN);
        assertEquals(404, ask("GET", "").statusCode());
        assertEquals(List.of(), hosts.events);
    }

    @Test
    void aBaseThatCannotBeUsedIsNamed() throws Exception {
        assertNull(service.isoObstacle());
        byte[] good = Files.readAllBytes(base);
        assertRefused(Arrays.copyOf(good, good.length - 1), "is cut short");
        assertRefused(new byte[0], "is cut short");
        assertRefused(new byte[good.length], "is not an ISO");
        Arrays.fill(good, BaseIso.DESCRIPTOR_AT + BaseIso.SECTOR, good.length, (byte) 0xff);
        assertRefused(good, "has no ingot.cfg of 2048 bytes");
    }

    private void assertRefused(byte[] bytes, String why) throws Exception {
        Files.write(base, bytes);
        assertEquals("ingot.iso in the daemon's --boot-files " + why + ".", service.isoObstacle());
        assertEquals(503, ask("GET", "").statusCode());
    }

    @Test
    @Tag("outside")
    void xorrisoReadsTheSettingsFromAnIsoThatItMade() throws Exception {
        Path tree = Files.createDirectory(dir.resolve("tree"));
        byte[] initrd = new byte[3_000_000];
        new Random(1).nextBytes(initrd);
        Files.write(tree.resolve("initrd"), initrd);
        Files.writeString(tree.resolve("ingot.cfg"), " ".repeat(BaseIso.SECTOR));
        xorriso("-as", "mkisofs", "-r", "-o", BaseIso.NAME, "tree");

        Files.write(dir.resolve("served.iso"), ask("GET", "").body());
        xorriso("-osirrox", "on", "-indev", "served.iso", "-extract", "/", "read");
        assertEquals(
                settings(" ingot.address=192.0.2.101/24 ingot.gateway=192.0.2.1 ingot.vlan=100"),
                Files.readString(dir.resolve("read/ingot.cfg")).strip());
        assertArrayEquals(initrd, Files.readAllBytes(dir.resolve("read/initrd")));
    }

    private void xorriso(String... arguments) throws IOException, InterruptedException {
        var command = new ProcessBuilder("xorriso").directory(dir.toFile()).redirectErrorStream(true);
        command.command().addAll(List.of(arguments));
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), US_ASCII);
        assertEquals(0, process.waitFor(), output);
    }
}
