package ingot.simulator.redfish;

import ingot.simulator.Chassis;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Adds a vendor's quirks to the reading and writing of the boot override. */
final class BootQuirks implements Function<RedfishCall, Response> {
    private static final String SETTINGS = ResourceTree.SYSTEM + "/Settings";

    private final Vendor vendor;
    private final Chassis chassis;
    private final Function<RedfishCall, Response> usual;
    private final boolean hasSettings;
    private int version;
    private boolean wasBusy;

    BootQuirks(Vendor vendor, Chassis chassis, Function<RedfishCall, Response> usual) {
        this.vendor = vendor;
        this.chassis = chassis;
        this.usual = usual;
        hasSettings = vendor.has(Quirk.OVERRIDE_IN_SETTINGS) || vendor.has(Quirk.SETTINGS_WITHOUT_OVERRIDE);
    }

    @Override
    public Response apply(RedfishCall call) {
        if (call.is("GET", ResourceTree.SYSTEM)) return system(usual.apply(call).body());
        if (hasSettings && call.is("GET", SETTINGS)) {
            JsonObject boot = vendor.has(Quirk.OVERRIDE_IN_SETTINGS)
                    ? usual.apply(call.to(ResourceTree.SYSTEM)).body().getJsonObject("Boot")
                    : JsonObject.of("BootOrder", List.of());
            return Response.of(ResourceTree.entity(SETTINGS, "ComputerSystem").put("Boot", boot));
        }
        if (call.is("PATCH", ResourceTree.SYSTEM) || (hasSettings && call.is("PATCH", SETTINGS))) return patch(call);
        return usual.apply(call);
    }

    private Response system(JsonObject system) {
        if (hasSettings) system.put("@Redfish.Settings", JsonObject.of("SettingsObject", ResourceTree.link(SETTINGS)));
        if (vendor.has(Quirk.REFUSES_WEAK_ETAG))
            return new Response(200, Map.of("ETag", "W/" + tag()), system.put("@odata.etag", "W/" + tag()));
        return new Response(200, vendor.has(Quirk.NEEDS_ETAG) ? Map.of("ETag", tag()) : Map.of(), system);
    }

    private Response patch(RedfishCall call) {
        if (call.path().equals(SETTINGS) != vendor.has(Quirk.OVERRIDE_IN_SETTINGS))
            return Response.error(400, "PropertyNotWritable");
        if (vendor.has(Quirk.NEEDS_ETAG) || vendor.has(Quirk.REFUSES_WEAK_ETAG)) {
            if (!call.headers().contains("If-Match")) return Response.error(428, "PreconditionRequired");
            if (!tag().equals(call.headers().get("If-Match"))) return Response.error(412, "PreconditionFailed");
        }
        if (vendor.has(Quirk.NO_OVERRIDE_WHILE_ON) && chassis.isOn())
            return Response.error(400, "UnableToModifyDuringSystemPOST");
        wasBusy = vendor.has(Quirk.OFTEN_BUSY) && !wasBusy;
        if (wasBusy) return Response.error(500, "SYS518");
        if (call.body().getValue("Boot") instanceof JsonObject boot) {
            if (vendor.has(Quirk.NEEDS_WHOLE_OVERRIDE) && boot.size() < 3)
                return Response.error(400, "PropertyMissing");
            if (vendor.has(Quirk.LOSES_BOOT_MODE) && !boot.containsKey(BootProperty.MODE))
                boot.put(BootProperty.MODE, "Legacy");
        }
        version++;
        return usual.apply(call.to(ResourceTree.SYSTEM));
    }

    private String tag() {
        return "\"" + version + "\"";
    }
}
