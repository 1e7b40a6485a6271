package ingot.simulator.redfish;

import ingot.fleet.FirmwareSpec.Part;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import ingot.simulator.flash.FlashChips;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;

/** Serves a simulated BMC's own version, clock and restart. */
record ManagerResource(Vendor vendor, FlashChips chips, InstantSource clock, Function<RedfishCall, Response> usual)
        implements Function<RedfishCall, Response> {
    static final String RESET = ResourceTree.MANAGER + "/Actions/Manager.Reset";

    private static final List<String> RESETS = List.of("GracefulRestart", "ForceRestart");

    /** The BMC shows that it started this long after 1970 for each restart, since tests may stop the clock. */
    private static final long SECONDS_PER_RESTART = 3600;

    @Override
    public Response apply(RedfishCall call) {
        if (call.is("POST", RESET)) {
            if (!RESETS.contains(String.valueOf(call.body().getValue("ResetType"))))
                return Response.error(400, "ActionParameterValueNotInList");
            chips.restartBmc(vendor);
            return Response.done();
        }
        Response response = usual.apply(call);
        if (call.is("GET", ResourceTree.MANAGER)) show(response.body());
        return response;
    }

    private void show(JsonObject manager) {
        JsonObject reset = JsonObject.of("target", RESET, "ResetType@Redfish.AllowableValues", RESETS);
        manager.put("FirmwareVersion", chips.version(Part.BMC))
                .put("DateTime", clock.instant().toString())
                .put("Actions", JsonObject.of("#Manager.Reset", reset));
        Instant started = Instant.ofEpochSecond(chips.counts().bmcRestarts() * SECONDS_PER_RESTART);
        if (!chips.has(vendor, Quirk.NO_RESET_TIME)) manager.put("LastResetTime", started.toString());
    }
}
