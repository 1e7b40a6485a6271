package ingot.boot.image;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.image.CheckedFiles.Status;
import ingot.fleet.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how long the check of a cached image stays valid. */
class CheckedFilesTest {
    private static final String SHA256 = Digests.sha256("a disk");

    private long nanos;
    private final CheckedFiles checked = new CheckedFiles(() -> nanos);
    private CachedImage image;

    @BeforeEach
    void checkAnImage(@TempDir Path dir) throws IOException {
        image = new CachedImage(
                Files.writeString(dir.resolve("image"), "a disk"), SHA256, SHA256, CachedImage.Compression.NONE);
        assertTrue(checked.verify(image));
    }

    @Test
    void anOldCheckIsDueAndThenNoLongerCounts() {
        nanos += CheckedFiles.VALID_FOR.toNanos() / 2;
        assertEquals(Status.DUE, checked.status(SHA256));
        nanos *= 2;
        assertEquals(Status.UNKNOWN, checked.status(SHA256));
        assertTrue(checked.verify(image));
        assertEquals(Status.INTACT, checked.status(SHA256));
    }

    @Test
    void markingAFileAsInUseKeepsItsCheckButHidesNoDamage() throws IOException {
        checked.touch(SHA256, image.file(), Instant.EPOCH);
        assertEquals(Status.INTACT, checked.status(SHA256));

        Files.writeString(image.file(), "a dish");
        checked.touch(SHA256, image.file(), Instant.EPOCH.plusSeconds(1));
        assertEquals(Status.UNKNOWN, checked.status(SHA256));
    }
}
