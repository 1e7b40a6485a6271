package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Sends a change to a BMC and waits for its outcome. A change is sent again only if the BMC said that it did nothing.
 */
final class RedfishWrites {
    private static final Set<String> RUNNING =
            Set.of("New", "Starting", "Pending", "Running", "Suspended", "Stopping", "Cancelling");
    private static final Set<String> FAILED = Set.of("Exception", "Killed", "Cancelled", "Interrupted");
    private static final int MOST_EARLY_MISSES = 3;

    private final RedfishHttp http;
    private final RedfishSession session;

    RedfishWrites(RedfishHttp http, RedfishSession session) {
        this.http = http;
        this.session = session;
    }

    Future<Void> post(String link, JsonNode body, String purpose) {
        return session.send(RedfishRequest.post(link, body)).compose(reply -> finish(reply, purpose));
    }

    /** Changes a resource that has just been read, and waits for the outcome. */
    Future<Void> patch(RedfishReply resource, JsonNode body, String purpose) {
        return sendPatch(resource, body).compose(reply -> finish(reply, purpose));
    }

    /**
     * Sends a PATCH and returns the BMC's reply, which the caller may pass to {@link #finish}. If the BMC says that the
     * change belongs in another resource, the PATCH goes there.
     */
    Future<RedfishReply> sendPatch(RedfishReply resource, JsonNode body) {
        return sendPatchTo(resource, body)
                .compose(reply -> reply.futureState()
                        .map(link -> session.send(RedfishRequest.get(link)).compose(other -> sendPatchTo(other, body)))
                        .orElse(Future.succeededFuture(reply)));
    }

    private Future<RedfishReply> sendPatchTo(RedfishReply resource, JsonNode body) {
        RedfishRequest patch = RedfishRequest.patch(resource.path(), body);
        return sendTagged(patch, List.of(tag(resource)))
                .compose(reply -> tagRefused(reply) ? patchAfresh(patch) : Future.succeededFuture(reply));
    }

    /**
     * Reads the current ETag and sends the PATCH again. Some firmware refuses its own ETag unless the weak mark is
     * removed, and some refuses any ETag, so those forms are tried next.
     */
    private Future<RedfishReply> patchAfresh(RedfishRequest patch) {
        return session.send(RedfishRequest.get(patch.link()))
                .map(RedfishWrites::tag)
                .compose(tag -> sendTagged(
                        patch,
                        Stream.of(tag, tag.replaceFirst("^W/", ""), "")
                                .distinct()
                                .toList()));
    }

    private Future<RedfishReply> sendTagged(RedfishRequest patch, List<String> tags) {
        String tag = tags.get(0);
        return session.send(tag.isEmpty() ? patch : patch.with("If-Match", tag))
                .compose(reply -> tagRefused(reply) && tags.size() > 1
                        ? sendTagged(patch, tags.subList(1, tags.size()))
                        : Future.succeededFuture(reply));
    }

    private static boolean tagRefused(RedfishReply reply) {
        return reply.status() == 412 || reply.status() == 428;
    }

    private static String tag(RedfishReply resource) {
        return Stream.of(
                        resource.header("ETag"),
                        resource.body().path("@odata.etag").asText(""))
                .filter(tag -> tag.matches("[ -~]{1,256}") && !tag.matches("(W/)?[\" ]*"))
                .findFirst()
                .orElse("");
    }

    /** Fails if the reply is an error. If the reply names a task, waits for that task to end. */
    Future<Void> finish(RedfishReply reply, String purpose) {
        return outcome(reply)
                .compose(last -> reply.status() == 202 && failed(last)
                        ? RedfishErrors.rejected("The BMC's task to " + purpose + " failed" + last.reason() + ".")
                        : last.accepted(purpose).mapEmpty());
    }

    /** Returns whether the reply shows a task that has failed. */
    static boolean failed(RedfishReply task) {
        return FAILED.contains(task.body().path("TaskState").asText(""))
                || task.body().path("TaskStatus").asText("").equals("Critical");
    }

    /** Returns the reply, or if it names a task, the reply that shows how that task ended. */
    Future<RedfishReply> outcome(RedfishReply reply) {
        // Behind NAT or a DNS alias, a BMC names itself by another address than the driver uses.
        String monitor = BmcOrigin.withoutOrigin(reply.header("Location"));
        if (reply.status() != 202 || !http.reaches(monitor)) return Future.succeededFuture(reply);
        return await(monitor, reply, 0);
    }

    /** Polls a task until it ends or the call runs out of time. */
    private Future<RedfishReply> await(String monitor, RedfishReply last, int misses) {
        String seconds = last.header("Retry-After");
        return http.pause(Duration.ofSeconds(seconds.matches("\\d{1,6}") ? Long.parseLong(seconds) : 0))
                .compose(paused -> session.send(RedfishRequest.get(monitor)))
                .compose(reply -> {
                    String state = reply.body().path("TaskState").asText("");
                    if (reply.status() == 404) {
                        // The task is not listed yet, or has been purged. If it never shows, the outcome is as unknown
                        // as after a lost reply.
                        return misses < MOST_EARLY_MISSES
                                ? await(monitor, reply, misses + 1)
                                : Future.failedFuture(new RedfishErrors.Lost(false));
                    }
                    boolean running = RUNNING.contains(state) || (reply.status() == 202 && !state.equals("Completed"));
                    return running && !failed(reply) ? await(monitor, reply, misses) : Future.succeededFuture(reply);
                });
    }
}
