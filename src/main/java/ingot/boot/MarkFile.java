package ingot.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.status.host.DiskMark;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads and writes the text of a {@link DiskMark}. On a disk, zeros follow the text up to the end of the first MiB. */
public final class MarkFile {
    private MarkFile() {}

    /**
     * Returns the text of the mark. The text fits one sector, so a power cut leaves all of it or none. The installer
     * recognises a mark by its first line.
     */
    public static byte[] write(DiskMark mark) {
        return new KeyValues()
                .add("ingot-mark", 1)
                .add("fleet", mark.fleet())
                .add("host", mark.host())
                .text()
                .getBytes(UTF_8);
    }

    /**
     * Returns the mark, or null unless the bytes are exactly the text of one. A damaged mark thus counts as someone's
     * data.
     */
    public static @Nullable DiskMark read(byte[] bytes) {
        KeyValues lines = KeyValues.parse(new String(bytes, UTF_8));
        try {
            var mark = new DiskMark(lines.one("fleet"), lines.one("host"));
            boolean whole = mark.fleet().matches(StampFile.HEX)
                    && mark.host().matches(StampFile.HOST)
                    && Arrays.equals(bytes, write(mark));
            return whole ? mark : null;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
