package ingot.simulator.redfish;

import ingot.simulator.BmcAccount;
import ingot.simulator.Chassis;
import ingot.simulator.Fault;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import ingot.simulator.flash.FlashChips;
import ingot.simulator.flash.FlashStep;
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
    private final EventLog log;
    private final BootProperty boot;
    private final ResourceTree tree;
    private final UpdateResource updates;
    private int changes;
    private int restarts;

    RedfishService(Chassis chassis, Vendor vendor, BmcAccount account, Logins logins, InstantSource clock) {
        this.chassis = chassis;
        this.vendor = vendor;
        this.logins = logins;
        system = ResourceTree.ROOT + "/Systems/" + vendor.systemId;
        log = new EventLog(chassis, clock);
        boot = new BootProperty(chassis, vendor);
        tree = new ResourceTree(chassis, logins, log, boot);
        Function<RedfishCall, Response> usual =
                vendor.hasMedia() ? new MediaDrive(chassis, vendor, this::carryOut) : this::carryOut;
        var bios = new BiosResource(vendor, chassis.bios(), chassis.firmware(), usual);
        var machine = new PowerQuirks(vendor, chassis, new BootQuirks(vendor, chassis, bios));
        updates = new UpdateResource(vendor, chassis, clock, machine);
        personality = new AccountResource.Gate(
                account, new TreeQuirks(vendor, new AccountResource(vendor, account, updates)));
    }

    int changes() {
        return changes;
    }

    /** Returns the system's path, as this vendor names it. */
    String system() {
        return system;
    }

    boolean startsUpdate(String method, String target) {
        boolean redirected = !target.endsWith("/") && vendor.has(Quirk.REDIRECTS_TO_SLASH);
        return method.equals("POST") && !redirected && updates.startsUpdate(target.replaceFirst("/$", ""));
    }

    Response answer(String method, String target, String query, MultiMap headers, Buffer body) {
        boolean slash = target.endsWith("/");
        String asked = slash ? target.substring(0, target.length() - 1) : target;
        boolean login = method.equals("POST") && asked.equals(ResourceTree.SESSIONS);
        log.notice();
        FlashChips chips = chassis.firmware();
        int restarted = chips.counts().bmcRestarts();
        if (restarted != restarts) logins.endAll();
        restarts = restarted;
        if (chips.restartStep() == FlashStep.STARTING && !OPEN_TO_ALL.contains(asked)) {
            return chips.has(vendor, Quirk.UNAUTHORIZED_WHILE_STARTING)
                    ? Response.error(401, "ResourceAtUriUnauthorized")
                    : Response.error(503, "ServiceTemporarilyUnavailable");
        }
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
        String type = String.valueOf(headers.get("Content-Type"));
        if (type.startsWith(MultipartForm.TYPE)) return call.apply(MultipartForm.parse(type, body));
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
            log.notice();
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
