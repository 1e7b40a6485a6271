package ingot.status.host;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a machine is made of. BMCs leave holes anywhere, so every field may be missing.
 *
 * @param uuid in lower case, with dashes
 * @param cpus sockets
 * @param macs in lower case with colons, sorted, each once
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
