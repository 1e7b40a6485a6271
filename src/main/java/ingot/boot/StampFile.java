package ingot.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.status.Stamp;

/** A {@link Stamp} as it is stored on a disk. */
public final class StampFile {
    private static final String FORMAT = "1";
    private static final int MAX_BYTES = 4096;

    private StampFile() {}

    public static byte[] write(Stamp stamp) {
        return new KeyValues()
                .add("format", FORMAT)
                .add("host", stamp.host())
                .add("reinstall", stamp.reinstall())
                .add("image", stamp.image())
                .add("attempt", stamp.attempt())
                .text()
                .getBytes(UTF_8);
    }

    /** Gives {@link Stamp#UNREADABLE} for anything but a whole stamp of a known format. */
    public static Stamp read(byte[] bytes) {
        // Without its last line end a stamp may be cut short, in the middle of a value.
        if (bytes.length == 0 || bytes.length > MAX_BYTES || bytes[bytes.length - 1] != '\n') return Stamp.UNREADABLE;
        KeyValues lines = KeyValues.parse(new String(bytes, UTF_8));
        try {
            var stamp = new Stamp(
                    lines.one("host"),
                    Integer.parseInt(lines.one("reinstall")),
                    lines.one("image"),
                    lines.one("attempt"),
                    null);
            boolean whole = lines.one("format").equals(FORMAT)
                    && stamp.host().matches("[\\w.-]{1,253}")
                    && stamp.reinstall() >= 0
                    && stamp.image().matches("sha256:[0-9a-f]{64}")
                    && stamp.attempt().matches("\\p{XDigit}{1,128}");
            return whole ? stamp : Stamp.UNREADABLE;
        } catch (IllegalArgumentException e) {
            return Stamp.UNREADABLE;
        }
    }
}
