package ingot.simulator.redfish;

import ingot.simulator.Chassis;
import ingot.simulator.Fault;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves a vendor's virtual CD drive. The drive only stores a URL, which the machine reads when it boots. */
final class MediaDrive implements Function<RedfishCall, Response> {
    private static final String INSERT = "/Actions/VirtualMedia.InsertMedia";
    private static final String EJECT = "/Actions/VirtualMedia.EjectMedia";

    private final Chassis chassis;
    private final Vendor vendor;
    private final Function<RedfishCall, Response> usual;
    private final String owner;
    private final String collection;
    private final String floppy;
    private final String cd;
    private @Nullable String image;
    private boolean inserted;
    private boolean ejecting;

    MediaDrive(Chassis chassis, Vendor vendor, Function<RedfishCall, Response> usual) {
        this.chassis = chassis;
        this.vendor = vendor;
        this.usual = usual;
        owner = vendor.has(Quirk.MEDIA_ON_SYSTEM) ? ResourceTree.SYSTEM : ResourceTree.MANAGER;
        collection = owner + "/VirtualMedia";
        floppy = collection + "/1";
        cd = collection + (vendor.has(Quirk.FLOPPY_FIRST) ? "/2" : "/CD1");
    }

    @Override
    public Response apply(RedfishCall call) {
        boolean hasFloppy = vendor.has(Quirk.FLOPPY_FIRST);
        if (call.is("GET", collection)) {
            List<JsonObject> drives = hasFloppy
                    ? List.of(ResourceTree.link(floppy), ResourceTree.link(cd))
                    : List.of(ResourceTree.link(cd));
            return Response.of(
                    ResourceTree.collection(collection, "VirtualMedia", drives).orElseThrow());
        }
        if (hasFloppy && call.is("GET", floppy))
            return Response.of(
                    ResourceTree.entity(floppy, "VirtualMedia").put("MediaTypes", List.of("Floppy", "USBStick")));
        if (call.is("GET", cd))
            return new Response(200, Map.of("Allow", vendor.has(Quirk.MEDIA_BY_PATCH) ? "GET, PATCH" : "GET"), show());
        if (vendor.has(Quirk.MEDIA_BY_PATCH)) {
            if (call.is("PATCH", cd)) return patch(call.body());
        } else {
            if (call.is("POST", cd + INSERT)) return insert(call.body());
            if (call.is("POST", cd + EJECT)) return eject();
        }
        Response response = usual.apply(call);
        if (call.is("GET", owner)) response.body().put("VirtualMedia", ResourceTree.link(collection));
        return response;
    }

    private JsonObject show() {
        boolean full = inserted || ejecting;
        ejecting = false;
        JsonObject drive = ResourceTree.entity(cd, "VirtualMedia")
                .put("MediaTypes", List.of("CD", "DVD"))
                .put("Inserted", full)
                .put("ConnectedVia", full ? "URI" : "NotConnected")
                .put("Image", full || vendor.has(Quirk.KEEPS_EJECTED_IMAGE) ? image : null);
        if (vendor.has(Quirk.MEDIA_BY_PATCH)) return drive;
        return drive.put(
                "Actions",
                JsonObject.of(
                        "#VirtualMedia.InsertMedia",
                        JsonObject.of("target", cd + INSERT),
                        "#VirtualMedia.EjectMedia",
                        JsonObject.of("target", cd + EJECT)));
    }

    private Response patch(JsonObject request) {
        if (!(request.getValue("Inserted") instanceof Boolean wanted))
            return Response.error(400, "PropertyMissing", "Inserted");
        return wanted ? insert(request) : eject();
    }

    /** Returns AMI's form of this error, by which clients recognise what to add. */
    private static Response lacks(String parameter) {
        String id = "Base.1.5.ActionParameterMissing";
        JsonObject info = JsonObject.of("MessageId", id, "RelatedProperties", List.of("#/" + parameter));
        JsonObject error = JsonObject.of("code", id, "message", id, "@Message.ExtendedInfo", List.of(info));
        return new Response(400, Map.of(), JsonObject.of("error", error));
    }

    private Response insert(JsonObject request) {
        if (!(request.getValue("Image") instanceof String url))
            return Response.error(400, "ActionParameterMissing", "Image");
        if (vendor.has(Quirk.INSERT_TAKES_IMAGE_ONLY) && request.size() > 1)
            return Response.error(400, "ActionParameterUnknown");
        if (vendor.has(Quirk.INSERT_NEEDS_PROTOCOL) && !request.containsKey("TransferProtocolType"))
            return lacks("TransferProtocolType");
        if (chassis.has(Fault.MEDIA_UNLICENSED)) return Response.error(400, "LicenseKeyRequired");
        if (chassis.has(Fault.MEDIA_REFUSED)) return Response.error(400, "GeneralError");
        if (inserted || ejecting) return Response.error(500, "InternalError");
        image = url;
        inserted = true;
        chassis.setMedia(url);
        return Response.done();
    }

    private Response eject() {
        if (!inserted || chassis.has(Fault.EJECT_FAILS)) return Response.error(500, "InternalError");
        inserted = false;
        chassis.setMedia(null);
        ejecting = vendor.has(Quirk.SLOW_EJECT);
        return Response.done();
    }
}
