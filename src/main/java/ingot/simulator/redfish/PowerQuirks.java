package ingot.simulator.redfish;

import ingot.simulator.Chassis;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Adds a vendor's quirks to the reading and setting of power. */
final class PowerQuirks implements Function<RedfishCall, Response> {
    private static final String TASK = ResourceTree.ROOT + "/TaskService/Tasks/JID_1";
    private static final String INFO = ResourceTree.SYSTEM + "/ResetActionInfo";

    private final Vendor vendor;
    private final Chassis chassis;
    private final Function<RedfishCall, Response> usual;
    private boolean conflicted;
    private boolean inTransit;
    private int taskReads;

    PowerQuirks(Vendor vendor, Chassis chassis, Function<RedfishCall, Response> usual) {
        this.vendor = vendor;
        this.chassis = chassis;
        this.usual = usual;
    }

    @Override
    public Response apply(RedfishCall call) {
        if (call.is("POST", ResourceTree.RESET)) return reset(call);
        if (vendor.has(Quirk.RESET_IS_TASK) && call.is("GET", TASK)) return task();
        if (vendor.has(Quirk.RESET_TYPES_IN_ACTION_INFO) && call.is("GET", INFO)) {
            var types =
                    JsonObject.of("Name", "ResetType", "AllowableValues", List.copyOf(ResourceTree.RESETS.keySet()));
            return Response.of(ResourceTree.entity(INFO, "ActionInfo").put("Parameters", List.of(types)));
        }
        Response response = usual.apply(call);
        if (call.is("GET", ResourceTree.SYSTEM)) show(response.body());
        return response;
    }

    private void show(JsonObject system) {
        if (inTransit && vendor.has(Quirk.POWER_NULL_IN_TRANSIT)) system.putNull("PowerState");
        if (inTransit && vendor.has(Quirk.POWER_IN_TRANSIT))
            system.put("PowerState", "Powering" + system.getString("PowerState"));
        inTransit = false;
        if (vendor.has(Quirk.RESET_TYPES_IN_ACTION_INFO)) {
            system.getJsonObject("Actions")
                    .put(
                            "#ComputerSystem.Reset",
                            JsonObject.of("target", ResourceTree.RESET, "@Redfish.ActionInfo", INFO));
        }
    }

    private Response reset(RedfishCall call) {
        String type = String.valueOf(call.body().getValue("ResetType"));
        if (vendor.has(Quirk.REFUSES_SAME_POWER) && List.of(chassis.isOn()).equals(ResourceTree.RESETS.get(type)))
            return Response.error(400, "InvalidOperationForSystemState");
        conflicted = vendor.has(Quirk.CONFLICT_BEFORE_ON) && type.equals("On") && !conflicted;
        if (conflicted) return Response.error(409, "ActionParameterValueConflict");
        Response response = usual.apply(call);
        if (response.status() != 204) return response;
        inTransit = true;
        taskReads = 0;
        return vendor.has(Quirk.RESET_IS_TASK)
                ? new Response(202, Map.of("Location", TASK), JsonObject.of())
                : response;
    }

    private Response task() {
        taskReads++;
        if (taskReads == 1) return Response.error(404, "ResourceMissingAtURI");
        boolean running = taskReads == 2;
        return new Response(
                running ? 202 : 200,
                Map.of(),
                ResourceTree.entity(TASK, "Task").put("TaskState", running ? "Running" : "Completed"));
    }
}
