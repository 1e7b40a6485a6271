package ingot.boot.image;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.logging.Logger;

/**
 * Remembers which cached images this process has found intact, by each image's digest. Nothing is stored on disk, so
 * every image is hashed again after the daemon starts.
 */
final class CheckedFiles {
    private static final Logger LOG = Logger.getLogger(CheckedFiles.class.getName());

    /**
     * How long a check stays valid. Checks expire because a disk can lose data without changing a file's size or times.
     */
    static final Duration VALID_FOR = Duration.ofHours(2);

    enum Status {
        INTACT,
        /** The check is still valid but should be repeated now, so that an image in use never becomes unknown. */
        DUE,
        UNKNOWN
    }

    private record Check(Path file, Map<String, Object> attributes, long nanos) {}

    private final Map<String, Check> checks = new ConcurrentHashMap<>();
    private final LongSupplier nanoTime;

    CheckedFiles(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    /**
     * Returns what is known about the image's file. This costs one {@code stat} and reads no content, so the engine's
     * loop may call it.
     */
    synchronized Status status(String sha256) {
        Check check = checks.get(sha256);
        if (check == null || !unchanged(check)) return Status.UNKNOWN;
        long age = nanoTime.getAsLong() - check.nanos();
        if (age >= VALID_FOR.toNanos()) return Status.UNKNOWN;
        return age >= VALID_FOR.toNanos() / 2 ? Status.DUE : Status.INTACT;
    }

    /**
     * Returns whether the image is intact. The file is hashed unless it was checked recently, and deleted if it is
     * damaged.
     */
    boolean verify(CachedImage image) {
        if (status(image.sha256()) == Status.INTACT) return true;
        try {
            Map<String, Object> before = attributes(image.file());
            if (Checksum.sha256(image.file()).equals(image.fileSha256())) {
                checks.put(image.sha256(), new Check(image.file(), before, nanoTime.getAsLong()));
                return true;
            }
            forget(image.sha256());
            LOG.warning("The cached file " + image.file() + " is damaged, so the daemon fetches it again.");
            // A download may have replaced the file meanwhile.
            if (before.equals(attributes(image.file()))) Files.delete(image.file());
        } catch (IOException e) {
            // The file is kept, because the read error may pass and the image's server may no longer have the image.
            forget(image.sha256());
        }
        return false;
    }

    /** Records as intact a file that the caller has just hashed. */
    void add(String sha256, Path file) throws IOException {
        checks.put(sha256, new Check(file, attributes(file), nanoTime.getAsLong()));
    }

    /** Sets the modification time of a file in the cache, without invalidating the image's check. */
    synchronized void touch(String sha256, Path file, Instant time) throws IOException {
        Check check = checks.get(sha256);
        boolean valid = check != null && check.file().equals(file) && unchanged(check);
        Files.setLastModifiedTime(file, FileTime.from(time));
        if (check != null && valid) checks.replace(sha256, check, new Check(file, attributes(file), check.nanos()));
    }

    void forget(String sha256) {
        checks.remove(sha256);
    }

    void forgetAll() {
        checks.clear();
    }

    private static boolean unchanged(Check check) {
        try {
            return check.attributes().equals(attributes(check.file()));
        } catch (IOException e) {
            return false;
        }
    }

    /**
     * Returns the attributes that show a change to the file. {@code ctime} shows a write even if the writer has
     * restored the modification time.
     */
    private static Map<String, Object> attributes(Path file) throws IOException {
        return Files.readAttributes(file, "unix:size,lastModifiedTime,ctime,ino");
    }
}
