package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.Bmc.PowerCommand;
import ingot.status.Power;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import java.util.List;

/** Reads and sets a system's power. */
record PowerSwitch(Systems systems, Resources resources, RedfishWrites writes) {
    static Power stateOf(JsonNode system) {
        return switch (system.path("PowerState").asText("")) {
            case "On" -> Power.ON;
            case "Off" -> Power.OFF;
            default -> Power.UNKNOWN;
        };
    }

    Future<Power> read() {
        return systems.read().map(system -> stateOf(system.body()));
    }

    Future<Void> set(PowerCommand command) {
        Power wanted = command == PowerCommand.ON ? Power.ON : Power.OFF;
        return systems.read().map(RedfishReply::body).compose(system -> {
            if (stateOf(system) == wanted) return Future.succeededFuture();
            JsonNode action = system.path("Actions").path("#ComputerSystem.Reset");
            String target = action.path("target").asText("");
            if (target.isEmpty()) return RedfishErrors.rejected("The system offers no action to set its power.");
            return resetType(command, action)
                    .compose(type -> writes.post(
                                    target, Json.object().put("ResetType", type), "set the power to " + type)
                            .recover(error -> unlessReached(wanted, error)));
        });
    }

    /**
     * Fails with the error unless the machine is now in the wanted state. An error may mean that the machine was
     * already in that state, and a lost reply may hide a success.
     */
    private Future<Void> unlessReached(Power wanted, Throwable error) {
        if (RedfishErrors.is(Kind.LOGIN_REFUSED, error) || RedfishErrors.is(Kind.TLS_UNTRUSTED, error))
            return Future.failedFuture(error);
        return read().compose(now -> now == wanted ? Future.succeededFuture() : Future.failedFuture(error));
    }

    /**
     * Returns the standard reset type for the command, or its equivalent if the BMC lists only that. A toggle is never
     * used, since it could do the opposite of what is wanted.
     */
    private Future<String> resetType(PowerCommand command, JsonNode action) {
        return switch (command) {
            case ON -> allowed(action).map(allowed -> choose(allowed, "On", "ForceOn"));
            case OFF -> Future.succeededFuture("ForceOff");
            case SHUTDOWN -> allowed(action).map(allowed -> choose(allowed, "GracefulShutdown", "Off"));
        };
    }

    private static String choose(List<String> allowed, String standard, String equivalent) {
        return !allowed.contains(standard) && allowed.contains(equivalent) ? equivalent : standard;
    }

    private Future<List<String>> allowed(JsonNode action) {
        return resources.allowed(action, "ResetType");
    }
}
