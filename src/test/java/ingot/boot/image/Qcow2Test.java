package ingot.boot.image;

import static ingot.boot.image.Qcow2Files.CLUSTER;
import static ingot.boot.image.Qcow2Files.L1;
import static ingot.boot.image.Qcow2Files.L2;
import static ingot.boot.image.Qcow2Files.image;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.github.luben.zstd.ZstdOutputStream;
import ingot.harness.Fuzz;
import ingot.harness.Noise;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks that damaged and unsupported qcow2 files are refused. */
class Qcow2Test {
    @TempDir
    Path dir;

    static Stream<Arguments> flaws() {
        return Stream.of(
                arguments("version 1", image().putInt(4, 1)),
                arguments("backing file", image().putLong(8, 200)),
                arguments("encrypted", image().putInt(32, 2)),
                arguments("data file", image().putLong(72, 4)),
                arguments("marked it so", image().putLong(72, 2)),
                arguments("does not know", image().putLong(72, 32)),
                arguments("two kinds of compression", image().putLong(72, 8)),
                arguments("cluster size", image().putInt(20, 31)),
                arguments("more than 256 GiB", image().putLong(24, 1L << 50)),
                arguments("more than 256 GiB", image().putLong(24, -1)),
                arguments("empty disk", image().putLong(24, 0)),
                arguments("L1 table is too short", image().putLong(24, 1 << 20)),
                arguments("L1 table is misplaced", image().putLong(40, 7)),
                arguments("past its own end", image().putLong(40, Long.MAX_VALUE - CLUSTER + 1)),
                arguments("past its own end", image().putLong(L1, 4 * CLUSTER)),
                arguments("past its own end", image().putLong(L2 + 24, 4 * CLUSTER)),
                arguments("impossible entry", image().putLong(L2, 3 * CLUSTER + 2)),
                arguments("impossible entry", image().putLong(L2, 1L << 63)),
                arguments("more data than it contains", mappedOverAndOver(3 * CLUSTER)),
                arguments("more data than it contains", mappedOverAndOver((1L << 62) + 3 * CLUSTER)),
                arguments("can't be decompressed", image().putLong(L2, (1L << 62) + 3 * CLUSTER)));
    }

    /** Returns an image whose L1 entries all name the same L2 table, and whose L2 entries are all {@code entry}. */
    private static ByteBuffer mappedOverAndOver(long entry) {
        int entries = CLUSTER / Long.BYTES;
        ByteBuffer image =
                image().putLong(24, (long) entries * entries * CLUSTER).putInt(36, entries);
        for (int at = 0; at < CLUSTER; at += Long.BYTES)
            image.putLong(L1 + at, L2).putLong(L2 + at, entry);
        return image;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("flaws")
    @SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole array.
    void refusesWithTheCauseBeforeGivingAnyOfTheDisk(String cause, ByteBuffer image) throws IOException {
        Path file = Files.write(dir.resolve("image"), image.array());
        var out = new ByteArrayOutputStream();
        String message =
                assertThrows(UnusableImage.class, () -> Qcow2.toRaw(file, out)).getMessage();
        assertTrue(message.contains(cause), message);
        assertEquals(0, out.size());
    }

    @Test
    void refusesAFileThatIsCutAnywhere() throws IOException {
        for (int length = 4; length < 4 * CLUSTER; length += 17) {
            Path file = Files.write(dir.resolve("image"), Arrays.copyOf(image().array(), length));
            assertThrows(UnusableImage.class, () -> Qcow2.toRaw(file, new ByteArrayOutputStream()), "at " + length);
        }
    }

    @Test
    void refusesToUnpackOneWithAWindowOfGigabytes() throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new ZstdOutputStream(packed)) {
            out.write(image().array());
            out.flush();
        }
        byte[] bytes = packed.toByteArray();
        // This byte is the frame's window descriptor, and the value stands for 2 to the power of 10 + 20.
        bytes[5] = (byte) (20 << 3);
        Path file = Files.write(dir.resolve("image"), bytes);
        String message = assertThrows(UnusableImage.class, () -> Conversion.convert(file, dir.resolve("raw")))
                .getMessage();
        assertTrue(message.contains("--long=27"), message);
    }

    /** Accepts only the start of a disk, because a header may promise 256 GiB of zeros. */
    private static final class Start extends OutputStream {
        static final class Enough extends IOException {}

        long length;

        @Override
        public void write(int value) {
            throw new AssertionError("a disk is written by the cluster");
        }

        @Override
        public void write(byte[] bytes, int offset, int count) throws Enough {
            length += count;
            if (length > 1 << 20) throw new Enough();
        }
    }

    @Test
    @SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole array.
    void anyFileIsRefusedOrGivesADiskOfTheSizeInItsHeader() throws IOException {
        List<byte[]> images = List.of(
                image().array(),
                image().putInt(4, 2).putLong(L2 + 8, 0).array(),
                packed(false),
                packed(true),
                extended());
        Fuzz.run("qcow2", 1500, random -> {
            byte[] image = Noise.oneOf(random, images);
            // Nearly all of a file is padding, so only the start of one of its clusters is mutated.
            int at = random.nextInt(4) * image.length / 4;
            Buffer part = Noise.mutate(random, Buffer.buffer(Arrays.copyOfRange(image, at, at + (at == 0 ? 112 : 32))));
            Buffer bytes = Buffer.buffer(image).setBuffer(at, part);
            Path file = Files.write(dir.resolve("image"), bytes.getBytes());
            var disk = new Start();
            try {
                Qcow2.toRaw(file, disk);
                assertEquals(bytes.getLong(24), disk.length);
            } catch (Start.Enough e) {
                assertTrue(bytes.getLong(24) >= disk.length);
            } catch (UnusableImage refused) {
                return false;
            }
            return true;
        });
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private static byte[] packed(boolean zstd) throws IOException {
        var cluster = new ByteArrayOutputStream();
        var deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        try (OutputStream out = zstd ? new ZstdOutputStream(cluster) : new DeflaterOutputStream(cluster, deflater)) {
            out.write(Qcow2Files.disk(), 0, CLUSTER);
        }
        deflater.end();
        ByteBuffer image = image().putLong(L2, (1L << 62) + 3 * CLUSTER).put(3 * CLUSTER, cluster.toByteArray());
        return (zstd ? image.putLong(72, 8).putInt(100, 112).put(104, (byte) 1) : image).array();
    }

    /** Returns an image with subclusters, half of which are in the file. */
    @SuppressWarnings("ByteBufferBackingArray")
    private static byte[] extended() {
        int cluster = 1 << 14;
        return ByteBuffer.allocate(4 * cluster)
                .put(image().array(), 0, CLUSTER)
                .putInt(20, 14)
                .putLong(24, 2L * cluster)
                .putLong(40, cluster)
                .putLong(72, 16)
                .putLong(cluster, 2L * cluster)
                .putLong(2 * cluster, 3L * cluster)
                .putLong(2 * cluster + 8, 0xffff)
                .array();
    }
}
