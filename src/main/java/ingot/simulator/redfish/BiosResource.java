package ingot.simulator.redfish;

import ingot.simulator.BiosChip;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import ingot.simulator.flash.FlashChips;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Serves a system's BIOS attributes, and the settings resource in which changes wait for the next boot. */
record BiosResource(Vendor vendor, BiosChip chip, FlashChips firmware, Function<RedfishCall, Response> usual)
        implements Function<RedfishCall, Response> {
    private static final String BIOS = ResourceTree.SYSTEM + "/Bios";
    private static final String SETTINGS = BIOS + "/Settings";
    private static final String JOB = ResourceTree.ROOT + "/TaskService/Tasks/bios";

    @Override
    public Response apply(RedfishCall call) {
        if (call.is("GET", BIOS)) {
            JsonObject settings = JsonObject.of("SettingsObject", ResourceTree.link(SETTINGS));
            if (vendor.has(Quirk.BIOS_JOB)) settings.put("SupportedApplyTimes", List.of("OnReset"));
            return Response.of(ResourceTree.entity(BIOS, "Bios")
                    .put("Attributes", chip.current())
                    .put("@Redfish.Settings", settings));
        }
        if (call.is("GET", SETTINGS)) {
            Map<String, Object> shown =
                    new HashMap<>(vendor.has(Quirk.BIOS_SETTINGS_LIST_ALL) ? chip.current() : Map.of());
            shown.putAll(chip.pending());
            return Response.of(ResourceTree.entity(SETTINGS, "Bios").put("Attributes", shown));
        }
        if (call.is("GET", JOB))
            return Response.of(ResourceTree.entity(JOB, "Task")
                    .put("TaskState", chip.pending().isEmpty() ? "Completed" : "Pending"));
        if (call.is("PATCH", SETTINGS)) return stage(call.body());
        Response response = usual.apply(call);
        if (call.is("GET", ResourceTree.SYSTEM))
            response.body().put("Bios", ResourceTree.link(BIOS)).put("BiosVersion", firmware.biosVersion());
        return response;
    }

    private Response stage(JsonObject request) {
        boolean job = vendor.has(Quirk.BIOS_JOB);
        if (!(request.getValue("Attributes") instanceof JsonObject changes)
                || job != request.containsKey("@Redfish.SettingsApplyTime"))
            return Response.error(400, job ? "PropertyMissing" : "PropertyUnknown");
        if (job && !chip.pending().isEmpty()) return Response.error(400, "SYS011");
        if (!chip.stage(changes.getMap())) return Response.error(400, "PropertyValueNotInList");
        return job ? new Response(202, Map.of("Location", JOB), JsonObject.of()) : Response.done();
    }
}
