package ingot.bmc.redfish.update;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.bmc.FirmwareFile;
import ingot.bmc.redfish.Json;
import ingot.bmc.redfish.RedfishClient;
import ingot.fleet.FirmwareSpec.Part;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystem;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Chooses between a push and a pull, and writes the request as the BMC's maker wants it. */
record UpdateRequests(RedfishClient client, FileSystem disk) {
    private static final String APPLY_TIME = "@Redfish.OperationApplyTime";

    sealed interface Choice {}

    record Request(String link, RedfishClient.Payload payload) implements Choice {
        boolean pushes() {
            return payload instanceof UploadForm;
        }
    }

    record Impossible(String why) implements Choice {}

    Future<Choice> choose(Survey survey, Part part, FirmwareFile file) {
        JsonNode service = survey.service();
        if (service.isMissingNode())
            return impossible("The BMC shows no update service. It may need a licence, or an administrator's login.");
        if (!service.path("ServiceEnabled").asBoolean(true))
            return impossible("The BMC's update service is switched off.");
        return UploadForm.sizeOf(disk, file).compose(size -> {
            long most = service.path("MaxImageSizeBytes").asLong();
            if (most > 0 && size > most)
                return impossible("The file has " + size + " bytes, and the BMC takes at most " + most + ".");
            String push = service.path("MultipartHttpPushUri").asText("");
            return targets(survey, part)
                    .compose(targets -> client.reaches(push)
                            ? request(push, new UploadForm(disk, file, size, pushParameters(survey, part, targets)))
                            : pull(survey, file, targets));
        });
    }

    /** Returns what the file is for. Without targets, a BMC applies the file to everything that it fits. */
    private Future<List<String>> targets(Survey survey, Part part) {
        String system = Json.withoutSlash(Json.link(survey.system()));
        String manager = Json.link(survey.manager());
        List<String> bmc = manager.isEmpty() ? List.of() : List.of(manager);
        if (survey.madeBy("supermicro"))
            return Future.succeededFuture(part == Part.BIOS ? List.of(system + "/Bios") : bmc);
        // NVIDIA's second system is a GPU board of the same machine, and its BMCs have targets of their own kind.
        if (survey.madeBy("nvidia")) return Future.succeededFuture(List.of());
        return client.find(Json.link(survey.root().path("Systems"))).map(systems -> {
            boolean one = systems.path("Members").size() == 1 && !systems.has("Members@odata.nextLink");
            if (one) return List.of();
            return part == Part.BIOS ? List.of(system) : bmc;
        });
    }

    private static JsonNode pushParameters(Survey survey, Part part, List<String> targets) {
        ObjectNode parameters = Json.object();
        targets.forEach(parameters.putArray("Targets")::add);
        // With Immediate, an iDRAC restarts the machine by itself. It applies its own firmware at once either way.
        parameters.put(APPLY_TIME, survey.madeBy("dell") ? "OnReset" : "Immediate");
        if (survey.madeBy("dell")) parameters.putObject("Oem");
        if (survey.madeBy("supermicro")) {
            // These keep the BIOS settings and the serial, and the BMC's address, accounts and certificate.
            ObjectNode flags =
                    parameters.putObject("Oem").putObject("Supermicro").putObject(part.name());
            List<String> kept = part == Part.BIOS ? List.of("ME", "NVRAM", "SMBIOS") : List.of("Cfg", "Sdr", "Ssl");
            kept.forEach(what -> flags.put("Preserve" + what, true));
        }
        return parameters;
    }

    private Future<Choice> pull(Survey survey, FirmwareFile file, List<String> targets) {
        JsonNode action = survey.service().path("Actions").path("#UpdateService.SimpleUpdate");
        String link = action.path("target").asText("");
        if (!client.reaches(link))
            return impossible("The BMC offers neither a multipart upload nor SimpleUpdate at its own address.");
        URI url = file.url();
        if (url == null) return impossible("The BMC can only fetch firmware, and the daemon's boot service is off.");
        String protocol = url.getScheme().toUpperCase(Locale.ROOT);
        ObjectNode body = Json.object().put("ImageURI", url.toASCIIString()).put("TransferProtocol", protocol);
        if (!targets.isEmpty()) targets.forEach(body.putArray("Targets")::add);
        List<String> times = Json.strings(action.path(APPLY_TIME + "Support").path("SupportedValues"));
        if (survey.madeBy("dell") && times.contains("OnReset")) body.put(APPLY_TIME, "OnReset");
        return client.allowed(action, "TransferProtocol")
                .compose(allowed -> allowed.isEmpty() || allowed.contains(protocol)
                        ? request(link, new JsonPayload(Buffer.buffer(body.toString())))
                        : impossible("The BMC can only fetch firmware, and not by " + protocol + "."));
    }

    private static Future<Choice> request(String link, RedfishClient.Payload payload) {
        return Future.succeededFuture(new Request(link, payload));
    }

    private static Future<Choice> impossible(String why) {
        return Future.succeededFuture(new Impossible(why));
    }

    private record JsonPayload(Buffer json) implements RedfishClient.Payload {
        @Override
        public String type() {
            return "application/json";
        }

        @Override
        public long length() {
            return json.length();
        }

        @Override
        public Future<Void> writeTo(Function<Buffer, Future<Void>> sink) {
            return sink.apply(json);
        }
    }
}
