package ingot.status.host;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The system on a host's root disk.
 *
 * @param id the id of the attempt that wrote the install, or a random id if the install has no stamp
 * @param stampedAs the host name in the stamp; null if the system was installed by other means
 * @param disk the key of the root disk, if known
 * @param mirror the key of the second disk of a mirror; null if the install is not known to have one
 * @param inputs the digest of the profile and the address that the install was made from, if known
 * @param hints the digest of the root-disk hints that chose the disk, if known
 * @param awaitsBoot whether the disk is written and the system has not called in yet
 * @param recipe further details of what the install was made from, if known
 */
public record Install(
        String id,
        @Nullable String stampedAs,
        int reinstall,
        @Nullable String image,
        @Nullable String disk,
        @Nullable String mirror,
        @Nullable String inputs,
        @Nullable String hints,
        boolean awaitsBoot,
        @Nullable InstallInputs recipe) {

    public Install {
        requireNonNull(id);
    }

    public static Install unstamped(String id, int reinstall) {
        return new Install(id, null, reinstall, null, null, null, null, null, false, null);
    }

    /** Returns the keys of the disks that the install is known to be on. */
    public List<String> disks() {
        return Stream.of(disk, mirror).flatMap(Stream::ofNullable).toList();
    }

    /** Returns this install without its disk and hints, for a host that may have become another machine. */
    public Install onUnknownDisk() {
        return new Install(id, stampedAs, reinstall, image, null, null, inputs, null, awaitsBoot, recipe);
    }

    /** Whether the install's first-boot data has secrets from a template. */
    public boolean holdsSecrets() {
        return recipe != null && recipe.parts().containsKey(InstallInputs.SECRETS);
    }

    public Install booted() {
        return new Install(id, stampedAs, reinstall, image, disk, mirror, inputs, hints, false, recipe);
    }

    public Install madeFrom(InstallInputs known) {
        return new Install(id, stampedAs, reinstall, image, disk, mirror, inputs, hints, awaitsBoot, known);
    }
}
