package ingot.simulator.redfish;

import ingot.simulator.BmcAccount;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Serves a simulated BMC's account service, and changes the password. */
final class AccountResource implements Function<RedfishCall, Response> {
    private static final String SERVICE = ResourceTree.ROOT + "/AccountService";
    private static final String ACCOUNTS = SERVICE + "/Accounts";
    private static final String OWN = ACCOUNTS + "/" + BmcAccount.ID;
    private static final String OTHER = ACCOUNTS + "/" + (BmcAccount.ID - 1);
    private static final String DEMAND = "PasswordChangeRequired";
    private static final int LONGEST_PASSWORD = 64;

    private final Vendor vendor;
    private final BmcAccount account;
    private final Function<RedfishCall, Response> usual;
    private int version;

    /** While the BMC demands a new password, lets only the root, the own account and logouts through. */
    record Gate(BmcAccount account, Function<RedfishCall, Response> usual) implements Function<RedfishCall, Response> {
        @Override
        public Response apply(RedfishCall call) {
            boolean allowed = !account.mustChangePassword()
                    || List.of("/redfish", ResourceTree.ROOT, OWN).contains(call.path())
                    || (call.method().equals("DELETE") && call.path().startsWith(ResourceTree.SESSIONS));
            return allowed ? usual.apply(call) : Response.error(403, DEMAND, demand());
        }
    }

    AccountResource(Vendor vendor, BmcAccount account, Function<RedfishCall, Response> usual) {
        this.vendor = vendor;
        this.account = account;
        this.usual = usual;
    }

    /** Returns the message with which the BMC demands a new password. */
    static JsonObject demand() {
        return Response.info(DEMAND, OWN);
    }

    @Override
    public Response apply(RedfishCall call) {
        if (call.is("PATCH", OWN)) return patch(call);
        if (call.is("PATCH", OTHER)) return Response.error(403, "InsufficientPrivilege");
        if (!call.method().equals("GET")) return usual.apply(call);
        return switch (call.path()) {
            case SERVICE ->
                Response.of(ResourceTree.entity(SERVICE, "AccountService")
                        .put("MinPasswordLength", BmcAccount.SHORTEST_PASSWORD)
                        .put("MaxPasswordLength", LONGEST_PASSWORD)
                        .put("Accounts", ResourceTree.link(ACCOUNTS)));
            case ACCOUNTS ->
                Response.of(ResourceTree.collection(
                                ACCOUNTS, "ManagerAccount", List.of(ResourceTree.link(OTHER), ResourceTree.link(OWN)))
                        .orElseThrow());
            case OTHER -> Response.of(user(OTHER, BmcAccount.OTHER_USER));
            case OWN ->
                new Response(
                        200,
                        Map.of("ETag", tag()),
                        user(OWN, account.credentials().username()).put(DEMAND, account.mustChangePassword()));
            default -> usual.apply(call);
        };
    }

    private static JsonObject user(String path, String name) {
        return ResourceTree.entity(path, "ManagerAccount")
                .put("UserName", name)
                .putNull("Password")
                .put("RoleId", "Administrator")
                .put("Enabled", true);
    }

    private String tag() {
        return "\"" + version + "\"";
    }

    private Response patch(RedfishCall call) {
        String tag = call.headers().get("If-Match");
        if (tag == null && vendor.has(Quirk.NEEDS_ETAG)) return Response.error(428, "PreconditionRequired");
        if (tag != null && !tag.equals("*") && !tag.equals(tag())) return Response.error(412, "PreconditionFailed");
        if (call.body().size() != 1 || !(call.body().getValue("Password") instanceof String password)) {
            return Response.error(400, "PropertyNotWritable");
        }
        return switch (account.change(password)) {
            case CHANGED -> {
                version++;
                yield Response.done();
            }
            case FORBIDDEN -> Response.error(403, "InsufficientPrivilege");
            case BREAKS_RULE -> {
                String id = "PropertyValueFormatError";
                JsonObject info = Response.info(id, password, "Password")
                        .put("Message", "The value '" + password + "' does not suit the property Password.")
                        .put("Resolution", BmcAccount.RULE);
                yield Response.error(400, id, info);
            }
        };
    }
}
