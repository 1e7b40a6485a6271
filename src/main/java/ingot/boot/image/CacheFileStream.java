package ingot.boot.image;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;

/**
 * Writes a file in the image cache, and fails before the disk is full. The journal is on the same disk, and no host can
 * go on without it.
 */
final class CacheFileStream extends FilterOutputStream {
    private static final long MOST_SPARED = 256L << 20;

    private final FileStore disk;
    private final long spared;

    CacheFileStream(OutputStream out, FileStore disk, long spared) {
        super(out);
        this.disk = disk;
        this.spared = spared;
    }

    static OutputStream to(Path file, OpenOption... options) throws IOException {
        FileStore disk = Files.getFileStore(file.toAbsolutePath().resolveSibling("."));
        long spared = Math.min(MOST_SPARED, disk.getTotalSpace() / 20);
        return new CacheFileStream(Files.newOutputStream(file, options), disk, spared);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (spared > 0 && disk.getUsableSpace() - length < spared)
            throw new IOException("less than " + (spared >> 20) + " MiB would be left on its disk");
        out.write(bytes, offset, length);
    }
}
