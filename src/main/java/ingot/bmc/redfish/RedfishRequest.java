package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.http.HttpMethod;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request to a BMC.
 *
 * @param link the target as the BMC gave it, which {@link RedfishHttp} checks
 * @param payload takes the place of {@code body} in a request that starts a firmware update
 */
record RedfishRequest(
        HttpMethod method,
        String link,
        Map<String, String> headers,
        @Nullable JsonNode body,
        RedfishClient.@Nullable Payload payload) {
    static RedfishRequest get(String link) {
        return new RedfishRequest(HttpMethod.GET, link, Map.of(), null, null);
    }

    static RedfishRequest delete(String link) {
        return new RedfishRequest(HttpMethod.DELETE, link, Map.of(), null, null);
    }

    static RedfishRequest post(String link, JsonNode body) {
        return new RedfishRequest(HttpMethod.POST, link, Map.of(), body, null);
    }

    static RedfishRequest submit(String link, RedfishClient.Payload payload) {
        return new RedfishRequest(HttpMethod.POST, link, Map.of(), null, payload);
    }

    static RedfishRequest patch(String link, JsonNode body) {
        return new RedfishRequest(HttpMethod.PATCH, link, Map.of(), body, null);
    }

    RedfishRequest with(String header, String value) {
        var more = new HashMap<>(headers);
        more.put(header, value);
        return new RedfishRequest(method, link, more, body, payload);
    }

    RedfishRequest to(String other) {
        return new RedfishRequest(method, other, headers, body, payload);
    }

    boolean isRead() {
        return method.equals(HttpMethod.GET);
    }

    /** Leaves out the headers and the body, which may contain a password. */
    @Override
    public String toString() {
        return method + " " + link;
    }
}
