package ingot.simulator.redfish;

import ingot.simulator.BmcAccount;
import ingot.simulator.Chassis;
import ingot.simulator.Fault;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Carries out the requests that reach a simulated BMC. */
final class RedfishService {
    private static final Set<String> OPEN_TO_ALL = Set.of("/redfish", ResourceTree.ROOT);
    private static final Response MISSING = Response.error(404, "ResourceMissingAtURI");

    private final Chassis chassis;
    private final Vendor vendor;
    private final String system;
    private final Function<RedfishCall, Response> personality;
    private final Logins logins;
    private final PowerLog log;
    private final BootProperty boot;
    private final ResourceTree tree;
    private int changes;

    RedfishService(Chassis chassis, Vendor vendor, BmcAccount account, Logins logins, InstantSource clock) {
        this.chassis = chassis;
        this.vendor = vendor;
        this.logins = logins;
        system = ResourceTree.ROOT + "/Systems/" + vendor.systemId;
        log = new PowerLog(chassis.isOn(), clock);
        boot = new BootProperty(chassis, vendor);
        tree = new ResourceTree(chassis, logins, log, boot);
        Function<RedfishCall, Response> usual =
                vendor.hasMedia() ? new MediaDrive(chassis, vendor, this::carryOut) : this::carryOut;
        var machine = new PowerQuirks(
                vendor, chassis, new BootQuirks(vendor, chassis, new BiosResource(vendor, chassis.bios(), usual)));
        personality = new AccountResource.Gate(
                account, new TreeQuirks(vendor, new AccountResource(vendor, account, machine)));
    }

    int changes() {
        return changes;
    }

    /** Returns the system's path, as this vendor names it. */
    String system() {
        return system;
    }

    Response answer(String method, String target, String query, MultiMap headers, Buffer body) {
        boolean slash = target.endsWith("/");
        String asked = slash ? target.substring(0, target.length() - 1) : target;
        boolean login = method.equals("POST") && asked.equals(ResourceTree.SESSIONS);
        log.notice(chassis.isOn());
        if (!slash && vendor.has(Quirk.REDIRECTS_TO_SLASH)) return Response.redirect(308, target + "/");
        if (!slash && login && vendor.has(Quirk.REDIRECTS_LOGIN)) return Response.redirect(301, target + "/");
        if (login) return withJson(body, user -> logins.logIn(user.getValue("UserName"), user.getValue("Password")));
        if (!OPEN_TO_ALL.contains(asked) && !logins.admits(headers.get("X-Auth-Token"), headers.get("Authorization"))) {
            return Response.error(401, "NoValidSession");
        }
        if (asked.startsWith(ResourceTree.SYSTEM) && !asked.startsWith(system)) return MISSING;
        String path = asked.replace(system, ResourceTree.SYSTEM);
        Function<JsonObject, Response> call =
                json -> renamed(personality.apply(new RedfishCall(method, path, query, headers, json)));
        return method.equals("POST") || method.equals("PATCH") ? withJson(body, call) : call.apply(JsonObject.of());
    }

    private Response renamed(Response response) {
        if (system.equals(ResourceTree.SYSTEM)) return response;
        var body = new JsonObject(response.body().encode().replace(ResourceTree.SYSTEM, system));
        if (system.equals(body.getString("@odata.id"))) body.put("Id", vendor.systemId);
        return new Response(response.status(), response.headers(), body);
    }

    private Response carryOut(RedfishCall call) {
        if (call.is("POST", ResourceTree.RESET)) return reset(call.body());
        if (call.is("PATCH", ResourceTree.SYSTEM)) return patch(call.body());
        if (call.method().equals("DELETE") && logins.logOut(call.path())) return Response.done();
        return tree.find(call.path())
                .map(found ->
                        call.method().equals("GET") ? Response.of(found) : Response.error(405, "OperationNotAllowed"))
                .orElse(MISSING);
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
        List<Boolean> steps = ResourceTree.RESETS.get(String.valueOf(request.getValue("ResetType")));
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
