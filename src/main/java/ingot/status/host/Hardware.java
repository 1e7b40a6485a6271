package ingot.status.host;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A machine's hardware. BMCs may leave out anything, so every field may be missing.
 *
 * @param uuid in lower case, with dashes
 * @param cpus the number of sockets
 * @param macs in lower case with colons, sorted and without duplicates
 */
public record Hardware(
        @Nullable String manufacturer,
        @Nullable String model,
        @Nullable String serial,
        @Nullable String uuid,
        @Nullable Integer cpus,
        @Nullable Integer memoryGiB,
        List<String> macs,
        List<Drive> disks) {
    public static final Hardware UNKNOWN = new Hardware(null, null, null, null, null, null, List.of(), List.of());

    public record Drive(
            String name,
            @Nullable String model,
            @Nullable String serial,
            @Nullable Long sizeBytes) {}
}
