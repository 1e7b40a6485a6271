package ingot.boot.image;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import ingot.boot.image.CachedImage.Compression;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Converts qcow2 and bz2 images, which the installer can't write, into raw disks compressed with zstd. */
final class Conversion {
    /**
     * The largest disk that an image may contain. Every byte of the disk is written to each host, including the zeros.
     */
    static final long MAX_BYTES = 256L << 30;

    private static final int CHUNK_BYTES = 1 << 17;

    /**
     * The window of {@code zstd --long}, 128 MiB. A window fills with decoded data, so a larger one could take 2 GiB of
     * memory.
     */
    private static final int ZSTD_WINDOW_BITS = 27;

    private Conversion() {}

    static boolean isNeeded(Path file) throws IOException, UnusableImage {
        return ImageFormats.content(file, true) == ImageFormats.Content.QCOW2
                || ImageFormats.compression(file) == Compression.BZ2;
    }

    static void convert(Path file, Path target) throws IOException, UnusableImage {
        Path unpacked = target.resolveSibling(target.getFileName() + ".part");
        try (OutputStream plain = CacheFileStream.to(target);
                var out = new BufferedOutputStream(new ZstdOutputStreamNoFinalizer(plain, 3), CHUNK_BYTES)) {
            if (ImageFormats.content(file, true) == ImageFormats.Content.RAW) decompress(file, out);
            else if (ImageFormats.compression(file) == Compression.NONE) Qcow2.toRaw(file, out);
            else {
                // A qcow2 file can't be read as a stream, so it is unpacked to a file first.
                try (OutputStream qcow2 = CacheFileStream.to(unpacked)) {
                    decompress(file, qcow2);
                }
                Qcow2.toRaw(unpacked, out);
            }
        } catch (LinkageError e) {
            throw new UnusableImage(
                    "can't be converted, because zstd's native library does not load from java.io.tmpdir");
        } finally {
            Files.deleteIfExists(unpacked);
        }
    }

    private static void decompress(Path file, OutputStream out) throws IOException, UnusableImage {
        byte[] chunk = new byte[CHUNK_BYTES];
        long total = 0;
        try (InputStream in = ImageFormats.decompressed(file)) {
            if (in instanceof ZstdInputStreamNoFinalizer zstd) zstd.setLongMax(ZSTD_WINDOW_BITS);
            for (int count = read(in, chunk); count > 0; count = read(in, chunk)) {
                if (Thread.currentThread().isInterrupted()) throw new InterruptedIOException();
                total += count;
                if (total > MAX_BYTES) throw tooLarge();
                out.write(chunk, 0, count);
            }
        }
    }

    private static int read(InputStream in, byte[] chunk) throws UnusableImage {
        try {
            return in.readNBytes(chunk, 0, chunk.length);
        } catch (IOException e) {
            if (e instanceof ZstdIOException zstd && zstd.getErrorCode() == Zstd.errFrameParameterWindowTooLarge())
                throw new UnusableImage(
                        "needs more than 128 MiB of memory to unpack: compress it with zstd --long=27 at most");
            throw ImageFormats.damaged();
        }
    }

    static UnusableImage tooLarge() {
        return new UnusableImage(
                "contains a disk of more than " + (MAX_BYTES >> 30) + " GiB: shrink it, and let it grow at first boot");
    }
}
