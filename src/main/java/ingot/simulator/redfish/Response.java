package ingot.simulator.redfish;

import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;

/** A simulated BMC's answer to a request. An empty body is not sent. */
record Response(int status, Map<String, String> headers, JsonObject body) {
    static Response done() {
        return new Response(204, Map.of(), JsonObject.of());
    }

    static Response of(JsonObject resource) {
        return new Response(200, Map.of(), resource);
    }

    static Response redirect(int status, String location) {
        return new Response(status, Map.of("Location", location), JsonObject.of());
    }

    static Response error(int status, String message, String... arguments) {
        return error(status, message, info(message, arguments));
    }

    static JsonObject info(String message, String... arguments) {
        return JsonObject.of("MessageId", "Base.1.8." + message, "MessageArgs", List.of(arguments));
    }

    static Response error(int status, String message, JsonObject info) {
        JsonObject error = JsonObject.of(
                "code", "Base.1.8.GeneralError", "message", message, "@Message.ExtendedInfo", List.of(info));
        return new Response(
                status,
                status == 401 ? Map.of("WWW-Authenticate", "Basic realm=\"redfish\"") : Map.of(),
                JsonObject.of("error", error));
    }
}
