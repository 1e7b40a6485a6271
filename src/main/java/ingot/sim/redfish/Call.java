package ingot.sim.redfish;

import io.vertx.core.MultiMap;
import io.vertx.core.json.JsonObject;

/** A request of someone who is logged in. Its path is the {@link Tree}'s, whatever the vendor calls the system. */
record Call(String method, String path, String query, MultiMap headers, JsonObject body) {
    boolean is(String otherMethod, String otherPath) {
        return method.equals(otherMethod) && path.equals(otherPath);
    }

    Call to(String otherPath) {
        return new Call(method, otherPath, query, headers, body);
    }
}
