package ingot.simulator.redfish;

import ingot.bmc.Bmc.BootDevice;
import ingot.fleet.BootMode;
import ingot.simulator.Chassis;
import ingot.simulator.Chassis.BootOverride;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import io.vertx.core.json.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Presents the chassis's boot override as the Boot property of a Redfish system. */
final class BootProperty {
    static final String MODE = "BootSourceOverrideMode";

    private static final String TARGET = "BootSourceOverrideTarget";
    private static final String ENABLED = "BootSourceOverrideEnabled";
    private static final String URL = "HttpBootUri";

    private final Chassis chassis;
    private final boolean takesUrl;
    private final Map<String, BootDevice> devices = new LinkedHashMap<>();
    private final Map<String, List<String>> allowed;

    // These values outlast the override, which a boot uses up.
    private BootMode mode = BootMode.UEFI;
    private String target = "None";
    private @Nullable String url;

    BootProperty(Chassis chassis, Vendor vendor) {
        this.chassis = chassis;
        devices.put("Pxe", BootDevice.NETWORK);
        devices.put("UefiHttp", BootDevice.HTTP);
        takesUrl = !vendor.has(Quirk.NO_HTTP_BOOT_URL);
        devices.put("Hdd", BootDevice.DISK);
        if (vendor.hasMedia()) devices.put("Cd", BootDevice.CD);
        if (vendor.has(Quirk.CD_IS_USB)) {
            devices.put("Cd", BootDevice.DISK);
            devices.put("UsbCd", BootDevice.CD);
        }
        allowed = Map.of(
                TARGET,
                Stream.concat(Stream.of("None"), devices.keySet().stream()).toList(),
                ENABLED,
                List.of("Disabled", "Once"),
                MODE,
                List.of("UEFI", "Legacy"));
    }

    JsonObject get() {
        BootOverride override = chassis.bootOverride();
        JsonObject boot = JsonObject.of(TARGET, "None", ENABLED, "Disabled");
        if (override != null) boot.put(TARGET, nameOf(override.device())).put(ENABLED, "Once");
        boot.put(MODE, (override == null ? mode : override.mode()) == BootMode.UEFI ? "UEFI" : "Legacy");
        if (takesUrl) boot.put(URL, url);
        allowed.forEach((name, values) -> boot.put(name + "@Redfish.AllowableValues", values));
        return boot;
    }

    /** Returns the target for a device. If two targets lead to the device, the target that was last written wins. */
    private String nameOf(BootDevice device) {
        return Stream.concat(Stream.of(target), devices.keySet().stream())
                .filter(name -> devices.get(name) == device)
                .findFirst()
                .orElse("None");
    }

    /** Applies the properties, and returns true. If any value is not allowed, it changes nothing and returns false. */
    boolean set(JsonObject wanted) {
        for (var property : wanted) {
            if (takesUrl && property.getKey().equals(URL)) continue;
            if (!allowed.getOrDefault(property.getKey(), List.of()).contains(String.valueOf(property.getValue())))
                return false;
        }
        JsonObject boot = get().mergeIn(wanted);
        mode = boot.getString(MODE).equals("UEFI") ? BootMode.UEFI : BootMode.BIOS;
        target = boot.getString(TARGET);
        url = boot.getString(URL);
        BootDevice device = boot.getString(ENABLED).equals("Once") ? devices.get(target) : null;
        chassis.setBootOverride(
                device == null ? null : new BootOverride(device, mode, device == BootDevice.HTTP ? url : null));
        return true;
    }
}
