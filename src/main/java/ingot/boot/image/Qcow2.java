package ingot.boot.image;

import static ingot.boot.image.Qcow2Header.corrupt;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/**
 * Reads the disk out of a qcow2 file from start to end, with only a few clusters in memory at a time. The reader never
 * opens another file, such as a backing file.
 */
final class Qcow2 {
    private static final long OFFSET = 0x00ff_ffff_ffff_fe00L;
    private static final long COPIED = 1L << 63;
    private static final long COMPRESSED = 1L << 62;
    private static final long ZERO = 1;
    private static final int SECTOR_BYTES = 512;
    private static final int SUBCLUSTERS = 32;

    private final FileChannel file;
    private final long fileBytes;
    private final Qcow2Header header;
    private final byte[] cluster;

    /** The minimum number of bytes that the clusters checked so far take up in the file. */
    private long claimed;

    private Qcow2(FileChannel file) throws IOException, UnusableImage {
        this.file = file;
        fileBytes = file.size();
        header = Qcow2Header.parse(
                read(0, (int) Math.min(fileBytes, SECTOR_BYTES)).array());
        cluster = new byte[header.clusterBytes()];
    }

    static void toRaw(Path qcow2, OutputStream out) throws IOException, UnusableImage {
        try (FileChannel file = FileChannel.open(qcow2)) {
            var image = new Qcow2(file);
            // The tables are checked first, so that a truncated file is refused at once.
            image.walk(image::check);
            image.walk((entry, bitmap, length) -> {
                image.load(entry, bitmap);
                out.write(image.cluster, 0, length);
            });
        }
    }

    private interface Visitor {
        /** Visits one cluster. {@code length} is the number of its bytes that lie within the disk. */
        void visit(long entry, long bitmap, int length) throws IOException, UnusableImage;
    }

    private void walk(Visitor visitor) throws IOException, UnusableImage {
        requireInFile(header.l1Offset(), header.tables() * Long.BYTES);
        ByteBuffer unallocated = ByteBuffer.allocate(cluster.length);
        long left = header.size();
        for (long index = 0; left > 0; index++) {
            long l1 = read(header.l1Offset() + index * Long.BYTES, Long.BYTES).getLong();
            long offset = aligned(l1, COPIED);
            if (offset != 0) requireInFile(offset, cluster.length);
            ByteBuffer table = offset == 0 ? unallocated.clear() : read(offset, cluster.length);
            for (; table.hasRemaining() && left > 0; left -= cluster.length) {
                if (Thread.currentThread().isInterrupted()) throw new InterruptedIOException();
                long entry = table.getLong();
                visitor.visit(entry, header.extendedL2() ? table.getLong() : 0, (int) Math.min(left, cluster.length));
            }
        }
    }

    private void check(long entry, long bitmap, int length) throws UnusableImage {
        if ((entry & COMPRESSED) != 0) {
            requireInFile(compressedOffset(entry), 1);
            // A compressed cluster may share its first and last sector with its neighbours.
            claim(Long.BYTES + Math.max(0, sectors(entry) - 2) * SECTOR_BYTES);
            return;
        }
        long offset = aligned(entry, header.version() == 3 && !header.extendedL2() ? COPIED | ZERO : COPIED);
        int allocated = allocated(entry, bitmap);
        if (allocated == 0) return;
        if (offset == 0 || (allocated & (int) (bitmap >>> SUBCLUSTERS)) != 0)
            throw corrupt("a table has an impossible entry");
        int used = (SUBCLUSTERS - Integer.numberOfLeadingZeros(allocated)) * (cluster.length / SUBCLUSTERS);
        requireInFile(offset, Math.min(used, length));
        claim(Math.min(used, length));
    }

    /**
     * Counts bytes that the tables refer to, and refuses a file that is too small for them all. No tool maps a cluster
     * twice, and a file of a few MiB that did could take an hour to convert and fill the data directory.
     */
    private void claim(long bytes) throws UnusableImage {
        claimed += bytes;
        if (claimed > fileBytes) throw corrupt("its tables name more data than it contains");
    }

    /**
     * Returns a bit for each 32nd of the cluster, which is set if that part is in the file. The other parts are zeros.
     */
    private int allocated(long entry, long bitmap) {
        if (header.extendedL2()) return (int) bitmap;
        return entry == 0 || (entry & ZERO) != 0 ? 0 : -1;
    }

    private void load(long entry, long bitmap) throws IOException, UnusableImage {
        if ((entry & COMPRESSED) != 0) {
            decompress(entry);
            return;
        }
        int allocated = allocated(entry, bitmap);
        long offset = entry & OFFSET;
        if (allocated != 0)
            fill(ByteBuffer.wrap(cluster, 0, (int) Math.min(cluster.length, fileBytes - offset)), offset);
        int part = cluster.length / SUBCLUSTERS;
        for (int i = 0; i < SUBCLUSTERS; i++) {
            if ((allocated & (1 << i)) == 0) Arrays.fill(cluster, i * part, (i + 1) * part, (byte) 0);
        }
    }

    private void decompress(long entry) throws IOException, UnusableImage {
        long offset = compressedOffset(entry);
        // The file need not be padded to the end of the last sector.
        long length = Math.min(sectors(entry) * SECTOR_BYTES - offset % SECTOR_BYTES, fileBytes - offset);
        var packed = new ByteArrayInputStream(read(offset, (int) length).array());
        var inflater = new Inflater(true);
        try (InputStream in = header.zstd()
                ? new ZstdInputStreamNoFinalizer(packed, RecyclingBufferPool.INSTANCE)
                : new InflaterInputStream(packed, inflater, (int) length)) {
            if (in.readNBytes(cluster, 0, cluster.length) < cluster.length) throw new EOFException();
        } catch (IOException e) {
            throw corrupt("a cluster can't be decompressed");
        } finally {
            inflater.end();
        }
    }

    private long sectors(long entry) {
        return ((entry & (COMPRESSED - 1)) >>> offsetBits()) + 1;
    }

    private int offsetBits() {
        return 62 - (header.clusterBits() - 8);
    }

    private long compressedOffset(long entry) {
        return entry & ((1L << offsetBits()) - 1);
    }

    /**
     * Returns the offset in a table's entry, after checking that it is aligned and that no bits but {@code flags} are
     * set beside it.
     */
    private long aligned(long entry, long flags) throws UnusableImage {
        long offset = entry & OFFSET;
        if ((entry & ~(OFFSET | flags)) != 0 || offset % cluster.length != 0)
            throw corrupt("a table has an impossible entry");
        return offset;
    }

    private void requireInFile(long offset, long length) throws UnusableImage {
        if (offset > fileBytes - length) throw corrupt("it points past its own end, as if it were cut short");
    }

    private ByteBuffer read(long offset, int length) throws IOException {
        return fill(ByteBuffer.allocate(length), offset).flip();
    }

    private ByteBuffer fill(ByteBuffer buffer, long offset) throws IOException {
        while (buffer.hasRemaining()) {
            if (file.read(buffer, offset + buffer.position()) < 0) throw new EOFException();
        }
        return buffer;
    }
}
