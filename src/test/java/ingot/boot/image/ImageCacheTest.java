package ingot.boot.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.boot.harness.Waits;
import ingot.boot.image.CachedImage.Compression;
import ingot.fleet.Digests;
import ingot.fleet.Profile;
import ingot.harness.Retained;
import ingot.status.report.ImageState;
import ingot.status.report.ImageState.Broken;
import ingot.status.report.ImageState.Flaw;
import ingot.status.report.ImageState.Verified;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the image cache against an HTTP server on loopback. */
class ImageCacheTest {
    private static final String BODY = "a disk image ".repeat(20_000);
    private static final String DIGEST = "sha256:" + Digests.sha256(BODY);

    @TempDir
    Path dir;

    private final Vertx vertx = Vertx.vertx();
    private final Map<String, Consumer<HttpServerRequest>> pages = new ConcurrentHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private String origin;
    private Duration recheck = Duration.ofHours(1);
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
        cache = new ImageCache(dir.resolve("cache"), FileKind.IMAGE, stall, Duration.ofMillis(10), recheck);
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
        assertEquals(new Verified(DIGEST), settled(origin + "/disk.raw?v=1", origin + "/SUMS"));
        assertEquals(BODY, Files.readString(cache.find(DIGEST).file()));
        assertEquals(3, requests.size());
        assertFalse(Files.exists(leftOver));
    }

    @Test
    void staysBrokenWithoutShowingSecretsUntilItIsFixed() {
        var image = new Profile.Image(origin.replace("//", "//me:secret@") + "/disk.raw?key=secret", DIGEST);
        List<ImageState> changes = new CopyOnWriteArrayList<>();
        cache.onChange(() -> changes.add(cache.state(image)));
        Waits.until("tried again", () -> cache.state(image) instanceof Broken && requests.size() > 2);
        publish("/disk.raw", BODY);
        Waits.until("fixed", () -> cache.state(image) instanceof Verified && changes.size() == 2);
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
    void quotesNothingOfAFileThatIsNamedAsItsChecksumFile() throws IOException {
        publish("/disk.raw", BODY);
        Path token = Files.writeString(dir.resolve("api-token"), "5e".repeat(32) + "\n");
        assertEquals(
                new Broken(
                        Flaw.CHECKSUM_WRONG,
                        "The image " + origin + "/disk.raw does not have the checksum that its checksum file gives."),
                settled(origin + "/disk.raw", token.toUri().toString()));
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
    void followsNoRedirectOfAChecksumFileToPlainHttpBeyondLoopback() {
        publish("/disk.raw", BODY);
        publish("/elsewhere", DIGEST);
        // 0.0.0.0 is not a loopback address, yet a request to it would reach only this test's own server.
        pages.put(
                "/SUMS",
                request -> request.response()
                        .setStatusCode(302)
                        .putHeader("Location", origin.replace("127.0.0.1", "0.0.0.0") + "/elsewhere")
                        .end());
        assertEquals(
                new Broken(
                        Flaw.MISSING,
                        "The checksum file " + origin
                                + "/SUMS can't be fetched: it would come over plain HTTP from another machine."),
                settled(origin + "/disk.raw", origin + "/SUMS"));
    }

    enum Damage {
        CUT,
        SAME_LENGTH,
        DELETED;

        void apply(Path file) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            bytes[bytes.length / 2] ^= 1;
            if (this == DELETED) Files.delete(file);
            else {
                Files.write(file, this == CUT ? Arrays.copyOf(bytes, bytes.length / 2) : bytes);
                // A file's times are coarse, and a test is quick enough to write twice within one tick.
                Files.setLastModifiedTime(file, FileTime.from(Instant.now().plusSeconds(1)));
            }
        }
    }

    static Stream<Arguments> damages() {
        return Stream.of(Damage.values())
                .flatMap(damage -> Stream.of(
                        arguments(damage, false, false),
                        arguments(damage, false, true),
                        arguments(damage, true, false),
                        arguments(damage, true, true)));
    }

    @ParameterizedTest(name = "{0}, converted: {1}, restarted: {2}")
    @MethodSource("damages")
    void fetchesADamagedFileAnewAndNeverCallsItVerified(Damage damage, boolean converted, boolean restarted)
            throws IOException {
        byte[] published = converted ? Qcow2Files.image().array() : Qcow2Files.disk();
        String digest =
                assertInstanceOf(Verified.class, local("disk", published)).digest();
        var image = new Profile.Image(dir.resolve("disk").toUri().toString(), digest);
        Path file = cache.find(digest).file();
        byte[] whole = Files.readAllBytes(file);

        damage.apply(file);
        if (restarted) open(Duration.ofMinutes(1));

        assertEquals(new ImageState.Fetching(), cache.state(image));
        assertEquals(new Verified(digest), settled(image.url(), digest));
        assertArrayEquals(whole, Files.readAllBytes(cache.find(digest).file()));
    }

    @Test
    void servesNoDamagedFileWhileItsServerIsDown() throws IOException {
        publish("/disk.raw", BODY);
        settled(origin + "/disk.raw", DIGEST);
        pages.clear();
        Damage.SAME_LENGTH.apply(cache.find(DIGEST).file());

        assertNull(cache.find(DIGEST));
        assertEquals(unfetchable("the server answered with status 404"), settled(origin + "/disk.raw", DIGEST));
    }

    @Test
    void keepsAWholeFileThatWasOnlyTouched() throws IOException {
        publish("/disk.raw", BODY);
        settled(origin + "/disk.raw", DIGEST);
        Files.setLastModifiedTime(cache.find(DIGEST).file(), FileTime.from(Instant.EPOCH));

        assertEquals(new Verified(DIGEST), settled(origin + "/disk.raw", DIGEST));
        assertEquals(1, requests.size());
    }

    @Test
    void saysWhyItCannotStore() throws IOException {
        cache.close();
        cache = new ImageCache(Files.createFile(dir.resolve("file")).resolve("cache"));
        assertEquals(
                new Broken(Flaw.MISSING, "The image can't be stored in the daemon's data directory: Not a directory."),
                local("disk.raw", new byte[9]));
    }

    @ParameterizedTest
    @CsvSource({"plain,NONE", "gz,GZ", "xz,XZ", "zstd,ZST", "bzip2,ZST"})
    void tellsFormatAndCompressionByContent(String format, Compression rawIsServedAs) throws IOException {
        assertServed(Qcow2Files.compressed(format, Qcow2Files.disk()), rawIsServedAs);
        assertServed(Qcow2Files.compressed(format, Qcow2Files.image().array()), Compression.ZST);
    }

    private void assertServed(byte[] published, Compression compression) throws IOException {
        String digest = "sha256:" + Digests.sha256(published);
        assertEquals(new Verified(digest), local("disk.gz", published));
        open(Duration.ofMinutes(1));
        Waits.until("checked after the restart", () -> cache.find(digest) != null);
        CachedImage served = cache.find(digest);
        assertEquals(compression, served.compression());
        assertEquals(Digests.sha256(Files.readAllBytes(served.file())), served.fileSha256());
        try (InputStream in = ImageFormats.decompressed(served.file())) {
            assertArrayEquals(Qcow2Files.disk(), in.readAllBytes());
        }
    }

    /** Interrupts a download and restarts the cache. Returns how many bytes of the image the cache has kept. */
    private long cutAndRestart(String header, String validator) throws IOException {
        cache.close();
        // This cache must not try again, or its request would be mistaken for one from the restarted cache.
        cache = new ImageCache(
                dir.resolve("cache"), FileKind.IMAGE, Duration.ofMinutes(1), Duration.ofMinutes(1), recheck);
        pages.put("/disk.raw", request -> {
            request.response()
                    .putHeader(header, validator)
                    .putHeader("Content-Length", "" + BODY.length())
                    .write(BODY.substring(0, 150_000))
                    .onComplete(sent -> request.connection().close());
        });
        assertInstanceOf(Broken.class, settled(origin + "/disk.raw", DIGEST));
        open(Duration.ofMinutes(1));
        return Files.size(cached().stream()
                .filter(file -> file.toString().endsWith(".download"))
                .findFirst()
                .orElseThrow());
    }

    private List<Path> cached() throws IOException {
        try (Stream<Path> files = Files.list(dir.resolve("cache"))) {
            return files.toList();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"ETag | \"one\"", "Last-Modified | Tue, 01 Sep 2026 10:00:00 GMT"})
    void resumesACutDownloadAcrossARestart(String header, String validator) throws IOException {
        long have = cutAndRestart(header, validator);
        List<String> asked = new CopyOnWriteArrayList<>();
        pages.put("/disk.raw", request -> {
            asked.add(request.getHeader("Range") + " " + request.getHeader("If-Range"));
            request.response()
                    .setStatusCode(206)
                    .putHeader("Content-Range", "bytes " + have + "-" + (BODY.length() - 1) + "/" + BODY.length())
                    .end(BODY.substring((int) have));
        });
        assertEquals(new Verified(DIGEST), settled(origin + "/disk.raw", DIGEST));
        assertEquals(List.of("bytes=" + have + "- " + validator), asked);
        assertEquals(2, cached().size(), "The image and its ref");
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 206, 416})
    void startsOverWhereTheServerCannotResume(int status) throws IOException {
        cutAndRestart("ETag", "\"one\"");
        pages.put(
                "/disk.raw",
                request -> request.response()
                        .setStatusCode(request.getHeader("Range") == null ? 200 : status)
                        .end(BODY));
        assertEquals(new Verified(DIGEST), settled(origin + "/disk.raw", DIGEST));
    }

    @Test
    void downloadsAMismatchThreeTimesAndThenOnlyOnceItHasChanged() {
        var image = new Profile.Image(origin + "/disk.raw", DIGEST);
        pages.put(
                "/disk.raw",
                request -> request.response().putHeader("ETag", "\"one\"").end(requests.size() <= 3 ? "wrong" : BODY));
        Waits.until("asked five times", () -> cache.state(image) instanceof Broken && requests.size() >= 5);
        pages.put(
                "/disk.raw",
                request -> request.response().putHeader("ETag", "\"two\"").end(BODY));
        Waits.until("fixed", () -> cache.state(image) instanceof Verified);
    }

    @Test
    void followsItsChecksumFileAndIsSilentOtherwise() {
        recheck = Duration.ofMillis(1);
        open(Duration.ofMinutes(1));
        var image = new Profile.Image(origin + "/disk.raw", origin + "/SUMS");
        List<ImageState> changes = new CopyOnWriteArrayList<>();
        cache.onChange(() -> changes.add(cache.state(image)));
        publish("/disk.raw", BODY);
        publish("/SUMS", DIGEST);
        Waits.until("looked again", () -> cache.state(image) instanceof Verified && requests.size() > 4);
        pages.clear();
        Waits.until("looked in vain", () -> cache.state(image) instanceof Verified && requests.size() > 8);
        assertEquals(1, Collections.frequency(requests, "/disk.raw null"));

        publish("/disk.raw", "the next");
        publish("/SUMS", Digests.sha256("the next"));
        Waits.until("followed", () -> cache.state(image) instanceof Verified && changes.size() == 2);
        assertEquals(List.of(new Verified(DIGEST), new Verified("sha256:" + Digests.sha256("the next"))), changes);
        assertEquals(BODY.length(), cache.find(DIGEST).file().toFile().length(), "An install may still be reading it");
    }

    @Test
    void evictsWhatNoProfileHasUsedForAWeek() throws IOException {
        String used = assertInstanceOf(
                        Verified.class, local("used", Qcow2Files.image().array()))
                .digest();
        String old = assertInstanceOf(Verified.class, local("old", new byte[1])).digest();
        for (Path file : cached())
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(8))));
        String recent =
                assertInstanceOf(Verified.class, local("recent", new byte[2])).digest();

        cache.inUse(List.of(new Profile.Image(dir.resolve("used").toUri().toString(), used)));

        Waits.until("evicted", () -> dir.resolve("cache").toFile().list().length == 4);
        Waits.until("checked again, since the test changed its time", () -> cache.find(used) != null);
        assertEquals(
                List.of(true, false, true),
                Stream.of(used, old, recent)
                        .map(digest -> cache.find(digest) != null)
                        .toList());
        assertEquals(new Verified(old), local("old", new byte[1]));
    }

    @Test
    void forgetsAnImageThatNeverCameOnceNoProfileNamesIt() {
        recheck = Duration.ZERO;
        open(Duration.ofMinutes(1));
        assertInstanceOf(ImageState.Broken.class, settled(origin + "/absent", DIGEST));
        assertEquals(List.of(1, 1), remembered());
        Waits.until("it is forgotten", () -> {
            cache.inUse(List.of());
            return remembered().equals(List.of(0, 0));
        });
    }

    @SuppressWarnings("SynchronizeOnNonFinalField") // The cache locks on itself.
    private List<Integer> remembered() {
        synchronized (cache) {
            Map<String, Integer> kept = Retained.by(cache);
            return List.of(kept.get("ImageCache.entries"), kept.get("ImageStore.downloads"));
        }
    }

    static Stream<Arguments> unsupported() throws IOException {
        byte[] tar = ("\0".repeat(257) + "ustar" + "\0".repeat(999)).getBytes(ISO_8859_1);
        var zipped = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(zipped)) {
            out.write(tar);
        }
        return Stream.of(
                arguments("disk.img", "QFI\373".getBytes(ISO_8859_1), "is a corrupt qcow2"),
                arguments("disk.img", "BZh9".getBytes(ISO_8859_1), "can't be decompressed"),
                arguments("disk.img", tar, "is a tar archive"),
                arguments("disk.gz", zipped.toByteArray(), "is a tar archive"),
                arguments("disk.tar.xz", Qcow2Files.compressed("xz", tar), "is a tar archive"),
                arguments("disk.xz", HexFormat.of().parseHex("fd377a585a00"), "can't be decompressed"),
                arguments("disk.xz", Qcow2Files.compressed("xz", zipped.toByteArray()), "is compressed twice"),
                arguments(
                        "disk.zst",
                        Qcow2Files.compressed(
                                "zstd", Qcow2Files.image().putLong(8, 200).array()),
                        "names a backing file"),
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
