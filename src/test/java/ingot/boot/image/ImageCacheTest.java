package ingot.boot.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.boot.Waits;
import ingot.boot.image.CachedImage.Compression;
import ingot.fleet.Digests;
import ingot.fleet.Profile;
import ingot.status.ImageState;
import ingot.status.ImageState.Broken;
import ingot.status.ImageState.Flaw;
import ingot.status.ImageState.Verified;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ImageCacheTest {
    private static final String BODY = "a disk image ".repeat(20_000);
    private static final String DIGEST = "sha256:" + Digests.sha256(BODY);

    @TempDir
    Path dir;

    private final Vertx vertx = Vertx.vertx();
    private final Map<String, Consumer<HttpServerRequest>> pages = new ConcurrentHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private String origin;
    private ImageCache cache;

    @BeforeEach
    void start() {
        int port = Waits.result(vertx.createHttpServer()
                        .requestHandler(request -> {
                            requests.add(request.path() + " " + request.getHeader("Authorization"));
                            pages.getOrDefault(
                                            request.path(),
                                            other -> other.response()
                                                    .setStatusCode(404)
                                                    .end())
                                    .accept(request);
                        })
                        .listen(0, "127.0.0.1")
                        .toCompletionStage())
                .actualPort();
        origin = "http://127.0.0.1:" + port;
        open(Duration.ofMinutes(1));
    }

    @AfterEach
    void stop() {
        cache.close();
        Waits.result(vertx.close().toCompletionStage());
    }

    private void open(Duration stall) {
        if (cache != null) cache.close();
        cache = new ImageCache(dir.resolve("cache"), stall, Duration.ofMillis(10));
    }

    private void publish(String path, String body) {
        pages.put(path, request -> request.response().end(body));
    }

    private ImageState settled(String url, String checksum) {
        var image = new Profile.Image(url, checksum);
        Waits.until("image settled", () -> !(cache.state(image) instanceof ImageState.Fetching));
        return cache.state(image);
    }

    private ImageState local(String name, byte[] bytes) throws IOException {
        return settled(Files.write(dir.resolve(name), bytes).toUri().toString(), "sha256:" + Digests.sha256(bytes));
    }

    private Broken unfetchable(String why) {
        return new Broken(Flaw.MISSING, "The image " + origin + "/disk.raw can't be fetched: " + why + ".");
    }

    @Test
    void survivesARestartWithTheOriginDown() throws Exception {
        publish("/mirror/disk.raw", BODY);
        pages.put(
                "/disk.raw",
                request -> request.response()
                        .setStatusCode(302)
                        .putHeader("Location", "mirror/disk.raw")
                        .end());
        publish(
                "/SUMS",
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(BODY.getBytes(UTF_8)))
                        + "  disk.raw\n");
        assertEquals(new Verified(DIGEST), settled(origin + "/disk.raw?v=1", origin + "/SUMS"));

        pages.clear();
        Path leftOver = Files.writeString(dir.resolve("cache/1.part"), "half");
        open(Duration.ofMinutes(1));
        assertEquals(new Verified(DIGEST), cache.state(new Profile.Image(origin + "/disk.raw?v=1", origin + "/SUMS")));
        assertEquals(BODY, Files.readString(cache.find(DIGEST).file()));
        assertEquals(3, requests.size());
        assertFalse(Files.exists(leftOver));
    }

    @Test
    void staysBrokenWithoutShowingSecretsUntilItIsMended() {
        var image = new Profile.Image(origin.replace("//", "//me:secret@") + "/disk.raw?key=secret", DIGEST);
        List<ImageState> changes = new CopyOnWriteArrayList<>();
        cache.onChange(() -> changes.add(cache.state(image)));
        Waits.until("tried again", () -> cache.state(image) instanceof Broken && requests.size() > 2);
        publish("/disk.raw", BODY);
        Waits.until("mended", () -> cache.state(image) instanceof Verified && changes.size() == 2);
        assertEquals(List.of(unfetchable("the server answered with status 404"), new Verified(DIGEST)), changes);
        assertEquals("/disk.raw Basic bWU6c2VjcmV0", requests.get(0));
    }

    @Test
    void keepsNothingThatFailsItsChecksum() {
        publish("/disk.raw", "something else");
        publish("/SUMS", "");
        assertEquals(
                Flaw.CHECKSUM_WRONG,
                assertInstanceOf(Broken.class, settled(origin + "/disk.raw", DIGEST))
                        .flaw());
        assertEquals(
                Flaw.CHECKSUM_WRONG,
                assertInstanceOf(Broken.class, settled(origin + "/disk.raw", origin + "/SUMS"))
                        .flaw());
        assertNull(cache.find(DIGEST));
        assertNull(cache.find("sha256:" + Digests.sha256("something else")));
    }

    @Test
    void tellsACutTransferFromAWrongChecksum() {
        pages.put(
                "/disk.raw",
                request -> request.response()
                        .putHeader("Content-Length", "999999")
                        .write(BODY)
                        .onComplete(sent -> request.connection().close()));
        assertEquals(unfetchable("the transfer broke off"), settled(origin + "/disk.raw", DIGEST));
    }

    @Test
    void givesUpOnAStalledServer() {
        open(Duration.ofMillis(100));
        pages.put("/disk.raw", request -> request.response().setChunked(true).write(BODY));
        assertEquals(unfetchable("the server stays silent"), settled(origin + "/disk.raw", DIGEST));
    }

    @Test
    void followsNoRedirectToALocalFile() throws IOException {
        String file = Files.writeString(dir.resolve("disk.raw"), BODY).toUri().toString();
        pages.put(
                "/disk.raw",
                request -> request.response()
                        .setStatusCode(302)
                        .putHeader("Location", file)
                        .end());
        assertEquals(unfetchable("it redirects to a less safe kind of URL"), settled(origin + "/disk.raw", DIGEST));
    }

    @Test
    void saysWhyItCannotStore() throws IOException {
        cache.close();
        cache = new ImageCache(Files.createFile(dir.resolve("file")).resolve("cache"));
        assertEquals(
                new Broken(Flaw.MISSING, "The image can't be stored in the daemon's data directory: Not a directory."),
                local("disk.raw", new byte[9]));
    }

    @Test
    void tellsCompressionByContent() throws IOException {
        for (var kind : Map.of(
                        "1f8b0800",
                        Compression.GZ,
                        "fd377a585a00",
                        Compression.XZ,
                        "28b52ffd",
                        Compression.ZST,
                        "eb63",
                        Compression.NONE)
                .entrySet()) {
            Verified verified = assertInstanceOf(
                    Verified.class, local("disk.gz", HexFormat.of().parseHex(kind.getKey())));
            assertEquals(kind.getValue(), cache.find(verified.digest()).compression());
        }
    }

    static Stream<Arguments> unsupported() throws IOException {
        byte[] tar = ("\0".repeat(257) + "ustar" + "\0".repeat(999)).getBytes(ISO_8859_1);
        var zipped = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(zipped)) {
            out.write(tar);
        }
        return Stream.of(
                arguments("disk.img", "QFI\373".getBytes(ISO_8859_1), "is in qcow2 format"),
                arguments("disk.img", "BZh9".getBytes(ISO_8859_1), "is compressed with bz2"),
                arguments("disk.img", tar, "is a tar archive"),
                arguments("disk.gz", zipped.toByteArray(), "is a tar archive"),
                arguments("disk.tar.xz", HexFormat.of().parseHex("fd377a585a00"), "is a tar archive"),
                arguments("disk.img", new byte[0], "is empty"));
    }

    @ParameterizedTest(name = "{0} {2}")
    @MethodSource("unsupported")
    void refusesWhatWouldNotBoot(String name, byte[] bytes, String words) throws IOException {
        Broken broken = assertInstanceOf(Broken.class, local(name, bytes));
        assertEquals(Flaw.UNSUPPORTED, broken.flaw());
        assertTrue(broken.detail().contains(words), broken.detail());
    }
}
