package ingot.simulator.redfish;

import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import ingot.simulator.flash.FlashChips;
import ingot.simulator.flash.FlashJob;
import ingot.simulator.flash.FlashJob.State;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Serves the updates of a simulated BMC as tasks, task monitors and Dell's jobs. */
record TaskResources(Vendor vendor, FlashChips chips, Function<RedfishCall, Response> usual)
        implements Function<RedfishCall, Response> {
    private static final String SERVICE = ResourceTree.ROOT + "/TaskService";
    private static final String TASKS = SERVICE + "/Tasks";
    private static final String JOBS = ResourceTree.MANAGER + "/Oem/Dell/Jobs";

    @Override
    public Response apply(RedfishCall call) {
        Optional<Response> own = call.method().equals("GET") ? find(call.path()) : Optional.empty();
        if (own.isPresent()) return own.get();
        Response response = usual.apply(call);
        if (call.is("GET", ResourceTree.ROOT)) response.body().put("Tasks", ResourceTree.link(SERVICE));
        if (call.is("GET", ResourceTree.MANAGER) && has(Quirk.UPDATE_IS_JOB)) {
            JsonObject dell = JsonObject.of("Jobs", ResourceTree.link(JOBS));
            response.body().put("Links", JsonObject.of("Oem", JsonObject.of("Dell", dell)));
        }
        return response;
    }

    /** Returns the answer to the request that started this job. */
    Response accepted(FlashJob job) {
        if (has(Quirk.UPDATE_IS_JOB)) return new Response(202, Map.of("Location", taskPath(job)), JsonObject.of());
        JsonObject message = JsonObject.of(
                "MessageId", "SMC.1.0.OemSimpleupdateAcceptedMessage", "MessageArgs", List.of(taskPath(job)));
        JsonObject body = has(Quirk.UPDATE_ANSWER_IS_NO_TASK)
                ? JsonObject.of("Accepted", JsonObject.of("@Message.ExtendedInfo", List.of(message)))
                : task(job);
        return new Response(202, Map.of("Location", monitorPath(job)), body);
    }

    private Optional<Response> find(String path) {
        if (path.equals(SERVICE))
            return Optional.of(Response.of(ResourceTree.entity(SERVICE, "TaskService")
                    .put("ServiceEnabled", true)
                    .put("Status", JsonObject.of("State", "Enabled", "Health", "OK"))
                    .put("Tasks", ResourceTree.link(TASKS))));
        if (path.equals(TASKS))
            return list(
                    path, "Task", chips.jobs().stream().filter(this::hasTask).map(this::taskPath));
        if (path.equals(JOBS) && has(Quirk.UPDATE_IS_JOB))
            return list(path, "DellJob", chips.jobs().stream().map(this::jobPath));
        for (FlashJob job : chips.jobs()) {
            if (path.equals(jobPath(job)) && has(Quirk.UPDATE_IS_JOB)) return Optional.of(Response.of(dellJob(job)));
            if (path.equals(taskPath(job)) && hasTask(job)) return Optional.of(Response.of(task(job)));
            if (path.equals(monitorPath(job)) && hasTask(job)) return Optional.of(monitor(job));
        }
        return Optional.empty();
    }

    private static Optional<Response> list(String path, String type, Stream<String> members) {
        return ResourceTree.collection(
                        path, type, members.map(ResourceTree::link).toList())
                .map(Response::of);
    }

    private boolean hasTask(FlashJob job) {
        return !has(Quirk.UPDATE_IS_JOB) || job.state() == State.WRITING;
    }

    private Response monitor(FlashJob job) {
        if (job.state() == State.WRITING || job.state() == State.WAITING) return new Response(202, Map.of(), task(job));
        if (has(Quirk.MONITOR_DROPS_TASK) && job.state() != State.APPLYING) chips.forget(job);
        return Response.of(task(job));
    }

    private JsonObject task(FlashJob job) {
        String state = switch (job.state()) {
            case WAITING -> "Starting";
            case WRITING -> "Running";
            case APPLYING -> has(Quirk.UPDATE_WAITS_FOR_BOOT) ? "Running" : "Completed";
            case STAGED, DONE -> "Completed";
            case FAILED -> "Exception";
        };
        boolean failed = job.state() == State.FAILED;
        String id = failed ? job.failure() : "UpdateInProgress";
        JsonObject message =
                JsonObject.of("MessageId", "Update.1.0." + id, "Message", id, "Severity", failed ? "Critical" : "OK");
        return ResourceTree.entity(taskPath(job), "Task")
                .put("Name", "Task " + job.number())
                .put("TaskState", state)
                .put("TaskStatus", failed ? "Critical" : "OK")
                .put("StartTime", job.started().toString())
                .put("TaskMonitor", monitorPath(job))
                .put("Messages", List.of(message));
    }

    private JsonObject dellJob(FlashJob job) {
        String state = switch (job.state()) {
            case WAITING -> "New";
            case WRITING -> "Downloading";
            case STAGED -> "Scheduled";
            case APPLYING -> "Running";
            case DONE -> "Completed";
            case FAILED -> "Failed";
        };
        return ResourceTree.entity(jobPath(job), "DellJob")
                .put("Name", "Firmware Update")
                .put("JobType", "FirmwareUpdate")
                .put("JobState", state)
                .put("StartTime", "TIME_NOW")
                .put("MessageId", job.failure());
    }

    private String id(FlashJob job) {
        return has(Quirk.UPDATE_IS_JOB) ? "JID_%012d".formatted(job.number()) : String.valueOf(job.number());
    }

    private String taskPath(FlashJob job) {
        return TASKS + "/" + id(job);
    }

    private String jobPath(FlashJob job) {
        return JOBS + "/" + id(job);
    }

    private String monitorPath(FlashJob job) {
        return has(Quirk.MONITOR_BELOW_TASK) ? taskPath(job) + "/Monitor" : SERVICE + "/TaskMonitors/" + id(job);
    }

    private boolean has(Quirk quirk) {
        return chips.has(vendor, quirk);
    }
}
