package ingot.boot.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import ingot.boot.image.CachedImage.Compression;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.tukaani.xz.MemoryLimitException;
import org.tukaani.xz.XZInputStream;

/** Detects an image's compression and format from the first bytes of the file and of its decompressed content. */
final class ImageFormats {
    private static final int HEAD_BYTES = 512;
    private static final int TAR_SIGNATURE_AT = 257;
    /** The memory limit for xz, which is twice what {@code xz -9} needs. */
    private static final int XZ_MEMORY_KIB = 130 << 10;
    /**
     * The largest window that the installer accepts. Only the part of the window that has been decoded takes memory.
     */
    private static final int ZSTD_WINDOW_BITS = 31;

    private static final String UNPACK = ": publish the disk image inside it";

    enum Content {
        RAW,
        QCOW2
    }

    private ImageFormats() {}

    static Compression compression(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return compression(in.readNBytes(HEAD_BYTES));
        }
    }

    private static Compression compression(byte[] head) {
        String hex = HexFormat.of().formatHex(head, 0, Math.min(head.length, 6));
        if (hex.startsWith("1f8b08")) return Compression.GZ;
        if (hex.startsWith("fd377a585a00")) return Compression.XZ;
        // Parallel zstd starts with a skippable frame.
        if (hex.matches("(28b52ffd|5.2a4d18).*")) return Compression.ZST;
        if (hex.matches("425a683[1-9].*")) return Compression.BZ2;
        return Compression.NONE;
    }

    /**
     * Opens the file's decompressed content. The stream reads on through concatenated streams, which parallel
     * compressors write.
     */
    static InputStream decompressed(Path file) throws IOException {
        Compression compression = compression(file);
        InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16);
        try {
            return switch (compression) {
                case NONE -> in;
                case GZ ->
                    GzipCompressorInputStream.builder()
                            .setInputStream(in)
                            .setDecompressConcatenated(true)
                            .get();
                case XZ -> new XZInputStream(in, XZ_MEMORY_KIB);
                case ZST -> new ZstdInputStreamNoFinalizer(in).setLongMax(ZSTD_WINDOW_BITS);
                case BZ2 -> new BZip2CompressorInputStream(in, true);
            };
        } catch (IOException | LinkageError e) {
            in.close();
            throw e;
        }
    }

    /**
     * Returns the image's format, or throws if writing the image would destroy a disk's contents and then not boot.
     *
     * @param whole false if only the start of the file has been downloaded
     */
    static Content content(Path file, boolean whole) throws UnusableImage {
        byte[] head;
        try (InputStream in = decompressed(file)) {
            head = in.readNBytes(HEAD_BYTES);
        } catch (MemoryLimitException | LinkageError e) {
            // The daemon can't decompress this image, but the installer can, and it touches no disk unless it finds a
            // partition table.
            return Content.RAW;
        } catch (IOException e) {
            if (whole) throw damaged();
            return Content.RAW;
        }
        String start = new String(head, ISO_8859_1);
        if (start.isEmpty()) throw new UnusableImage("is empty");
        if (start.startsWith("KDMV") || start.startsWith("vhdxfile"))
            throw new UnusableImage("is in VMDK or VHDX format: convert it with qemu-img convert -O qcow2");
        if (start.startsWith("PK\3\4")) throw new UnusableImage("is a zip archive" + UNPACK);
        if (start.startsWith("ustar", TAR_SIGNATURE_AT)) throw new UnusableImage("is a tar archive" + UNPACK);
        if (compression(head) != Compression.NONE) throw new UnusableImage("is compressed twice" + UNPACK);
        if (!start.startsWith("QFI\373")) return Content.RAW;
        Qcow2Header.parse(head);
        return Content.QCOW2;
    }

    static UnusableImage damaged() {
        return new UnusableImage("can't be decompressed: it is damaged or cut short");
    }
}
