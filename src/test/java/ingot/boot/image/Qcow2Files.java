package ingot.boot.image;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** Builds a small qcow2 image from the specification, for tests that have no qemu-img. */
final class Qcow2Files {
    static final int CLUSTER = 512;
    static final int L1 = CLUSTER;
    static final int L2 = 2 * CLUSTER;

    private Qcow2Files() {}

    /**
     * Returns an image of four clusters: one of sevens, a zero cluster that still points at the sevens, and two that
     * are unallocated.
     */
    static ByteBuffer image() {
        ByteBuffer file = ByteBuffer.allocate(4 * CLUSTER)
                .putInt(0, 0x514649fb)
                .putInt(4, 3)
                .putInt(20, 9)
                .putLong(24, 4 * CLUSTER)
                .putInt(36, 1)
                .putLong(40, L1)
                .putInt(100, 104)
                .putLong(L1, L2)
                .putLong(L2, 3 * CLUSTER)
                .putLong(L2 + 8, 3 * CLUSTER + 1);
        Arrays.fill(file.array(), 3 * CLUSTER, 4 * CLUSTER, (byte) 7);
        return file;
    }

    static byte[] disk() {
        byte[] disk = new byte[4 * CLUSTER];
        Arrays.fill(disk, 0, CLUSTER, (byte) 7);
        return disk;
    }

    /** Compresses the bytes as two streams, the way that parallel compressors do. */
    static byte[] compressed(String format, byte[] bytes) throws IOException {
        if (format.equals("plain")) return bytes;
        var packed = new ByteArrayOutputStream();
        int half = Math.min(100, bytes.length / 2);
        for (byte[] part : new byte[][] {Arrays.copyOf(bytes, half), Arrays.copyOfRange(bytes, half, bytes.length)}) {
            try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(format, packed)) {
                out.write(part);
            }
        }
        return packed.toByteArray();
    }
}
