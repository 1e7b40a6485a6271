package ingot.decide.attempt;

import ingot.decide.HostContext;
import ingot.decide.wipe.DiskSelection;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Architecture;
import ingot.fleet.BootMode;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.BootDevices;
import ingot.status.host.Install;
import ingot.status.report.Devices;
import ingot.status.report.Disk;
import ingot.status.report.ImageContents;
import ingot.status.report.ImageContents.Signing;
import ingot.status.report.ImageState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a machine could boot its image, before the machine's own system is lost. Each check returns why the machine
 * could not, or null if nothing known says so.
 */
public final class ImageFit {
    private ImageFit() {}

    /** Checks against the documents and the BMC. */
    static @Nullable Finding beforeStop(HostContext context, Host host) {
        return finding(context, host, LoaderChoice.secureBoot(context, host), null, "The machine is left as it is.");
    }

    /** Checks against what the last installer saw of the firmware, and of a root disk that stays. */
    static @Nullable Finding byLastReport(HostContext context, Host host, WipeReason wipeReason) {
        Install install = context.draft.install;
        BootDevices seen = context.draft.bootDevices;
        if (seen == null || wipeReason == WipeReason.RETIRED) return null;
        boolean sameDisk =
                install != null && wipeReason != WipeReason.FIRST_INSTALL && DiskSelection.keepsRootDisk(host, install);
        return finding(
                context,
                host,
                seen.secureBoot() && host.bootMode() == BootMode.UEFI,
                sameDisk ? seen.sectorSize() : null,
                "That is how the last installer saw the machine, which is left as it is.");
    }

    /** Checks against the installer's report. */
    public static @Nullable Finding beforeWrite(HostContext context, Host host, Devices seen, Disk root) {
        return finding(context, host, seen.secureBoot(), seen.of(root).sectorSize(), "Nothing was written.");
    }

    private static @Nullable Finding finding(
            HostContext context, Host host, boolean secureBoot, @Nullable Integer sectorSize, String outcome) {
        String flaw = context.situation.daemon().image() instanceof ImageState.Verified image
                ? flaw(image.contents(), host, secureBoot, sectorSize)
                : null;
        return flaw == null
                ? null
                : new Finding(
                        Reason.IMAGE_WONT_BOOT,
                        "The image of the profile '%s' %s. %s".formatted(host.profile(), flaw, outcome));
    }

    private static @Nullable String flaw(
            ImageContents image, Host host, boolean secureBoot, @Nullable Integer sectorSize) {
        if (image.instead() != null) return "is " + image.instead() + ", and not a whole disk";
        Map<Architecture, Signing> loaders = image.efiLoaders();
        if (loaders != null && !loaders.isEmpty() && !loaders.containsKey(host.architecture()))
            return "is for %s, and the host is %s"
                    .formatted(loaders.keySet().iterator().next(), host.architecture());
        if (host.bootMode() == BootMode.BIOS && Boolean.FALSE.equals(image.biosLoader()))
            return "has no loader for a BIOS, and the host's bootMode is bios";
        if (host.bootMode() == BootMode.UEFI && loaders != null && loaders.isEmpty())
            return "has no EFI loader, and the host's bootMode is uefi";
        Signing signing = secureBoot && loaders != null ? loaders.get(host.architecture()) : null;
        if (signing == Signing.NONE) return "has an unsigned EFI loader, and Secure Boot is on";
        if (signing == Signing.REVOKED) return "has a GRUB that is too old for Secure Boot, which is on";
        if (sectorSize != null && image.sectorSize() != null && !sectorSize.equals(image.sectorSize()))
            return "is laid out for sectors of %d bytes, and the root disk has sectors of %d"
                    .formatted(image.sectorSize(), sectorSize);
        return null;
    }
}
