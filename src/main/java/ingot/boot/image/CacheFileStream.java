package ingot.boot.image;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;

/** Writes a file of the cache, and stops short of a full disk: the journal is on it too, and every host needs that. */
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
