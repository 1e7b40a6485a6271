package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.function.Function;

/** The requests that the package for firmware updates may make, within a call to the driver. */
public final class RedfishClient {
    private final RedfishHttp http;
    private final RedfishSession session;
    private final Systems systems;
    private final Resources resources;
    private final RedfishWrites writes;

    /** The body of a request that starts an update. */
    public interface Payload {
        String type();

        long length();

        /** Passes the body to the sink in pieces, each once the sink has taken the one before. */
        Future<Void> writeTo(Function<Buffer, Future<Void>> sink);
    }

    RedfishClient(
            RedfishHttp http, RedfishSession session, Systems systems, Resources resources, RedfishWrites writes) {
        this.http = http;
        this.session = session;
        this.systems = systems;
        this.resources = resources;
        this.writes = writes;
    }

    /** Returns the path in a link. Behind NAT, a BMC names itself by another address than the driver uses. */
    public static String pathOf(String link) {
        return BmcOrigin.withoutOrigin(link);
    }

    /** Returns whether the link is well formed, and leads to this BMC's scheme, host and port. */
    public boolean reaches(String link) {
        return http.reaches(link);
    }

    public Future<JsonNode> root() {
        return resources.get(RedfishSession.ROOT, "read " + RedfishSession.ROOT).map(RedfishReply::body);
    }

    public Future<JsonNode> system() {
        return systems.read().map(RedfishReply::body);
    }

    /** Returns the manager whose version the inventory shows, or else the first, or else a missing node. */
    public Future<JsonNode> manager(JsonNode system) {
        return new Managers(resources)
                .of(system)
                .map(managers -> managers.stream()
                        .filter(manager -> Json.text(manager, "FirmwareVersion") != null)
                        .findFirst()
                        .orElse(managers.isEmpty() ? Json.MISSING : managers.get(0)));
    }

    /**
     * Returns the resource at a link, or a missing node if the BMC says that it has none or does not show it. A server
     * error fails the read, because a BMC that is starting gives those for resources that it does have.
     */
    public Future<JsonNode> find(String link) {
        if (!reaches(link)) return Future.succeededFuture(Json.MISSING);
        return session.send(RedfishRequest.get(link))
                .compose(reply -> reply.refused()
                        ? Future.succeededFuture(Json.MISSING)
                        : reply.resource("read about its updates").map(RedfishReply::body));
    }

    /** Returns the values that an action lists for a parameter, or an empty list if it lists none. */
    public Future<List<String>> allowed(JsonNode action, String parameter) {
        return resources.allowed(action, parameter);
    }

    /** Posts an action, and does not wait for a task that it may start. */
    public Future<Void> post(String link, JsonNode body, String purpose) {
        return session.send(RedfishRequest.post(link, body))
                .compose(reply -> reply.accepted(purpose))
                .mapEmpty();
    }

    public Future<Void> patch(String link, JsonNode body, String purpose) {
        return resources.get(link, purpose).compose(resource -> writes.patch(resource, body, purpose));
    }

    /** Posts the payload once, under a time limit that goes by its progress. */
    public Future<RedfishReply> submit(String link, Payload payload) {
        return session.send(RedfishRequest.submit(link, payload));
    }
}
