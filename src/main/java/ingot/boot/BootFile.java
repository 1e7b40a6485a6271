package ingot.boot;

import ingot.fleet.Mac;
import java.nio.file.Path;

/** The files of a network boot. Of all else in the boot files directory, only the {@link BaseIso} is ever served. */
public enum BootFile {
    KERNEL("vmlinuz"),
    INITRD("initrd"),
    BIOS_LOADER("undionly.kpxe"),
    UEFI_LOADER("snponly.efi");

    public final String fileName;

    BootFile(String fileName) {
        this.fileName = fileName;
    }

    public Path in(Path directory) {
        return directory.resolve(fileName).toAbsolutePath();
    }

    /** The name under which a fetch is put down to one host. */
    public String pathFor(Mac mac) {
        return folder(mac) + "/" + fileName;
    }

    /** A MAC as it appears in paths. */
    public static String folder(Mac mac) {
        return mac.text().replace(':', '-');
    }
}
