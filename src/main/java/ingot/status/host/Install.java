package ingot.status.host;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What is on the host's root disk.
 *
 * @param id the attempt that wrote it, or a random id if it has no stamp
 * @param stampedAs the host name in its stamp; absent if it was installed by other means
 * @param inputs the digest of the profile and the address that it was made from, if known
 * @param hints the digest of the root-disk hints that chose the disk, if known
 * @param awaitsBoot it was written, and has not called in yet
 * @param recipe absent if it is not known
 */
public record Install(
        String id,
        @Nullable String stampedAs,
        int reinstall,
        @Nullable String image,
        @Nullable String disk,
        @Nullable String inputs,
        @Nullable String hints,
        boolean awaitsBoot,
        @Nullable InstallInputs recipe) {

    public Install {
        requireNonNull(id);
    }

    public static Install unstamped(String id, int reinstall) {
        return new Install(id, null, reinstall, null, null, null, null, false, null);
    }

    /** Its host may have become another machine. */
    public Install onUnknownDisk() {
        return new Install(id, stampedAs, reinstall, image, null, inputs, null, awaitsBoot, recipe);
    }

    public Install booted() {
        return new Install(id, stampedAs, reinstall, image, disk, inputs, hints, false, recipe);
    }

    public Install madeFrom(InstallInputs known) {
        return new Install(id, stampedAs, reinstall, image, disk, inputs, hints, awaitsBoot, known);
    }
}
