package ingot.simulator.redfish;

import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Locale;
import java.util.function.Function;

/** Adds a vendor's omissions and oddities to the resources that a simulated BMC serves. */
record TreeQuirks(Vendor vendor, Function<RedfishCall, Response> usual) implements Function<RedfishCall, Response> {
    private static final String BOARD = ResourceTree.ROOT + "/Systems/HGX_Baseboard_0";

    @Override
    public Response apply(RedfishCall call) {
        if (vendor.has(Quirk.SECOND_SYSTEM) && call.is("GET", BOARD))
            return Response.of(ResourceTree.entity(BOARD, "ComputerSystem").put("PowerState", "On"));
        Response response = usual.apply(call);
        JsonObject body = response.body();
        if (call.is("GET", ResourceTree.SYSTEM)) system(body);
        if (vendor.has(Quirk.ROOT_WITHOUT_LINKS) && call.is("GET", ResourceTree.ROOT)) body.remove("Links");
        if (vendor.has(Quirk.SECOND_SYSTEM) && call.is("GET", ResourceTree.ROOT + "/Systems"))
            body.put("Members", JsonArray.of(ResourceTree.link(BOARD), ResourceTree.link(ResourceTree.SYSTEM)))
                    .put("Members@odata.count", 2);
        if (vendor.has(Quirk.MACS_IN_CAPITALS) && body.containsKey("MACAddress"))
            body.put("MACAddress", body.getString("MACAddress").toUpperCase(Locale.ROOT));
        if (vendor.has(Quirk.PAGES) && body.containsKey("Members")) page(call, body);
        return response;
    }

    private void system(JsonObject system) {
        if (vendor.manufacturer != null) system.put("Manufacturer", vendor.manufacturer);
        if (vendor.has(Quirk.BLANK_SERIAL)) system.put("SerialNumber", " ".repeat(10));
        if (vendor.has(Quirk.NO_NICS)) system.remove("EthernetInterfaces");
        if (vendor.has(Quirk.MANAGERS_LINK)) {
            JsonObject links = system.getJsonObject("Links");
            links.put("Managers", links.remove("ManagedBy"));
        }
    }

    private static void page(RedfishCall call, JsonObject collection) {
        JsonArray all = collection.getJsonArray("Members");
        int skip = call.query().matches("\\$skip=\\d{1,6}")
                ? Integer.parseInt(call.query().substring("$skip=".length()))
                : 0;
        collection.put("Members", all.stream().skip(skip).limit(1).toList());
        if (skip + 1 < all.size()) collection.put("Members@odata.nextLink", call.path() + "?$skip=" + (skip + 1));
    }
}
