package ingot.status.report;

import ingot.fleet.Architecture;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the daemon has found inside an image. Whatever is null could not be read, and counts as fitting.
 *
 * @param instead what the image is if it is known to be no whole disk, such as "an ISO"
 * @param sectorSize the sector size that the image's GPT is laid out for, in bytes
 * @param biosLoader whether the image's first sector has code for a BIOS
 * @param efiLoaders the architectures for which the image has an EFI loader, each with how that loader is signed
 */
public record ImageContents(
        @Nullable String instead,
        @Nullable Integer sectorSize,
        @Nullable Boolean biosLoader,
        @Nullable Map<Architecture, Signing> efiLoaders) {
    public enum Signing {
        NONE,
        /** The loader has a signature, though the firmware may not trust its signer. */
        SIGNED,
        /** The loader is signed, but starts a GRUB that the installer's shim has the firmware refuse from then on. */
        REVOKED
    }

    public static final ImageContents UNKNOWN = new ImageContents(null, null, null, null);
}
