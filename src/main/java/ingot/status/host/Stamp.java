package ingot.status.host;

import org.jspecify.annotations.Nullable;

/**
 * The label that the installer writes to a disk last of all. It proves a finished install even when every record is
 * lost.
 *
 * @param fleet the id of the fleet that wrote the stamp; null in a stamp of format 1
 * @param hints the digest of the root-disk hints that chose this disk; null in a stamp of format 1
 */
public record Stamp(
        String host,
        int reinstall,
        String image,
        String attempt,
        @Nullable String fleet,
        @Nullable String hints) {

    /** Stands for a stamp that is there but can't be read. */
    public static final Stamp UNREADABLE = new Stamp("(unreadable)", 0, "", "", null, null);
}
