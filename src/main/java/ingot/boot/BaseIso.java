package ingot.boot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import ingot.fleet.Architecture;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The installer's ISO among the boot files, before an attempt's settings are put in. The file {@code ingot.cfg} on the
 * ISO fills exactly one sector, and the daemon replaces that sector while it serves the ISO.
 *
 * @param settingsAt the offset of that sector in the ISO, in bytes
 */
public record BaseIso(Path file, long size, long settingsAt) {
    public static final String NAME = "ingot.iso";
    public static final String SETTINGS = "INGOT.CFG;1";
    public static final int SECTOR = 2048;

    // These offsets are from ECMA-119: that of the volume descriptor, two within it, and three within a directory
    // record.
    public static final int DESCRIPTOR_AT = 16 * SECTOR;
    public static final int VOLUME_SECTORS = 80;
    public static final int ROOT_RECORD = 156;
    public static final int EXTENT = 2;
    public static final int LENGTH = 10;
    public static final int NAME_LENGTH = 32;

    /**
     * Finds and checks the ISO in the directory of boot files. Nothing is cached, so a new build takes effect at once;
     * a call reads only two sectors. The message of the exception is written for the operator.
     */
    public static BaseIso in(Path directory, Architecture architecture) throws IOException {
        BootFile wanted = BootCatalog.installer(architecture).iso();
        Path file = wanted.in(directory);
        if (!wanted.isIn(directory))
            throw new IOException("The daemon's --boot-files lacks " + wanted.name() + ", which virtual media needs.");
        try (var iso = new RandomAccessFile(file.toFile(), "r")) {
            ByteBuffer descriptor = sector(iso, DESCRIPTOR_AT);
            if (!text(descriptor, 1, 5).equals("CD001")) throw unusable(file, "is not an ISO");
            if (iso.length() < bytes(descriptor, VOLUME_SECTORS)) throw new EOFException();
            long settingsAt = settingsIn(sector(iso, bytes(descriptor, ROOT_RECORD + EXTENT)))
                    .orElseThrow(() -> unusable(file, "has no ingot.cfg of " + SECTOR + " bytes"));
            if (iso.length() < settingsAt + SECTOR) throw new EOFException();
            return new BaseIso(file, iso.length(), settingsAt);
        } catch (EOFException e) {
            throw unusable(file, "is cut short");
        }
    }

    /**
     * Returns the offset of {@code ingot.cfg} in the ISO, or empty if there is no such file of one sector.
     *
     * @param root the first sector of the root directory, in little-endian order
     */
    public static Optional<Long> settingsIn(ByteBuffer root) {
        int last = SECTOR - NAME_LENGTH - 1 - SETTINGS.length();
        for (int at = 0; at <= last && root.get(at) != 0; at += Byte.toUnsignedInt(root.get(at))) {
            if (root.get(at + NAME_LENGTH) == SETTINGS.length()
                    && text(root, at + NAME_LENGTH + 1, SETTINGS.length()).equals(SETTINGS)
                    && root.getInt(at + LENGTH) == SECTOR) return Optional.of(bytes(root, at + EXTENT));
        }
        return Optional.empty();
    }

    /** Reads a field that counts sectors, and returns its value in bytes. */
    public static long bytes(ByteBuffer sector, int field) {
        return Integer.toUnsignedLong(sector.getInt(field)) * SECTOR;
    }

    private static ByteBuffer sector(RandomAccessFile iso, long at) throws IOException {
        byte[] sector = new byte[SECTOR];
        iso.seek(at);
        iso.readFully(sector);
        return ByteBuffer.wrap(sector).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static String text(ByteBuffer sector, int at, int length) {
        return US_ASCII.decode(sector.slice(at, length)).toString();
    }

    private static IOException unusable(Path file, String why) {
        return new IOException(file.getFileName() + " in the daemon's --boot-files " + why + ".");
    }
}
