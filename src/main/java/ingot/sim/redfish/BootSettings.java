package ingot.sim.redfish;

import ingot.bmc.Bmc.BootDevice;
import ingot.fleet.BootMode;
import ingot.sim.Chassis;
import ingot.sim.Chassis.BootOverride;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;

/** The chassis's boot override as the Boot property of a Redfish system. */
final class BootSettings {
    private static final String TARGET = "BootSourceOverrideTarget";
    private static final String ENABLED = "BootSourceOverrideEnabled";
    private static final String MODE = "BootSourceOverrideMode";
    private static final Map<String, List<String>> ALLOWED = Map.of(
            TARGET,
            List.of("None", "Pxe", "Hdd"),
            ENABLED,
            List.of("Disabled", "Once"),
            MODE,
            List.of("UEFI", "Legacy"));

    private final Chassis chassis;

    /** Outlasts the override, which a boot uses up. */
    private BootMode mode = BootMode.UEFI;

    BootSettings(Chassis chassis) {
        this.chassis = chassis;
    }

    JsonObject get() {
        BootOverride override = chassis.bootOverride();
        JsonObject boot = JsonObject.of(TARGET, "None", ENABLED, "Disabled");
        if (override != null)
            boot.put(TARGET, override.device() == BootDevice.NETWORK ? "Pxe" : "Hdd")
                    .put(ENABLED, "Once");
        boot.put(MODE, (override == null ? mode : override.mode()) == BootMode.UEFI ? "UEFI" : "Legacy");
        ALLOWED.forEach((name, values) -> boot.put(name + "@Redfish.AllowableValues", values));
        return boot;
    }

    /** Changes nothing, and returns false, unless every value is allowed. */
    boolean set(JsonObject wanted) {
        for (var property : wanted) {
            if (!ALLOWED.getOrDefault(property.getKey(), List.of()).contains(String.valueOf(property.getValue())))
                return false;
        }
        JsonObject boot = get().mergeIn(wanted);
        mode = boot.getString(MODE).equals("UEFI") ? BootMode.UEFI : BootMode.BIOS;
        String target = boot.getString(TARGET);
        boolean armed = boot.getString(ENABLED).equals("Once") && !target.equals("None");
        chassis.setBootOverride(
                armed ? new BootOverride(target.equals("Pxe") ? BootDevice.NETWORK : BootDevice.DISK, mode) : null);
        return true;
    }
}
