package ingot.status.host;

import static java.util.Objects.requireNonNull;

/**
 * A disk as the installer last reported it.
 *
 * @param key the most lasting of the disk's names, such as its serial
 * @param found what was on the disk, in words
 */
public record SeenDisk(String key, long sizeBytes, Contents contents, String found) {
    public static final String NOTHING = "nothing";
    public static final String OWN = "this host's install";

    public enum Contents {
        NOTHING,
        /** The install that the host's record knows. */
        INSTALL,
        /** What this host's unfinished write left, or its old install after that was made unbootable. */
        UNFINISHED,
        /** An install with this fleet's stamp for this host, which the record doesn't know. */
        UNRECORDED_INSTALL,
        /**
         * The stamp of the install on record, on another disk than the record names. The disk may be someone's backup.
         */
        COPY,
        /** A stamp with this host's name and no fleet id. Another fleet may use the same name. */
        UNPROVEN_INSTALL,
        /** The stamp of another host, or of another fleet. */
        OTHER_INSTALL,
        UNREADABLE_STAMP,
        /** A file system that several machines may have mounted. */
        SHARED,
        DATA;

        public boolean own() {
            return this == INSTALL || this == UNFINISHED || this == UNRECORDED_INSTALL;
        }
    }

    public SeenDisk {
        requireNonNull(key);
        requireNonNull(contents);
        requireNonNull(found);
    }

    public Target as(Target.Kind kind) {
        return new Target(kind, key, sizeBytes, kind == Target.Kind.OWN_DISK ? OWN : found);
    }
}
