package ingot.bmc.redfish.update;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.redfish.Json;
import ingot.bmc.redfish.RedfishClient;
import ingot.status.report.UpdateStatus.State;
import io.vertx.core.Future;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a BMC shows of its updates at one moment. {@code manager} and {@code service} may be missing nodes. */
record Survey(JsonNode root, JsonNode system, JsonNode manager, JsonNode service, TaskLists.Listed listed) {
    /** The name of the progress that the update service shows by itself, where that stands in for a task. */
    static final String SERVICE = "UpdateService";

    static Future<Survey> read(RedfishClient client, @Nullable String watched) {
        return client.system().compose(system -> client.root().compose(root -> read(client, watched, root, system)));
    }

    private static Future<Survey> read(RedfishClient client, @Nullable String watched, JsonNode root, JsonNode system) {
        return client.manager(system)
                .compose(manager -> new TaskLists(client, watched)
                        .read(root, manager)
                        .compose(listed -> client.find(Json.link(root.path("UpdateService")))
                                .map(service -> new Survey(root, system, manager, service, listed))));
    }

    List<UpdateTask> tasks() {
        return Stream.concat(listed.tasks().stream(), UpdateTask.ofService(service, manager).stream())
                .toList();
    }

    /** Whether {@link #tasks} has everything that the BMC knows of. */
    boolean complete() {
        return listed.complete() && !manager.isMissingNode() && !service.isMissingNode();
    }

    /** Whether an update is under way or staged, or a task runs that may be one. */
    boolean updating() {
        return tasks().stream()
                .anyMatch(task -> task.unfinishedUpdate()
                        || (task.purpose() == UpdateTask.Purpose.UNCLEAR && task.state() == State.RUNNING));
    }

    /** {@code maker} must be in lower case. */
    boolean madeBy(String maker) {
        return Stream.of(root.path("Vendor"), system.path("Manufacturer"))
                .anyMatch(name -> Json.lowerCase(name.asText("")).startsWith(maker));
    }

    /** Returns when the BMC last started, or an empty string if it does not say. */
    String started() {
        return manager.path("LastResetTime").asText("");
    }

    /** Returns the BMC's clock in seconds since 1970, or 0 if it does not show it. */
    long time() {
        try {
            return OffsetDateTime.parse(manager.path("DateTime").asText("")).toEpochSecond();
        } catch (DateTimeParseException e) {
            return 0;
        }
    }
}
