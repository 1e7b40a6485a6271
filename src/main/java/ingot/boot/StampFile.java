package ingot.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.status.host.Stamp;

/** Reads and writes a {@link Stamp} as it is stored on a disk. Format 2 adds the fleet's id to format 1. */
public final class StampFile {
    static final String HOST = "[\\w.-]{1,253}";
    static final String HEX = "\\p{XDigit}{1,128}";

    private static final int MAX_BYTES = 4096;

    private StampFile() {}

    public static byte[] write(Stamp stamp) {
        KeyValues lines = new KeyValues()
                .add("format", format(stamp))
                .add("host", stamp.host())
                .add("reinstall", stamp.reinstall())
                .add("image", stamp.image())
                .add("attempt", stamp.attempt());
        if (stamp.fleet() != null) lines.add("fleet", stamp.fleet());
        if (stamp.hints() != null) lines.add("hints", stamp.hints());
        return lines.text().getBytes(UTF_8);
    }

    private static String format(Stamp stamp) {
        return stamp.fleet() == null ? "1" : "2";
    }

    /** Returns the stamp, or {@link Stamp#UNREADABLE} unless the bytes are a complete stamp of a known format. */
    public static Stamp read(byte[] bytes) {
        // A stamp without its final newline may have been cut off in the middle of a value.
        if (bytes.length == 0 || bytes.length > MAX_BYTES || bytes[bytes.length - 1] != '\n') return Stamp.UNREADABLE;
        KeyValues lines = KeyValues.parse(new String(bytes, UTF_8));
        try {
            var stamp = new Stamp(
                    lines.one("host"),
                    Integer.parseInt(lines.one("reinstall")),
                    lines.one("image"),
                    lines.one("attempt"),
                    lines.one("format").equals("2") ? lines.one("fleet") : null,
                    lines.one("hints").matches(HEX) ? lines.one("hints") : null);
            boolean whole = lines.one("format").equals(format(stamp))
                    && stamp.host().matches(HOST)
                    && stamp.reinstall() >= 0
                    && stamp.image().matches("sha256:[0-9a-f]{64}")
                    && stamp.attempt().matches(HEX)
                    && (stamp.fleet() == null || stamp.fleet().matches(HEX));
            return whole ? stamp : Stamp.UNREADABLE;
        } catch (IllegalArgumentException e) {
            return Stamp.UNREADABLE;
        }
    }
}
