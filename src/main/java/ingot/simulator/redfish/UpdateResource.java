package ingot.simulator.redfish;

import ingot.fleet.FirmwareSpec.Part;
import ingot.simulator.Chassis;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import ingot.simulator.flash.FirmwareImage;
import ingot.simulator.flash.FlashChips;
import ingot.simulator.flash.FlashJob;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Serves a simulated BMC's update service, which takes firmware by a multipart push or fetches it from loopback. */
final class UpdateResource implements Function<RedfishCall, Response> {
    private static final String SERVICE = ResourceTree.ROOT + "/UpdateService";
    private static final String INVENTORY = SERVICE + "/FirmwareInventory";
    private static final String PULL = SERVICE + "/Actions/UpdateService.SimpleUpdate";
    private static final String CLAIM = "HttpPushUriTargetsBusy";
    private static final int LARGEST_FILE = 32 << 10;
    private static final long FETCH_TIMEOUT_MILLIS = 30_000;

    private final Vendor vendor;
    private final Chassis chassis;
    private final FlashChips chips;
    private final InstantSource clock;
    private final TaskResources tasks;
    private final String push;

    UpdateResource(Vendor vendor, Chassis chassis, InstantSource clock, Function<RedfishCall, Response> usual) {
        this.vendor = vendor;
        this.chassis = chassis;
        this.clock = clock;
        chips = chassis.firmware();
        tasks = new TaskResources(vendor, chips, new ManagerResource(vendor, chips, clock, usual));
        push = switch (vendor) {
            case IDRAC -> SERVICE + "/MultipartUpload";
            case LENOVO -> "/mfwupdate";
            case OPENBMC -> SERVICE + "/update-multipart";
            default -> SERVICE + "/upload";
        };
    }

    /** Whether a POST to this path asks for an update. */
    boolean startsUpdate(String path) {
        return path.equals(push) || path.equals(PULL);
    }

    @Override
    public Response apply(RedfishCall call) {
        if (call.is("POST", ResourceTree.RESET)) chips.notePowerCommand();
        if ((call.is("POST", ResourceTree.RESET) || call.is("POST", ManagerResource.RESET)) && chips.heldStaged())
            return Response.error(503, "ServiceTemporarilyUnavailable");
        if (call.is("GET", SERVICE)) return Response.of(service());
        if (call.is("PATCH", SERVICE) && has(Quirk.PUSH_NEEDS_CLAIM)) return claim(call.body());
        if (call.is("POST", push) && !has(Quirk.PULL_ONLY)) return push(call);
        if (call.is("POST", PULL)) return pull(call.body());
        if (call.is("GET", INVENTORY)) {
            List<JsonObject> parts = Stream.of(Part.values())
                    .map(part -> ResourceTree.link(INVENTORY + "/" + part))
                    .toList();
            return Response.of(ResourceTree.collection(INVENTORY, "SoftwareInventory", parts)
                    .orElseThrow());
        }
        for (Part part : Part.values()) {
            if (call.is("GET", INVENTORY + "/" + part))
                return Response.of(ResourceTree.entity(call.path(), "SoftwareInventory")
                        .put("Updateable", true)
                        .put("Version", chips.version(part)));
        }
        Response response = tasks.apply(call);
        if (call.is("GET", ResourceTree.ROOT)) response.body().put("UpdateService", ResourceTree.link(SERVICE));
        return response;
    }

    private JsonObject service() {
        JsonObject pull = JsonObject.of("target", PULL, "TransferProtocol@Redfish.AllowableValues", List.of("HTTP"));
        JsonObject service = ResourceTree.entity(SERVICE, "UpdateService")
                .put("ServiceEnabled", true)
                .put("MaxImageSizeBytes", LARGEST_FILE)
                .put("FirmwareInventory", ResourceTree.link(INVENTORY))
                .put("Actions", JsonObject.of("#UpdateService.SimpleUpdate", pull));
        if (!has(Quirk.PULL_ONLY)) service.put("MultipartHttpPushUri", push);
        if (has(Quirk.PUSH_NEEDS_CLAIM)) service.put(CLAIM, chips.claimed());
        if (has(Quirk.PROGRESS_IN_SERVICE))
            service.put("Oem", JsonObject.of("Hpe", JsonObject.of("State", progress())));
        return service;
    }

    private String progress() {
        List<FlashJob> jobs = chips.jobs();
        if (jobs.isEmpty()) return "Idle";
        return switch (jobs.get(jobs.size() - 1).state()) {
            case WAITING -> "Idle";
            case WRITING -> "Updating";
            case STAGED, APPLYING, DONE -> "Complete";
            case FAILED -> "Error";
        };
    }

    private Response claim(JsonObject request) {
        if (!(request.getValue(CLAIM) instanceof Boolean wanted)) return Response.error(400, "PropertyNotWritable");
        chips.setClaimed(wanted);
        return Response.of(service());
    }

    private Response push(RedfishCall call) {
        if (!Objects.toString(call.headers().get("Content-Type")).startsWith(MultipartForm.TYPE))
            return Response.error(415, "HeaderInvalid", "Content-Type");
        if (has(Quirk.NO_CHUNKED_UPLOAD) && !call.headers().contains("Content-Length"))
            return Response.error(411, "HeaderMissing", "Content-Length");
        if (has(Quirk.PUSH_NEEDS_CLAIM) && !chips.claimed()) return Response.error(400, "PropertyValueConflict", CLAIM);
        if (call.body().isEmpty()) return Response.error(400, "MissingOrMalformedPart");
        String file = call.body().getString(MultipartForm.FILE);
        FirmwareImage image = FirmwareImage.parse(file).orElse(null);
        if (image == null && has(Quirk.CHECKS_FILE_AT_UPLOAD)) return Response.error(400, "InvalidUpload");
        if (has(Quirk.PUSH_NEEDS_TARGET)) {
            Object targets = call.body().getJsonObject(MultipartForm.PARAMETERS).getValue("Targets");
            boolean named = Stream.of(Part.values())
                    .filter(part -> image == null || image.part() == part)
                    .map(part -> part == Part.BIOS ? ResourceTree.SYSTEM + "/Bios" : ResourceTree.MANAGER)
                    .anyMatch(target -> JsonArray.of(target).equals(targets));
            if (!named) return Response.error(400, "PropertyValueNotInList", "Targets");
        }
        return start(() -> CompletableFuture.completedFuture(file));
    }

    private Response pull(JsonObject request) {
        if (!(request.getValue("ImageURI") instanceof String url))
            return Response.error(400, "ActionParameterMissing", "ImageURI");
        if (!url.matches("http://127\\.0\\.0\\.1:\\d{1,5}/[!-~]*"))
            return Response.error(400, "ActionParameterValueFormatError", "ImageURI");
        if (!"HTTP".equals(request.getValue("TransferProtocol", "HTTP")))
            return Response.error(400, "ActionParameterValueNotInList", "TransferProtocol");
        return start(() -> fetch(url));
    }

    private Response start(Supplier<CompletionStage<String>> file) {
        if (chips.flashing()) return Response.error(503, "ResourceInUse");
        String model = Objects.toString(chassis.hardware().model());
        return tasks.accepted(chips.accept(vendor, model, clock.instant(), file.get()));
    }

    private static CompletionStage<String> fetch(String url) {
        HttpClient http = Vertx.currentContext().owner().createHttpClient();
        return http.request(new RequestOptions()
                        .setMethod(HttpMethod.GET)
                        .setAbsoluteURI(url)
                        .setIdleTimeout(FETCH_TIMEOUT_MILLIS))
                .compose(HttpClientRequest::send)
                .expecting(HttpResponseExpectation.SC_OK)
                .compose(response -> response.body().map(Buffer::toString))
                .andThen(done -> http.close())
                .toCompletionStage();
    }

    private boolean has(Quirk quirk) {
        return chips.has(vendor, quirk);
    }
}
