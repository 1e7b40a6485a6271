package ingot.boot.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Converts images that the real qemu-img made. The test needs qemu-img, qemu-io, bzip2 and xz. */
@Tag("outside")
class RealQemuImgTest {
    @TempDir
    Path dir;

    /** Writes a disk of noise, text and holes, whose size is not a whole number of clusters. */
    @BeforeEach
    void writeDisk() throws IOException {
        byte[] disk = new byte[(5 << 20) + 1536];
        var random = new Random(1);
        for (int i = 0; i < 300_000; i++) disk[i] = (byte) random.nextInt();
        for (int i = 4 << 20; i < disk.length; i++) disk[i] = (byte) ('a' + random.nextInt(4));
        Files.write(dir.resolve("disk"), disk);
    }

    private void sh(String script) throws Exception {
        Process process = new ProcessBuilder("sh", "-ec", script)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, process.waitFor(), output);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-o compat=0.10 | cat",
                "-o compat=0.10 -c | cat",
                "-o compat=1.1 | xz -1",
                "-o preallocation=metadata | bzip2",
                "-c | gzip -1",
                "-c -o cluster_size=512 | cat",
                "-c -o cluster_size=2M | cat",
                "-c -o compression_type=zstd | cat",
                "-c -o compression_type=zstd,cluster_size=4k | cat",
                "-o extended_l2=on | cat",
                "-c -o extended_l2=on,cluster_size=16k | cat"
            })
    void givesTheDiskThatQemuImgGives(String options, String compressor) throws Exception {
        sh("""
                qemu-img convert -f raw -O qcow2 %s disk q
                qemu-img snapshot -c before q
                qemu-io -f qcow2 -c 'write -z 64k 132k' -c 'write -P 9 3000k 5k' -c 'discard 4M 128k' q
                qemu-img convert -f qcow2 -O raw q expected
                %s <q >image
                """.formatted(options, compressor));

        Conversion.convert(dir.resolve("image"), dir.resolve("served"));

        try (InputStream served = ImageFormats.decompressed(dir.resolve("served"))) {
            assertArrayEquals(Files.readAllBytes(dir.resolve("expected")), served.readAllBytes());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-b disk -F raw image | backing file",
                "-o data_file=data image 1M | data file",
                "--object secret,id=s,data=x -o encrypt.format=aes,encrypt.key-secret=s image 1M | encrypted",
                "image 100T | more than 256 GiB"
            })
    void refusesByTheHeader(String arguments, String cause) throws Exception {
        sh("qemu-img create -f qcow2 " + arguments);
        String message = assertThrows(UnusableImage.class, () -> ImageFormats.content(dir.resolve("image"), false))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }
}
