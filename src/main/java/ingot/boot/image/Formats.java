package ingot.boot.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import ingot.boot.image.CachedImage.Compression;
import ingot.status.ImageState;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;

/** Tells what an image is by its first bytes. */
final class Formats {
    /** Enough for any signature, also from inside gzip. */
    static final int HEAD_BYTES = 4096;

    private static final int TAR_SIGNATURE_AT = 257;
    private static final String CONVERT = "convert it with qemu-img convert -O raw";
    private static final String UNPACK = "publish the disk image inside it";

    private Formats() {}

    static Compression compression(byte[] head) {
        String hex = HexFormat.of().formatHex(head, 0, Math.min(head.length, 6));
        if (hex.startsWith("1f8b08")) return Compression.GZ;
        if (hex.startsWith("fd377a585a00")) return Compression.XZ;
        // Parallel zstd starts with a skippable frame.
        if (hex.matches("(28b52ffd|5.2a4d18).*")) return Compression.ZST;
        return Compression.NONE;
    }

    /** Refuses what would destroy a disk's contents and then not boot. */
    static void requireRaw(byte[] head, Source source) throws ImageException {
        if (head.length == 0)
            throw new ImageException(ImageState.Flaw.UNSUPPORTED, "The image " + source + " is empty.");
        Compression compression = compression(head);
        String start = new String(compression == Compression.GZ ? gunzip(head) : head, ISO_8859_1);
        // The JDK can't look inside xz or zstd, which leaves the name.
        String name = compression == Compression.XZ || compression == Compression.ZST ? source.fileName() : "";
        if (start.startsWith("QFI\373") || name.matches(".*\\.qcow2\\.\\w+"))
            throw unsupported(source, "in qcow2 format", CONVERT);
        if (start.startsWith("KDMV") || start.startsWith("vhdxfile"))
            throw unsupported(source, "in VMDK or VHDX format", CONVERT);
        if (start.startsWith("BZh")) throw unsupported(source, "compressed with bz2", "compress it with one of those");
        if (start.startsWith("PK\3\4")) throw unsupported(source, "a zip archive", UNPACK);
        if (start.startsWith("ustar", TAR_SIGNATURE_AT) || name.matches(".*\\.(tar\\.\\w+|txz|tzst)"))
            throw unsupported(source, "a tar archive", UNPACK);
    }

    private static byte[] gunzip(byte[] head) {
        try (var in = new GZIPInputStream(new ByteArrayInputStream(head))) {
            return in.readNBytes(512);
        } catch (IOException e) {
            // Damage is for the checksum to report.
            return head;
        }
    }

    private static ImageException unsupported(Source source, String what, String remedy) {
        return new ImageException(
                ImageState.Flaw.UNSUPPORTED,
                "The image %s is %s, and only raw images (plain, gz, xz or zst) can be written: %s."
                        .formatted(source, what, remedy));
    }
}
