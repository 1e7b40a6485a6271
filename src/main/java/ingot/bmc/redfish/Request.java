package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.http.HttpMethod;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One HTTP request. {@code link} is as the BMC gave it. */
record Request(
        HttpMethod method,
        String link,
        Map<String, String> headers,
        @Nullable JsonNode body) {
    static Request get(String link) {
        return new Request(HttpMethod.GET, link, Map.of(), null);
    }

    static Request delete(String link) {
        return new Request(HttpMethod.DELETE, link, Map.of(), null);
    }

    static Request post(String link, JsonNode body) {
        return new Request(HttpMethod.POST, link, Map.of(), body);
    }

    static Request patch(String link, JsonNode body) {
        return new Request(HttpMethod.PATCH, link, Map.of(), body);
    }

    Request with(String header, String value) {
        var more = new HashMap<>(headers);
        more.put(header, value);
        return new Request(method, link, more, body);
    }

    Request to(String other) {
        return new Request(method, other, headers, body);
    }

    boolean isRead() {
        return method.equals(HttpMethod.GET);
    }

    /** Headers and body may hold a password. */
    @Override
    public String toString() {
        return method + " " + link;
    }
}
