package ingot.status.host;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import ingot.status.report.Devices;
import ingot.status.report.Disk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the machine needs of an image, as the installer saw it before the last write.
 *
 * @param sectorSize the root disk's logical sector size, in bytes
 * @param withFirmware those of the two drivers that can load firmware files
 */
public record BootDevices(
        @Nullable String portDriver,
        @Nullable String diskDriver,
        @Nullable Integer sectorSize,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> withFirmware,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean lacksSerialPort,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean secureBoot) {
    public BootDevices {
        withFirmware = requireNonNullElse(withFirmware, List.of());
    }

    /** Returns what the report shows for an install on that disk, or null if it shows nothing. */
    public static @Nullable BootDevices of(Devices seen, Disk root) {
        if (seen.equals(Devices.UNKNOWN)) return null;
        Devices.Attachment disk = seen.of(root);
        return new BootDevices(
                seen.portDriver(),
                disk.driver(),
                disk.sectorSize(),
                seen.withFirmware().stream()
                        .filter(driver -> driver.equals(seen.portDriver()) || driver.equals(disk.driver()))
                        .toList(),
                seen.lacksSerialPort(),
                seen.secureBoot());
    }
}
