package ingot.boot.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.boot.KeyValues;
import ingot.boot.image.CachedImage.Compression;
import ingot.fleet.Profile;
import ingot.status.report.ImageContents;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Manages the files in the image cache's directory.
 *
 * <p>{@code HEX.img} is a verified image, and {@code HEX.ITS-OWN-HEX.zst} is a converted one. {@code KEY.ref} records
 * which image a URL and checksum led to. Each file gets its name only once it is complete and synced, so a crash leaves
 * no partial file under these names; {@link CheckedFiles} finds later damage. A file's modification time is when it was
 * last known to be in use. The directory for firmware files has the same layout, but nothing in it is converted.
 */
final class ImageStore {
    private static final String FORMAT = "1";
    private static final String HEX = "[0-9a-f]{64}";

    final CheckedFiles checked = new CheckedFiles(System::nanoTime);

    private final Path dir;
    private final FileKind kind;
    private final Map<String, Download> downloads = new ConcurrentHashMap<>();
    /**
     * The images that were found unusable, by checksum. They are not fetched again, since the same bytes would be
     * refused again.
     */
    private final Map<Checksum, UnusableImage> refused = new ConcurrentHashMap<>();

    private final Map<String, ImageContents> contents = new ConcurrentHashMap<>();

    ImageStore(Path dir, FileKind kind) {
        this.kind = kind;
        this.dir = dir.toAbsolutePath();
    }

    /** Deletes temporary files, and returns the digest for each key whose image is in the cache. */
    Map<String, String> recover() throws IOException {
        Map<String, String> digests = new HashMap<>();
        Files.createDirectories(dir);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(dir)) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                if (name.endsWith(".part")) Files.deleteIfExists(file);
                if (!name.endsWith(".ref")) continue;
                String key = name.replace(".ref", "");
                for (String sha256 : ref(key).all("sha256")) {
                    if (find(sha256) != null) digests.put(key, sha256);
                }
            }
        }
        return digests;
    }

    @Nullable
    CachedImage find(String sha256) {
        if (!sha256.matches(HEX)) return null;
        Path file = dir.resolve(sha256 + ".img");
        if (kind == FileKind.FIRMWARE)
            return Files.exists(file) ? new CachedImage(file, sha256, sha256, Compression.NONE) : null;
        try {
            if (Files.exists(file)) return new CachedImage(file, sha256, sha256, ImageFormats.compression(file));
            try (DirectoryStream<Path> files = Files.newDirectoryStream(dir, sha256 + ".*.zst")) {
                for (Path converted : files) {
                    String own = converted.getFileName().toString().split("\\.", -1)[1];
                    if (own.matches(HEX)) return new CachedImage(converted, sha256, own, Compression.ZST);
                }
            }
            return null;
        } catch (IOException e) {
            return null;
        }
    }

    /** Returns whether the image is in the cache and intact. The answer may take as long as reading the whole file. */
    boolean verify(String sha256) {
        CachedImage image = find(sha256);
        if (image == null) checked.forget(sha256);
        boolean intact = image != null && checked.verify(image);
        if (intact) inspect(sha256);
        return intact;
    }

    /** Returns what is inside the image, or null until the image has been verified. */
    @Nullable
    ImageContents contents(String sha256) {
        return contents.get(sha256);
    }

    private void inspect(String sha256) {
        CachedImage image = contents.containsKey(sha256) ? null : find(sha256);
        if (image == null) return;
        contents.put(sha256, kind == FileKind.IMAGE ? ImageInspection.of(image.file(), dir) : ImageContents.UNKNOWN);
    }

    /** Downloads the image that the checksum now names, unless it is already in the cache, and returns its SHA-256. */
    String fetch(String key, Profile.Image image, Duration stall) throws ImageException, IOException {
        ImageSource source = ImageSource.of(kind, image.url());
        Checksum expected = Checksum.resolve(image.checksum(), source, stall);
        Files.createDirectories(dir);
        KeyValues known = ref(key);
        if (known.all("checksum").equals(List.of(expected.hex())) && verify(known.one("sha256")))
            return known.one("sha256");
        Download download = downloads.computeIfAbsent(
                key, absent -> new Download(dir, key, kind, Checksum.describe(image.checksum())));
        String sha256 = verify(expected.hex()) ? expected.hex() : download(download, source, expected, stall);
        KeyValues ref =
                new KeyValues().add("format", FORMAT).add("sha256", sha256).add("checksum", expected.hex());
        publish(Files.writeString(dir.resolve(key + ".ref.part"), ref.text()), key + ".ref");
        return sha256;
    }

    /**
     * Marks the files of these keys as in use, and deletes the files that have been unused for longer than
     * {@code keep}. Returns the keys and digests whose files were deleted.
     */
    Set<String> evict(Set<String> keys, Duration keep) throws IOException {
        downloads.keySet().retainAll(keys);
        Set<String> used = new HashSet<>(keys);
        for (String key : keys) used.addAll(ref(key).all("sha256"));
        Set<String> gone = new HashSet<>();
        Instant now = Instant.now();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(dir, "*.{img,zst,ref,download,resume}")) {
            for (Path file : files) {
                String owner = file.getFileName().toString().split("\\.", -1)[0];
                if (!owner.matches(HEX)) continue;
                if (used.contains(owner)) checked.touch(owner, file, now);
                else if (Files.getLastModifiedTime(file).toInstant().plus(keep).isBefore(now)) {
                    Files.delete(file);
                    checked.forget(owner);
                    contents.remove(owner);
                    gone.add(owner);
                }
            }
        }
        return gone;
    }

    private KeyValues ref(String key) throws IOException {
        try {
            KeyValues ref = KeyValues.parse(new String(Files.readAllBytes(dir.resolve(key + ".ref")), UTF_8));
            return ref.all("format").equals(List.of(FORMAT)) ? ref : new KeyValues();
        } catch (NoSuchFileException e) {
            return new KeyValues();
        }
    }

    private String download(Download download, ImageSource source, Checksum expected, Duration stall)
            throws ImageException, IOException {
        UnusableImage known = refused.get(expected);
        if (known != null) throw known.of(source);
        String sha256 = null;
        try {
            sha256 = download.complete(source, expected, stall);
            if (!verify(sha256)) keep(download.file, sha256);
            download.discard();
            inspect(sha256);
            return sha256;
        } catch (UnusableImage e) {
            // The refusal is remembered only if the bytes were verified. Otherwise they may not be what the checksum
            // names.
            if (sha256 != null) refused.put(expected, e);
            if (!Thread.currentThread().isInterrupted()) download.discard();
            throw e.of(source);
        }
    }

    private void keep(Path file, String sha256) throws IOException, UnusableImage {
        if (kind == FileKind.FIRMWARE || !Conversion.isNeeded(file)) {
            checked.add(sha256, publish(file, sha256 + ".img"));
            return;
        }
        Path part = Files.createTempFile(dir, null, ".part");
        try {
            Conversion.convert(file, part);
            checked.add(sha256, publish(part, sha256 + "." + Checksum.sha256(part) + ".zst"));
        } finally {
            Files.deleteIfExists(part);
        }
    }

    private Path publish(Path file, String name) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
        return Files.move(file, dir.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }
}
