package ingot.bmc.ipmi;

import ingot.status.Power;
import ingot.status.host.Health;
import ingot.status.report.Inventory.Hazard;
import ingot.status.report.PowerAndHealth;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The power state and the fault flags that a BMC returns for Get Chassis Status. */
record ChassisStatus(
        Power power, List<String> faults, @Nullable Hazard hazard) {
    private record Flag(
            int index, int mask, String words, @Nullable Hazard hazard) {}

    private static final List<Flag> FAULTS = List.of(
            new Flag(0, 0x02, "power overload", Hazard.POWER_FAULT),
            // The interlock is a switch that cuts the power when a panel is opened.
            new Flag(0, 0x04, "panel interlock open", Hazard.CHASSIS_OPEN),
            new Flag(0, 0x08, "main power fault", Hazard.POWER_FAULT),
            new Flag(0, 0x10, "power control fault", Hazard.POWER_FAULT),
            new Flag(2, 0x01, "chassis intrusion", Hazard.CHASSIS_OPEN),
            new Flag(2, 0x04, "drive fault", null),
            new Flag(2, 0x08, "cooling fault", null));

    static ChassisStatus of(IpmiReply reply) {
        Buffer data = reply.require(3);
        List<Flag> raised = FAULTS.stream()
                .filter(flag -> (data.getByte(flag.index) & flag.mask) != 0)
                .toList();
        Power power = (data.getByte(0) & 1) != 0 ? Power.ON : Power.OFF;
        // An open chassis takes priority over a power fault, since someone's hands may be in it.
        Hazard hazard = Stream.of(Hazard.CHASSIS_OPEN, Hazard.POWER_FAULT)
                .filter(each -> power == Power.OFF && raised.stream().anyMatch(flag -> flag.hazard == each))
                .findFirst()
                .orElse(null);
        return new ChassisStatus(power, raised.stream().map(Flag::words).toList(), hazard);
    }

    String health() {
        return faults.isEmpty() ? "OK" : String.join(", ", faults);
    }

    /** Returns the power state and the health. IPMI gives these faults no severity, so each counts as a warning. */
    PowerAndHealth vitals() {
        return new PowerAndHealth(
                power,
                faults.isEmpty()
                        ? Health.OK
                        : new Health(
                                Health.State.WARNING, faults.stream().sorted().toList()));
    }
}
