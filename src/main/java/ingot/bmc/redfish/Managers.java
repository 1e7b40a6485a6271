package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.Stream;

/** Finds the managers of a system. A manager is the Redfish resource for the BMC itself. */
record Managers(Resources resources) {
    private static final int MOST = 4;

    Future<List<JsonNode>> of(JsonNode system) {
        List<JsonNode> linked = Stream.of("ManagedBy", "Managers")
                .flatMap(name -> Json.elements(system.path("Links").path(name)).stream())
                .distinct()
                .limit(MOST)
                .toList();
        return linked.isEmpty() ? ofTheOnlySystem() : resources.followAll(linked);
    }

    /**
     * Returns the BMC's manager if it has exactly one manager and one system, and otherwise an empty list. With several
     * of either and no link between them, a guess could reach another machine's virtual media.
     */
    private Future<List<JsonNode>> ofTheOnlySystem() {
        return resources
                .optional(RedfishSession.ROOT)
                .compose(root -> resources
                        .list(root.path("Managers"))
                        .compose(managers -> managers.size() != 1
                                ? Future.succeededFuture(List.of())
                                : resources
                                        .list(root.path("Systems"))
                                        .compose(systems ->
                                                resources.followAll(systems.size() == 1 ? managers : List.of()))));
    }
}
