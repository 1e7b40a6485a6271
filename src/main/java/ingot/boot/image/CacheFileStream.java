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
    private static final long MAX_RESERVED = 256L << 20;

    private final FileStore disk;
    private final long reserved;

    CacheFileStream(OutputStream out, FileStore disk, long reserved) {
        super(out);
        this.disk = disk;
        this.reserved = reserved;
    }

    static OutputStream to(Path file, OpenOption... options) throws IOException {
        FileStore disk = Files.getFileStore(file.toAbsolutePath().resolveSibling("."));
        long reserved = Math.min(MAX_RESERVED, disk.getTotalSpace() / 20);
        return new CacheFileStream(Files.newOutputStream(file, options), disk, reserved);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (reserved > 0 && disk.getUsableSpace() - length < reserved)
            throw new IOException("less than " + (reserved >> 20) + " MiB would be left on its disk");
        out.write(bytes, offset, length);
    }
}
