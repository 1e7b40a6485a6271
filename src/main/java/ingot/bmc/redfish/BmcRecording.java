package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Reads the resources of a BMC that the driver may need, for a bug report. The result maps each path to its resource,
 * which is the form that the tests replay.
 */
final class BmcRecording {
    private static final int MOST_RESOURCES = 500;
    private static final Pattern WANTED = Pattern.compile("(?i)/redfish/v1/(UpdateService/?|(Systems|Chassis)(/.*)?"
            + "|Managers(/[^/]*(/(VirtualMedia|LogServices|VM\\d*)(/.*)?)?)?/?)");

    /** These parts are large, or are about people and keys, and the driver reads none of them but the logs. */
    private static final Pattern UNWANTED = Pattern.compile(
            "(?i).*/(Oem|Entries|Sensors|Thermal\\w*|\\w*Metrics|PCIe\\w*|Assembly|Accounts|Certificates|SecureBootDatabases"
                    + "|NetworkProtocol|BootOptions|NetworkAdapters|SerialInterfaces|HostInterfaces)(/.*)?");

    private BmcRecording() {}

    /**
     * Follows the links from the service root. This method blocks.
     *
     * @param read returns the resource at a link, or a missing node if there is none
     */
    static ObjectNode of(Function<String, CompletionStage<JsonNode>> read) {
        ObjectNode recording = Json.object();
        Deque<String> links = new ArrayDeque<>(List.of(RedfishSession.ROOT));
        Set<String> seen = new HashSet<>();
        for (int count = 0; count < MOST_RESOURCES && !links.isEmpty(); count++) {
            String link = links.remove();
            JsonNode resource = read.apply(link).toCompletableFuture().join();
            if (resource.isMissingNode()) continue;
            dropVendorData(resource);
            recording.set(Json.withoutSlash(link), resource);
            for (String field : List.of("@odata.id", "@Redfish.ActionInfo", "Members@odata.nextLink")) {
                for (String found : resource.findValuesAsText(field)) {
                    String next = BmcOrigin.withoutOrigin(found).split("#", 2)[0];
                    if (WANTED.matcher(next).matches()
                            && !UNWANTED.matcher(next).matches()
                            && seen.add(Json.withoutSlash(next))) links.add(next);
                }
            }
        }
        return recording;
    }

    /** No rule can know what a vendor's own data contains or links to. Of that, the driver needs only the actions. */
    private static void dropVendorData(JsonNode node) {
        if (node instanceof ObjectNode fields) fields.remove("Oem");
        if (node.isArray()) node.forEach(BmcRecording::dropVendorData);
        for (var field : node.properties()) {
            if (!field.getKey().equals("Actions")) dropVendorData(field.getValue());
        }
    }
}
