package ingot.simulator.redfish;

import io.vertx.core.MultiMap;
import io.vertx.core.json.JsonObject;

/** A request of someone who is logged in. Its path is the {@link ResourceTree}'s, whatever the vendor calls the system. */
record RedfishCall(String method, String path, String query, MultiMap headers, JsonObject body) {
    boolean is(String otherMethod, String otherPath) {
        return method.equals(otherMethod) && path.equals(otherPath);
    }

    RedfishCall to(String otherPath) {
        return new RedfishCall(method, otherPath, query, headers, body);
    }
}
