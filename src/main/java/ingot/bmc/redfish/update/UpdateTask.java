package ingot.bmc.redfish.update;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.redfish.Json;
import ingot.bmc.redfish.RedfishClient;
import ingot.bmc.redfish.RedfishReply;
import ingot.status.report.UpdateStatus.State;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A task or job of a BMC, which may or may not be an update.
 *
 * @param identity tells this task from one that had the same id before a restart of the BMC
 * @param ended whether the BMC has no more to do for it; a job that waits for a boot is written, but has not ended
 * @param reason the id of the message that best explains a failure, or an empty string
 */
record UpdateTask(String link, String identity, Purpose purpose, State state, boolean ended, String reason) {
    private static final Pattern UPDATE_WORDS = Pattern.compile("update|upgrade|firmware|flash|(bios|bmc) verify");
    private static final Pattern TASK_PATH =
            Pattern.compile("(/[\\w./-]{1,120}/(?:Tasks|Jobs)/[\\w.:-]{1,80})(?:/Monitor)?/?");

    enum Purpose {
        UPDATE,
        OTHER,
        UNCLEAR
    }

    /** Reads a task or a job. A bare reference gives one whose state is unknown. */
    static UpdateTask of(String link, JsonNode task) {
        JsonNode dell = task.path("Oem").path("Dell");
        JsonNode job = dell.has("JobState") ? dell : task;
        String word = job.path("JobState").asText(task.path("TaskState").asText(""));
        State state = stateOf(word, task);
        return new UpdateTask(
                link,
                idOf(link) + " " + task.path("StartTime").asText(""),
                purposeOf(link, task, job),
                state,
                state == State.FAILED || word.equals("Completed"),
                reasonOf(task, job));
    }

    /** Reads the progress that a BMC shows apart from its tasks. An older iLO shows no other. */
    static Optional<UpdateTask> ofService(JsonNode service, JsonNode manager) {
        boolean updating = Stream.of(service, manager)
                .anyMatch(part -> part.path("Status").path("State").asText().equals("Updating"));
        String word = updating
                ? "Updating"
                : service.path("Oem").path("Hpe").path("State").asText("");
        State state = switch (word) {
            case "Uploading", "Verifying", "Writing", "Updating", "Busy" -> State.RUNNING;
            case "Complete" -> State.WRITTEN;
            case "Error" -> State.FAILED;
            default -> State.NONE;
        };
        if (state == State.NONE) return Optional.empty();
        return Optional.of(new UpdateTask(Survey.SERVICE, word, Purpose.UPDATE, state, state != State.RUNNING, ""));
    }

    /**
     * Returns the task that the answer to an update names. A task monitor is never returned, because reading one makes
     * a Lenovo BMC drop the finished task.
     */
    static Optional<String> namedIn(RedfishReply reply) {
        Stream<String> quoted = Json.elements(reply.body().path("Accepted").path("@Message.ExtendedInfo")).stream()
                .flatMap(message -> Json.strings(message.path("MessageArgs")).stream());
        return Stream.concat(Stream.of(Json.link(reply.body()), reply.header("Location")), quoted)
                .flatMap(link -> pathIn(link).stream())
                .findFirst();
    }

    /** Returns the path of the task at a link, if it is plain and short enough to be stored. */
    static Optional<String> pathIn(String link) {
        if (link.equals(Survey.SERVICE)) return Optional.of(link);
        Matcher path = TASK_PATH.matcher(RedfishClient.pathOf(link));
        return path.matches() ? Optional.of(path.group(1)) : Optional.empty();
    }

    /** Returns the last segment of a link, which an iDRAC's task shares with its job. */
    static String idOf(String link) {
        String path = Json.withoutSlash(link);
        return path.substring(path.lastIndexOf('/') + 1);
    }

    boolean isUpdate() {
        return purpose == Purpose.UPDATE;
    }

    boolean unfinishedUpdate() {
        return isUpdate() && !ended && state != State.UNKNOWN;
    }

    /** Whether this task has ended without writing, and leaves that to another. */
    boolean handedOver() {
        return ended && state == State.WAITING;
    }

    /** Whether the BMC keeps this in the same way as it would keep a finished update. */
    boolean keptLikeAnUpdate() {
        return ended && !link.equals(Survey.SERVICE) && !link.contains("/JobService/");
    }

    private static State stateOf(String word, JsonNode task) {
        return switch (word) {
            case "New", "Starting", "Downloaded", "Waiting" ->
                task.path("PercentComplete").asInt() > 0 ? State.RUNNING : State.WAITING;
            case "Pending", "Suspended", "Paused" -> says(task, "AwaitToActivate") ? State.WRITTEN : State.WAITING;
            case "Running", "Downloading", "Scheduling", "Stopping", "Cancelling", "Service" -> State.RUNNING;
            case "Scheduled", "PendingActivation", "RebootPending" -> State.WRITTEN;
            case "Completed" -> stateAtEnd(task);
            case "Exception", "Killed", "Cancelled", "Interrupted", "Failed", "CompletedWithErrors", "RebootFailed" ->
                State.FAILED;
            default -> State.UNKNOWN;
        };
    }

    private static State stateAtEnd(JsonNode task) {
        if (task.path("TaskStatus").asText(task.path("JobStatus").asText()).equals("Critical")) return State.FAILED;
        boolean prepares = Json.lowerCase(task.path("Name").asText("")).endsWith(" verify")
                || says(task, "OperationTransitionedToJob");
        return prepares ? State.WAITING : State.WRITTEN;
    }

    private static boolean says(JsonNode task, String message) {
        return messages(task).stream().map(RedfishReply::idOf).anyMatch(message::equals);
    }

    private static Purpose purposeOf(String link, JsonNode task, JsonNode job) {
        if (job.path("JobType").isTextual() && !link.contains("/JobService/"))
            return job.path("JobType").asText().contains("Update") ? Purpose.UPDATE : Purpose.OTHER;
        String target = task.path("Payload").path("TargetUri").asText("");
        boolean update = Stream.of(target, task.path("Name").asText(""), idOf(link))
                        .map(Json::lowerCase)
                        .anyMatch(UPDATE_WORDS.asPredicate())
                || messages(task).stream()
                        .anyMatch(message -> message.path("MessageId").asText().startsWith("Update."));
        if (update) return Purpose.UPDATE;
        return target.startsWith("/redfish/") ? Purpose.OTHER : Purpose.UNCLEAR;
    }

    /** Returns the id of the latest message that is not marked as harmless. The standard's task events say nothing. */
    private static String reasonOf(JsonNode task, JsonNode job) {
        return Stream.concat(messages(task).stream(), Stream.of(job))
                .filter(message -> !message.path("Severity").asText().equalsIgnoreCase("OK"))
                .filter(message -> !message.path("MessageId").asText().startsWith("TaskEvent."))
                .map(RedfishReply::idOf)
                .filter(id -> !id.isEmpty())
                .reduce("", (earlier, later) -> later);
    }

    private static List<JsonNode> messages(JsonNode task) {
        return Json.elements(task.path("Messages"));
    }
}
