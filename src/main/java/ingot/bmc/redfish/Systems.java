package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.BmcException;
import ingot.status.report.BmcFault;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Finds the host's system among those of a BMC. Once the system is found, reading it takes one request. */
final class Systems {
    private static final int MOST_NAMED = 16;

    private final RedfishSession session;
    private final Resources resources;
    private final String declared;
    private String known;

    Systems(RedfishSession session, Resources resources, String declared) {
        this.session = session;
        this.resources = resources;
        this.declared = declared;
        this.known = declared;
    }

    /** Fails unless the reply is the root of a Redfish service that has systems. A PDU or a switch has none. */
    static Future<Void> requireBmc(RedfishReply root) {
        if (root.status() != 200 || !root.body().path("@odata.type").asText("").startsWith("#ServiceRoot.")) {
            return RedfishErrors.rejected("The address answers with HTTP %d, but shows no Redfish service at %s."
                    .formatted(root.status(), RedfishSession.ROOT));
        }
        return Json.link(root.body().path("Systems")).isEmpty()
                ? RedfishErrors.rejected("The Redfish service has no systems, so it is not a server's BMC.")
                : Future.succeededFuture();
    }

    Future<RedfishReply> read() {
        if (!known.isEmpty()) return readAt(known);
        return list().compose(found -> found.size() == 1
                ? readAt(Json.link(found.get(0)))
                : notFound("The address must name one system", found));
    }

    private Future<RedfishReply> readAt(String link) {
        return session.send(RedfishRequest.get(link)).compose(reply -> {
            if (reply.status() == 404 || isSomethingElse(reply)) {
                known = declared;
                return list().compose(found -> notFound("There is no system at that path", found));
            }
            // Remembering the final path saves a redirect on BMCs that insist on a trailing slash.
            known = Json.withoutSlash(reply.path()).equals(Json.withoutSlash(link)) ? reply.path() : link;
            return reply.resource("read the system");
        });
    }

    /**
     * Returns whether the reply is a resource other than a system. The check matters because a chassis or a manager has
     * a power state and a reset action too.
     */
    private static boolean isSomethingElse(RedfishReply reply) {
        String type = reply.body().path("@odata.type").asText("");
        return reply.ok() && (type.isEmpty() ? reply.body().has("Members") : !type.startsWith("#ComputerSystem."));
    }

    private Future<List<JsonNode>> list() {
        return resources.get(RedfishSession.ROOT, "read " + RedfishSession.ROOT).compose(root -> {
            String link = Json.link(root.body().path("Systems"));
            if (link.isEmpty()) return Future.succeededFuture(List.of());
            return resources
                    .get(link, "list its systems")
                    .compose(page -> resources.listFrom(page.body(), listed -> false));
        });
    }

    private static Future<RedfishReply> notFound(String problem, List<JsonNode> found) {
        String names = found.stream()
                .map(system -> Json.text(system, "@odata.id"))
                .filter(Objects::nonNull)
                .map(Json::withoutSlash)
                .sorted()
                .limit(MOST_NAMED)
                .collect(Collectors.joining(", "));
        String more = found.size() > MOST_NAMED ? " and " + (found.size() - MOST_NAMED) + " more" : "";
        return Future.failedFuture(new BmcException(
                BmcFault.Kind.SYSTEM_NOT_FOUND,
                problem + "; the BMC lists " + (names.isEmpty() ? "none" : names) + more + "."));
    }
}
