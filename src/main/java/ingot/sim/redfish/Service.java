package ingot.sim.redfish;

import ingot.sim.Chassis;
import ingot.sim.Fault;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Carries out the requests that reach a simulated BMC. */
final class Service {
    private static final Set<String> OPEN_TO_ALL = Set.of("/redfish", Tree.ROOT);

    private final Chassis chassis;
    private final Logins logins;
    private final PowerLog log;
    private final BootSettings boot;
    private final Tree tree;
    private int changes;

    Service(Chassis chassis, Logins logins, InstantSource clock) {
        this.chassis = chassis;
        this.logins = logins;
        log = new PowerLog(chassis.isOn(), clock);
        boot = new BootSettings(chassis);
        tree = new Tree(chassis, logins, log, boot);
    }

    int changes() {
        return changes;
    }

    Response answer(String method, String target, MultiMap headers, Buffer body) {
        String path = target.endsWith("/") ? target.substring(0, target.length() - 1) : target;
        String route = method + " " + path;
        log.notice(chassis.isOn());
        if (route.equals("POST " + Tree.SESSIONS)) {
            return withJson(body, login -> logins.logIn(login.getValue("UserName"), login.getValue("Password")));
        }
        if (!OPEN_TO_ALL.contains(path) && !logins.admits(headers.get("X-Auth-Token"), headers.get("Authorization"))) {
            return Response.error(401, "NoValidSession");
        }
        if (route.equals("POST " + Tree.RESET)) return withJson(body, this::reset);
        if (route.equals("PATCH " + Tree.SYSTEM)) return withJson(body, this::patch);
        if (method.equals("DELETE") && logins.logOut(path)) return Response.done();
        return tree.find(path)
                .map(found -> method.equals("GET")
                        ? new Response(200, Map.of(), found)
                        : Response.error(405, "OperationNotAllowed"))
                .orElseGet(() -> Response.error(404, "ResourceMissingAtURI"));
    }

    private static Response withJson(Buffer body, Function<JsonObject, Response> action) {
        try {
            if (body.toJsonValue() instanceof JsonObject json) return action.apply(json);
            return Response.error(400, "UnrecognizedRequestBody");
        } catch (DecodeException e) {
            return Response.error(400, "MalformedJSON");
        }
    }

    private Response reset(JsonObject request) {
        List<Boolean> steps = Tree.RESETS.get(String.valueOf(request.getValue("ResetType")));
        if (steps == null) return Response.error(400, "ActionParameterValueNotInList");
        changes++;
        for (boolean on : steps) {
            if (!chassis.has(Fault.POWER_STUCK) && chassis.isOn() != on) chassis.setPower(on);
            log.notice(chassis.isOn());
        }
        return Response.done();
    }

    private Response patch(JsonObject request) {
        if (request.size() != 1 || !(request.getValue("Boot") instanceof JsonObject wanted)) {
            return Response.error(400, "PropertyNotWritable");
        }
        if (!boot.set(wanted)) return Response.error(400, "PropertyValueNotInList");
        changes++;
        return Response.done();
    }
}
