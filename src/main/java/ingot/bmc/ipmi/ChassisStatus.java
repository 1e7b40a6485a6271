package ingot.bmc.ipmi;

import ingot.status.Health;
import ingot.status.Power;
import ingot.status.Vitals;
import io.vertx.core.buffer.Buffer;
import java.util.List;

/** The answer to Get Chassis Status. */
record ChassisStatus(Power power, List<String> faults) {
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
        List<String> faults = FAULTS.stream()
                .filter(flag -> (data.getByte(flag.index) & flag.mask) != 0)
                .map(Flag::words)
                .toList();
        return new ChassisStatus((data.getByte(0) & 1) != 0 ? Power.ON : Power.OFF, faults);
    }

    String health() {
        return faults.isEmpty() ? "OK" : String.join(", ", faults);
    }

    /** These flags have no severity. */
    Vitals vitals() {
        return new Vitals(
                power,
                faults.isEmpty()
                        ? Health.OK
                        : new Health(
                                Health.State.WARNING, faults.stream().sorted().toList()));
    }
}
