package ingot.status.report;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the installer sees of the things that an image must suit. An installer that is too old to look reports
 * {@link #UNKNOWN}.
 *
 * @param secureBoot whether the installer was started under Secure Boot
 * @param portDriver the kernel module of the boot port
 * @param disks each disk, by its kernel name
 * @param withFirmware the modules among these that can load firmware files
 * @param lacksSerialPort whether this is an x86-64 machine without COM1
 */
public record Devices(
        boolean secureBoot,
        @Nullable String portDriver,
        Map<String, Attachment> disks,
        List<String> withFirmware,
        boolean lacksSerialPort) {
    public static final Devices UNKNOWN = new Devices(false, null, Map.of(), List.of(), false);

    /** The kernel module of a disk's controller, and the disk's logical sector size in bytes. */
    public record Attachment(
            @Nullable String driver, @Nullable Integer sectorSize) {
        public static final Attachment UNKNOWN = new Attachment(null, null);
    }

    public Attachment of(Disk disk) {
        return disks.getOrDefault(disk.name(), Attachment.UNKNOWN);
    }
}
