package ingot.boot.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import ingot.fleet.Architecture;
import ingot.status.report.ImageContents;
import ingot.status.report.ImageContents.Signing;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.logging.Logger;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Looks inside a cached image, to tell which machines could boot it. The image is a compressed stream, so only its
 * partition table and its EFI system partition are read.
 */
final class ImageInspection {
    private static final Logger LOG = Logger.getLogger(ImageInspection.class.getName());

    /** The head covers a GPT of the usual 128 entries at either sector size, and an ISO's first descriptor. */
    private static final int HEAD_BYTES = 64 << 10;

    private static final long LARGEST_ESP = 2L << 30;
    private static final int BOOT_CODE_BYTES = 440;
    private static final String BOOT_SIGNATURE = "U\u00aa";
    private static final byte[] ESP_TYPE = HexFormat.of().parseHex("28732ac11ff8d211ba4b00a0c93ec93b");

    /** Where a partition lies, in bytes. */
    private record Extent(long start, long length) {}

    private ImageInspection() {}

    /** Returns what the image contains. The EFI system partition is copied into {@code scratch} for a moment. */
    static ImageContents of(Path image, Path scratch) {
        try (InputStream disk = ImageFormats.decompressed(image)) {
            ByteBuffer head = ByteBuffer.wrap(Arrays.copyOf(disk.readNBytes(HEAD_BYTES), HEAD_BYTES))
                    .order(ByteOrder.LITTLE_ENDIAN);
            Integer sectorSize =
                    has(head, 512, "EFI PART") ? (Integer) 512 : has(head, 4096, "EFI PART") ? (Integer) 4096 : null;
            if (sectorSize == null && !hasMbr(head)) return new ImageContents(instead(head), null, null, null);
            Extent esp = sectorSize == null ? espInMbr(head) : espInGpt(head, sectorSize);
            // An MBR does not say, and the installer takes it to count sectors of 512 bytes.
            if (sectorSize == null) sectorSize = 512;
            boolean biosLoader = head.slice(0, BOOT_CODE_BYTES).mismatch(ByteBuffer.allocate(BOOT_CODE_BYTES)) >= 0;
            if (esp == null) return new ImageContents(null, sectorSize, biosLoader, Map.of());
            boolean readable = esp.start() >= HEAD_BYTES && esp.length() > 0 && esp.length() <= LARGEST_ESP;
            return new ImageContents(null, sectorSize, biosLoader, readable ? loaders(disk, esp, scratch) : null);
        } catch (IOException | IndexOutOfBoundsException | ArithmeticException | LinkageError e) {
            LOG.fine(() -> "Can't look inside the image " + image + ": " + e);
            return ImageContents.UNKNOWN;
        }
    }

    /** Whether the first sector lists partitions. That of a FAT or NTFS volume has the same signature. */
    private static boolean hasMbr(ByteBuffer head) {
        boolean anyEntry = false;
        for (int entry = 446; entry < 510; entry += 16) {
            if ((head.get(entry) & 0x7f) != 0) return false;
            anyEntry |= head.get(entry + 4) != 0;
        }
        return anyEntry && has(head, 510, BOOT_SIGNATURE);
    }

    /** Names what a file without a partition table is, or returns null if it is nothing that is known here. */
    private static @Nullable String instead(ByteBuffer head) {
        if (has(head, 32769, "CD001")) return "an ISO";
        if (has(head, 0, "XFSB")) return "an XFS file system";
        if (has(head, 0, "hsqs")) return "a SquashFS file system";
        boolean ext = head.slice(0, 1024).mismatch(ByteBuffer.allocate(1024)) < 0 && has(head, 1080, "S\u00ef");
        return ext ? "an ext4 file system" : null;
    }

    private static @Nullable Extent espInMbr(ByteBuffer head) {
        for (int entry = 446; entry < 510; entry += 16) {
            if (head.get(entry + 4) == (byte) 0xef)
                return new Extent(
                        512 * Integer.toUnsignedLong(head.getInt(entry + 8)),
                        512 * Integer.toUnsignedLong(head.getInt(entry + 12)));
        }
        return null;
    }

    private static @Nullable Extent espInGpt(ByteBuffer head, int sectorSize) {
        int first = Math.toIntExact(head.getLong(sectorSize + 72) * sectorSize);
        int entrySize = Math.max(128, head.getInt(sectorSize + 84));
        for (int index = 0; index < head.getInt(sectorSize + 80); index++) {
            int entry = Math.addExact(first, Math.multiplyExact(index, entrySize));
            if (!head.slice(entry, ESP_TYPE.length).equals(ByteBuffer.wrap(ESP_TYPE))) continue;
            long start = head.getLong(entry + 32);
            return new Extent(start * sectorSize, (head.getLong(entry + 40) - start + 1) * sectorSize);
        }
        return null;
    }

    private static @Nullable Map<Architecture, Signing> loaders(InputStream disk, Extent esp, Path scratch)
            throws IOException {
        Path copy = Files.createTempFile(scratch, null, ".part");
        try {
            disk.skipNBytes(esp.start() - HEAD_BYTES);
            try (OutputStream out = CacheFileStream.to(copy)) {
                IOUtils.copyLarge(disk, out, 0, esp.length(), new byte[1 << 20]);
            }
            return EfiLoaders.on(copy);
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    private static boolean has(ByteBuffer head, int at, String text) {
        return head.slice(at, text.length()).equals(ByteBuffer.wrap(text.getBytes(ISO_8859_1)));
    }
}
