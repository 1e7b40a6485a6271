package ingot.boot.image;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that the image cache leaves free space on its disk. */
class CacheFileStreamTest {
    @Test
    void writesNothingIntoTheSpaceThatItSpares(@TempDir Path dir) throws IOException {
        FileStore disk = Files.getFileStore(dir);
        var file = new ByteArrayOutputStream();
        new CacheFileStream(file, disk, 1).write(new byte[3]);

        var tight = new CacheFileStream(file, disk, disk.getTotalSpace());
        String message =
                assertThrows(IOException.class, () -> tight.write(new byte[5])).getMessage();
        assertTrue(message.endsWith("MiB would be left on its disk"), message);
        assertEquals(3, file.size());
    }
}
