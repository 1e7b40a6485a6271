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
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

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
                arguments("more data than it holds", mappedOverAndOver(3 * CLUSTER)),
                arguments("more data than it holds", mappedOverAndOver((1L << 62) + 3 * CLUSTER)),
                arguments("can't be decompressed", image().putLong(L2, (1L << 62) + 3 * CLUSTER)));
    }

    /** Every L1 entry names the one table, and each entry of that is this one. */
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
    @SuppressWarnings("ByteBufferBackingArray") // Each is a whole array.
    void refusesWithTheCauseBeforeGivingAnyOfTheDisk(String cause, ByteBuffer image) throws IOException {
        Path file = Files.write(dir.resolve("image"), image.array());
        var out = new ByteArrayOutputStream();
        String message =
                assertThrows(Unusable.class, () -> Qcow2.toRaw(file, out)).getMessage();
        assertTrue(message.contains(cause), message);
        assertEquals(0, out.size());
    }

    @Test
    void refusesAFileThatIsCutAnywhere() throws IOException {
        for (int length = 4; length < 4 * CLUSTER; length += 17) {
            Path file = Files.write(dir.resolve("image"), Arrays.copyOf(image().array(), length));
            assertThrows(Unusable.class, () -> Qcow2.toRaw(file, new ByteArrayOutputStream()), "at " + length);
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
        // The frame's window descriptor: 2 to the power of 10 + 20.
        bytes[5] = (byte) (20 << 3);
        Path file = Files.write(dir.resolve("image"), bytes);
        String message = assertThrows(Unusable.class, () -> Conversion.convert(file, dir.resolve("raw")))
                .getMessage();
        assertTrue(message.contains("--long=27"), message);
    }
}
