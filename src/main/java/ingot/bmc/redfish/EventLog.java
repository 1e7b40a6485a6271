package ingot.bmc.redfish;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.Diagnosis.Event;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the latest entries of the log in which a BMC records hardware events. */
record EventLog(Resources resources) {
    private static final int LATEST = 10;
    private static final int MOST_LOGS = 3;

    /**
     * The names that vendors give the hardware log, likeliest first. Their other logs record logins, dumps and
     * debugging.
     */
    private static final List<String> NAMES = List.of("sel", "iml", "platformlog", "eventlog", "log1", "log");

    /** Matches the key in the path of an ISO, even if the BMC has escaped the slashes or cut the path short. */
    private static final Pattern KEYS = Pattern.compile("(?i)(media(?:[/\\\\]|%2f)+)\\p{XDigit}{8}\\S*");

    Future<List<Event>> latest(JsonNode system) {
        return logs(system)
                .compose(this::firstWithEntries)
                .map(entries -> entries.stream()
                        .map(entry -> new Event(
                                Json.text(entry, "Created", "EventTimestamp"),
                                Json.text(entry, "Severity"),
                                withoutKeys(requireNonNullElse(
                                        Json.text(entry, "Message", "MessageId", "Name"), "(no message)"))))
                        .toList());
    }

    /** Hides keys in a message. A BMC may log the URL that it mounts, and an ISO's URL gives access to its attempt. */
    private static String withoutKeys(String message) {
        return KEYS.matcher(message).replaceAll("$1(hidden)");
    }

    private Future<List<JsonNode>> logs(JsonNode system) {
        return new Managers(resources)
                .of(system)
                .map(found -> Stream.concat(Stream.of(system), found.stream()).toList())
                .compose(owners -> Resources.each(owners, owner -> resources.list(owner.path("LogServices"))))
                .map(logs -> logs.stream()
                        .distinct()
                        .sorted(Comparator.comparingInt(EventLog::rank))
                        .limit(MOST_LOGS)
                        .toList());
    }

    private static int rank(JsonNode log) {
        int rank = NAMES.indexOf(Json.lowerCase(Json.id(log)));
        return rank < 0 ? NAMES.size() : rank;
    }

    private Future<List<JsonNode>> firstWithEntries(List<JsonNode> logs) {
        if (logs.isEmpty()) return Future.succeededFuture(List.of());
        return resources
                .follow(logs.get(0))
                .compose(log -> resources.follow(log.path("Entries")))
                // Pages are slow to read, and a log that begins with its newest entry needs only the first few entries.
                .compose(page -> resources.listFrom(page, listed -> listed.size() >= LATEST && newestFirst(listed)))
                .compose(entries -> entries.isEmpty()
                        ? firstWithEntries(logs.subList(1, logs.size()))
                        : Resources.each(newest(entries), this::whole));
    }

    private Future<List<JsonNode>> whole(JsonNode entry) {
        return entry.size() > 1 ? Future.succeededFuture(List.of(entry)) : resources.followAll(List.of(entry));
    }

    private static List<JsonNode> newest(List<JsonNode> entries) {
        var ordered = new ArrayList<>(entries);
        if (numbered(ordered)) ordered.sort(Comparator.comparingLong(EventLog::number));
        else if (newestFirst(ordered)) Collections.reverse(ordered);
        return ordered.subList(Math.max(0, ordered.size() - LATEST), ordered.size());
    }

    /**
     * Returns whether the newest entry comes first. Ids are preferred to times, since a BMC's clock restarts at 1970.
     */
    private static boolean newestFirst(List<JsonNode> entries) {
        JsonNode first = entries.get(0);
        JsonNode last = entries.get(entries.size() - 1);
        if (numbered(entries)) return number(first) > number(last);
        return first.path("Created").asText().compareTo(last.path("Created").asText()) > 0;
    }

    private static boolean numbered(List<JsonNode> entries) {
        return entries.stream().allMatch(entry -> number(entry) >= 0);
    }

    private static long number(JsonNode entry) {
        String id = entry.path("Id").asText(Json.id(entry));
        return id.matches("\\d{1,18}") ? Long.parseLong(id) : -1;
    }
}
