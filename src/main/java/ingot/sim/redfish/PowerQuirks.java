package ingot.sim.redfish;

import ingot.sim.Chassis;
import ingot.sim.Quirk;
import ingot.sim.Vendor;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What a vendor does to the reading and setting of power. */
final class PowerQuirks implements Function<Call, Response> {
    private static final String TASK = Tree.ROOT + "/TaskService/Tasks/JID_1";
    private static final String INFO = Tree.SYSTEM + "/ResetActionInfo";

    private final Vendor vendor;
    private final Chassis chassis;
    private final Function<Call, Response> usual;
    private boolean conflicted;
    private boolean inTransit;
    private int taskReads;

    PowerQuirks(Vendor vendor, Chassis chassis, Function<Call, Response> usual) {
        this.vendor = vendor;
        this.chassis = chassis;
        this.usual = usual;
    }

    @Override
    public Response apply(Call call) {
        if (call.is("POST", Tree.RESET)) return reset(call);
        if (vendor.has(Quirk.RESET_IS_TASK) && call.is("GET", TASK)) return task();
        if (vendor.has(Quirk.RESET_TYPES_IN_ACTION_INFO) && call.is("GET", INFO)) {
            var types = JsonObject.of("Name", "ResetType", "AllowableValues", List.copyOf(Tree.RESETS.keySet()));
            return Response.of(Tree.entity(INFO, "ActionInfo").put("Parameters", List.of(types)));
        }
        Response response = usual.apply(call);
        if (call.is("GET", Tree.SYSTEM)) show(response.body());
        return response;
    }

    private void show(JsonObject system) {
        if (inTransit && vendor.has(Quirk.POWER_NULL_IN_TRANSIT)) system.putNull("PowerState");
        if (inTransit && vendor.has(Quirk.POWER_IN_TRANSIT))
            system.put("PowerState", "Powering" + system.getString("PowerState"));
        inTransit = false;
        if (vendor.has(Quirk.RESET_TYPES_IN_ACTION_INFO)) {
            system.getJsonObject("Actions")
                    .put("#ComputerSystem.Reset", JsonObject.of("target", Tree.RESET, "@Redfish.ActionInfo", INFO));
        }
    }

    private Response reset(Call call) {
        String type = String.valueOf(call.body().getValue("ResetType"));
        if (vendor.has(Quirk.REFUSES_SAME_POWER) && List.of(chassis.isOn()).equals(Tree.RESETS.get(type)))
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
                Tree.entity(TASK, "Task").put("TaskState", running ? "Running" : "Completed"));
    }
}
