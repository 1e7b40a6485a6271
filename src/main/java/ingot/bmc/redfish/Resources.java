package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads Redfish resources by following their links, one at a time and up to fixed limits. */
final class Resources {
    private static final int MOST_PAGES = 100;
    private static final int MOST_LISTED = 10_000;
    static final int MOST_FETCHED = 128;

    private final RedfishSession session;

    Resources(RedfishSession session) {
        this.session = session;
    }

    Future<RedfishReply> get(String link, String purpose) {
        return session.send(RedfishRequest.get(link)).compose(reply -> reply.resource(purpose));
    }

    /** Returns the resource that a reference leads to, or a missing node if the BMC has nothing usable there. */
    Future<JsonNode> follow(JsonNode reference) {
        return optional(Json.link(reference));
    }

    Future<JsonNode> optional(String link) {
        if (link.isEmpty()) return Future.succeededFuture(Json.MISSING);
        return RedfishErrors.orIfRejected(get(link, "read a part of the system").map(RedfishReply::body), Json.MISSING);
    }

    /** Returns the usable resources that the first {@link #MOST_FETCHED} references lead to. */
    Future<List<JsonNode>> followAll(List<JsonNode> references) {
        return each(
                references.stream().limit(MOST_FETCHED).toList(),
                reference -> follow(reference).map(found -> found.isMissingNode() ? List.of() : List.of(found)));
    }

    /** Fetches the members of a collection. */
    Future<List<JsonNode>> members(JsonNode collection) {
        return list(collection).compose(this::followAll);
    }

    /** Returns the members of a collection as its pages list them, which is often as bare references. */
    Future<List<JsonNode>> list(JsonNode collection) {
        return follow(collection).compose(page -> listFrom(page, listed -> false));
    }

    /** Returns the members on this page and the following pages, until the pages end or there are {@code enough}. */
    Future<List<JsonNode>> listFrom(JsonNode page, Predicate<List<JsonNode>> enough) {
        return readPages(page, enough, new ArrayList<>(), new HashSet<>(Set.of(Json.link(page))));
    }

    private Future<List<JsonNode>> readPages(
            JsonNode page, Predicate<List<JsonNode>> enough, List<JsonNode> listed, Set<String> seen) {
        listed.addAll(Json.elements(page.path("Members")));
        String next = page.path("Members@odata.nextLink")
                .asText(page.path("@odata.nextLink").asText(""));
        if (next.isEmpty()
                || !seen.add(next)
                || seen.size() > MOST_PAGES
                || listed.size() >= MOST_LISTED
                || enough.test(listed)) {
            return Future.succeededFuture(
                    listed.stream().distinct().limit(MOST_LISTED).toList());
        }
        return optional(next).compose(following -> readPages(following, enough, listed, seen));
    }

    /** Returns the values that an action lists for a parameter, or an empty list if it lists none. */
    Future<List<String>> allowed(JsonNode action, String parameter) {
        List<String> inline = Json.strings(action.path(parameter + "@Redfish.AllowableValues"));
        if (!inline.isEmpty()) return Future.succeededFuture(inline);
        return optional(action.path("@Redfish.ActionInfo").asText(""))
                .map(info -> Json.elements(info.path("Parameters")).stream()
                        .filter(listed -> listed.path("Name").asText().equals(parameter))
                        .flatMap(listed -> Json.strings(listed.path("AllowableValues")).stream())
                        .toList());
    }

    /** Runs the step for one item after another, and joins the results. */
    static <T, R> Future<List<R>> each(List<T> items, Function<T, Future<List<R>>> step) {
        Future<List<R>> all = Future.succeededFuture(new ArrayList<>());
        for (T item : items) {
            all = all.compose(results -> step.apply(item).map(more -> {
                results.addAll(more);
                return results;
            }));
        }
        return all;
    }
}
