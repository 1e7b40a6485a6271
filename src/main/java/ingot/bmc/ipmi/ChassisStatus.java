package ingot.bmc.ipmi;

import ingot.status.Power;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.stream.Collectors;

/** The answer to Get Chassis Status. */
record ChassisStatus(Power power, String health) {
    private record Flag(int index, int mask, String words) {}

    private static final List<Flag> FAULTS = List.of(
            new Flag(0, 0x02, "power overload"),
            new Flag(0, 0x04, "panel interlock open"),
            new Flag(0, 0x08, "main power fault"),
            new Flag(0, 0x10, "power control fault"),
            new Flag(2, 0x01, "chassis intrusion"),
            new Flag(2, 0x04, "drive fault"),
            new Flag(2, 0x08, "cooling fault"));

    static ChassisStatus of(Reply reply) {
        Buffer data = reply.require(3);
        String faults = FAULTS.stream()
                .filter(flag -> (data.getByte(flag.index) & flag.mask) != 0)
                .map(Flag::words)
                .collect(Collectors.joining(", "));
        return new ChassisStatus((data.getByte(0) & 1) != 0 ? Power.ON : Power.OFF, faults.isEmpty() ? "OK" : faults);
    }
}
