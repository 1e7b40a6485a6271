package ingot.boot.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.FirmwareFile;
import ingot.boot.harness.ServedFixture;
import ingot.boot.harness.Waits;
import ingot.fleet.Profile;
import ingot.status.report.ImageState;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FirmwareCacheTest extends ServedFixture {
    private static final byte[] BYTES = "0123456789".getBytes(UTF_8);

    private Profile.Image publish(String name, byte[] bytes) throws IOException {
        Path file = Files.write(dir.resolve(name), bytes);
        return new Profile.Image(file.toUri().toString(), "sha256:" + Checksum.sha256(file));
    }

    private static ImageState settled(FirmwareCache cache, Profile.Image file) {
        Waits.until("the download ends", () -> !(cache.state(file) instanceof ImageState.Fetching));
        return cache.state(file);
    }

    private static FirmwareFile found(FirmwareCache cache, Profile.Image file) {
        assertEquals(new ImageState.Verified(file.checksum()), settled(cache, file));
        return requireNonNull(cache.find(file));
    }

    private static HttpResponse<String> ask(String method, URI url, String... headers) {
        var request = HttpRequest.newBuilder(url).method(method, HttpRequest.BodyPublishers.noBody());
        if (headers.length > 0) request.headers(headers);
        return Waits.result(HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()));
    }

    /** The files begin as gzip, xz, zstd, bzip2, qcow2 and zip do, and are long enough for an image's early check. */
    @ParameterizedTest
    @ValueSource(strings = {"1f8b08", "fd377a585a00", "28b52ffd", "425a6839", "514649fb00000003", "504b0304"})
    void keepsAFileAsItIsWhateverItLooksLike(String start) throws IOException {
        byte[] bytes = Arrays.copyOf(HexFormat.of().parseHex(start), 3 << 20);
        Profile.Image file = publish("bios.qcow2.bz2", bytes);
        assertArrayEquals(bytes, Files.readAllBytes(found(firmware, file).path()));
    }

    @Test
    void anImageWithTheSameDigestIsAnotherFile() throws IOException {
        Path ofImage = requireNonNull(images.find(image.checksum())).file();
        Path copy = found(firmware, image).path();
        assertNotEquals(ofImage, copy);
        assertEquals(-1, Files.mismatch(dir.resolve("disk.raw.gz"), copy));
    }

    @Test
    void theListenersOfImagesHearOfAFirmwareFile() throws IOException {
        Profile.Image file = publish("bios.bin", BYTES);
        var heard = new CompletableFuture<ImageState>();
        images.onChange(() -> {
            if (firmware.state(file) instanceof ImageState.Verified verified) heard.complete(verified);
        });
        firmware.state(file);
        assertEquals(new ImageState.Verified(file.checksum()), Waits.result(heard));
    }

    @Test
    void aBmcPullsTheFileWholeOrInRangesWhileAProfileNamesIt() throws IOException {
        Profile.Image file = publish("BIOS 2.4.EXE", BYTES);
        URI url = requireNonNull(found(firmware, file).url());
        assertTrue(url.toString().matches(plain("/firmware/[0-9a-f]{32}/BIOS_2.4.EXE")), url::toString);
        firmware.inUse(List.of(file, file));

        assertEquals("0123456789", ask("GET", url).body());
        assertEquals(List.of("10"), ask("HEAD", url).headers().allValues("Content-Length"));
        assertEquals("234", ask("GET", url, "Range", "bytes=2-4").body());
        assertEquals(405, ask("PUT", url).statusCode());
        assertEquals(404, ask("GET", url.resolve("other.bin")).statusCode());

        firmware.inUse(List.of());
        assertEquals(404, ask("GET", url).statusCode());
    }

    @Test
    void aCopyThatChangedOnDiskIsNeitherFoundNorServedUntilItIsFetchedAgain() throws IOException {
        Profile.Image file = publish("bmc.bin", BYTES);
        FirmwareFile before = found(firmware, file);
        Files.delete(dir.resolve("bmc.bin"));
        Files.writeString(before.path(), "9876543210");
        // The file system's clock is coarse, and may not have moved since the download.
        Files.setLastModifiedTime(before.path(), FileTime.from(Instant.now().plusSeconds(1)));

        assertNull(firmware.find(file));
        assertEquals(503, ask("GET", requireNonNull(before.url())).statusCode());

        publish("bmc.bin", BYTES);
        Waits.until("the file is fetched again", () -> firmware.find(file) != null);
        assertArrayEquals(BYTES, Files.readAllBytes(before.path()));
    }

    @Test
    void aRestartKeepsTheFileAndItsPathAndNeedsNoBootService() throws IOException {
        Profile.Image file = publish("bmc.bin", BYTES);
        FirmwareFile before = found(firmware, file);
        firmware.close();
        Files.delete(dir.resolve("bmc.bin"));
        try (var again = new FirmwareCache(dir.resolve("firmware"), images, path -> null)) {
            again.inUse(List.of(file));
            assertEquals(file, again.offeredAt(requireNonNull(before.url()).getPath()));
            assertEquals(new FirmwareFile(before.path(), "bmc.bin", null), found(again, file));
        }
    }

    @Test
    void aWrongChecksumIsNamedAndATokenIsNot() throws IOException {
        int port = Waits.result(vertx.createHttpServer()
                        .requestHandler(request -> request.response().end(Buffer.buffer(BYTES)))
                        .listen(0, "127.0.0.1")
                        .toCompletionStage())
                .actualPort();
        String url = "http://127.0.0.1:" + port + "/bmc.bin";
        var wrong = new Profile.Image(url + "?token=hunter2", "sha256:" + "0".repeat(64));
        assertEquals(
                new ImageState.Broken(
                        ImageState.Flaw.CHECKSUM_WRONG,
                        "The firmware file " + url + " does not have the checksum " + "0".repeat(64) + "."),
                settled(firmware, wrong));
        assertNull(firmware.find(wrong));

        var right = new Profile.Image(wrong.url(), publish("bmc.bin", BYTES).checksum());
        assertFalse(found(firmware, right).toString().contains("hunter2"));
    }

    @ParameterizedTest
    @CsvSource({
        "https://a.example/x/bmc.tar.gz?token=a/b.c#d, bmc.tar.gz",
        "https://a.example/bmc.bin;session=hunter2, bmc.bin",
        "https://a.example/a%22%0D%0A%C3%A4.fwpkg, a____.fwpkg",
        "https://a.example/-rf.bin, _rf.bin",
        "https://a.example/x/.., firmware.bin",
        "https://a.example?file=bmc.bin, firmware.bin"
    })
    void theNameIsTheEndOfThePathMadeSafe(String url, String name) {
        assertEquals(name, FirmwareCache.name(new Profile.Image(url, "")));
    }

    @Test
    void aLongNameKeepsItsEnding() {
        var file = new Profile.Image("https://a.example/" + "a".repeat(500) + ".bin", "");
        assertEquals("a".repeat(96) + ".bin", FirmwareCache.name(file));
    }
}
