package ingot.simulator.redfish;

import io.vertx.core.MultiMap;
import io.vertx.core.json.JsonObject;

/**
 * A request that has passed the login check. The path uses the {@link ResourceTree}'s name for the system, whatever the
 * vendor calls it.
 */
record RedfishCall(String method, String path, String query, MultiMap headers, JsonObject body) {
    boolean is(String otherMethod, String otherPath) {
        return method.equals(otherMethod) && path.equals(otherPath);
    }

    RedfishCall to(String otherPath) {
        return new RedfishCall(method, otherPath, query, headers, body);
    }
}
