package ingot.bmc.redfish.update;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.redfish.Json;
import ingot.bmc.redfish.RedfishClient;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a BMC's tasks and jobs once, and notes whether any may be missing. */
final class TaskLists {
    private static final int MOST_PAGES = 100;

    /** Only the last members of a list are fetched, since a slow BMC would not serve hundreds within one call. */
    private static final int MOST_FETCHED = 32;

    private final RedfishClient client;
    private final @Nullable String watched;
    private final Map<String, UpdateTask> byId = new LinkedHashMap<>();
    private boolean complete = true;
    private Duration keptFor = Duration.ZERO;

    /**
     * What the lists showed.
     *
     * @param keptFor the time after which the BMC drops a finished task without a trace, or zero if it names none
     */
    record Listed(List<UpdateTask> tasks, boolean complete, Duration keptFor) {}

    /** {@code watched} is the path of a task that is to be read even if no list has it. */
    TaskLists(RedfishClient client, @Nullable String watched) {
        this.client = client;
        this.watched = watched;
    }

    Future<Listed> read(JsonNode root, JsonNode manager) {
        String queue = Json.link(manager.path("Links").path("Oem").path("Dell").path("Jobs"));
        String jobs = Json.link(root.path("JobService"));
        // Dell's queue goes first, since a job outlasts its task and says more.
        return readQueue(queue)
                .compose(done -> client.find(Json.link(root.path(root.has("Tasks") ? "Tasks" : "TaskService"))))
                .compose(service -> {
                    int minutes = service.path("TaskAutoDeleteTimeoutMinutes").asInt();
                    if (queue.isEmpty() && minutes > 0) keptFor = Duration.ofMinutes(minutes);
                    complete &= service.path("ServiceEnabled").asBoolean(true);
                    return readList(service.path("Tasks"));
                })
                .compose(done -> jobs.isEmpty() || !queue.isEmpty()
                        ? Future.succeededFuture()
                        : client.find(jobs).compose(service -> readList(service.path("Jobs"))))
                .compose(done -> readWatched())
                .map(done -> new Listed(List.copyOf(byId.values()), complete, keptFor));
    }

    private Future<Void> readQueue(String link) {
        if (link.isEmpty()) return Future.succeededFuture();
        return client.find(link + "?$expand=*($levels=1)")
                .compose(page -> page.isMissingNode() ? client.find(link) : Future.succeededFuture(page))
                .compose(page -> readPages(page, new ArrayList<>(), 1));
    }

    private Future<Void> readList(JsonNode reference) {
        return client.find(Json.link(reference)).compose(page -> readPages(page, new ArrayList<>(), 1));
    }

    private Future<Void> readPages(JsonNode page, List<JsonNode> members, int pages) {
        members.addAll(Json.elements(page.path("Members")));
        String next = page.path("Members@odata.nextLink").asText("");
        if (!next.isEmpty() && pages < MOST_PAGES)
            return client.find(next).compose(following -> readPages(following, members, pages + 1));
        complete &= next.isEmpty()
                && page.path("Members").isArray()
                && page.path("Members@odata.count").asInt() <= members.size();
        Future<Void> all = Future.succeededFuture();
        for (int i = 0; i < members.size(); i++) {
            JsonNode member = members.get(i);
            String link = Json.link(member);
            String id = UpdateTask.idOf(link);
            if (byId.containsKey(id)) continue;
            byId.put(id, UpdateTask.of(link, member));
            boolean wanted =
                    i >= members.size() - MOST_FETCHED || (watched != null && id.equals(UpdateTask.idOf(watched)));
            if (wanted && !member.has("JobState") && !member.has("TaskState")) all = all.compose(done -> fetch(link));
        }
        return all;
    }

    private Future<Void> readWatched() {
        return watched == null || watched.equals(Survey.SERVICE) || byId.containsKey(UpdateTask.idOf(watched))
                ? Future.succeededFuture()
                : fetch(watched);
    }

    private Future<Void> fetch(String link) {
        return client.find(link)
                .onSuccess(task -> {
                    if (!task.isMissingNode()) byId.put(UpdateTask.idOf(link), UpdateTask.of(link, task));
                })
                .mapEmpty();
    }
}
