package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The vendor table: these BMCs accept the standard target for a virtual CD, and then boot nothing. */
record CdBoot(Managers managers, RedfishWrites writes) {
    /** The job fails if there is white space between the elements. */
    private static final String DELL_PROFILE = "<SystemConfiguration><Component FQDD=\"%s\">"
            + "<Attribute Name=\"ServerBoot.1#BootOnce\">Enabled</Attribute>"
            + "<Attribute Name=\"ServerBoot.1#FirstBootDevice\">VCD-DVD</Attribute>"
            + "</Component></SystemConfiguration>";

    /** Where an iDRAC takes a configuration profile. */
    record Import(String link, String managerId) {}

    static String target(JsonNode system, List<String> allowed) {
        boolean usb = madeBy(system, "supermicro")
                && !system.path("Model").asText("").startsWith("ARS-111GL-NHR")
                && allowed.containsAll(List.of("Cd", "UsbCd"));
        if (usb) return "UsbCd";
        return Stream.of("Cd", "CD/DVD", "UsbCd")
                .filter(allowed::contains)
                .findFirst()
                .orElse("Cd");
    }

    /** Present for an iDRAC whose firmware is not known to honour the standard target, as versions 6 and 7 are. */
    Future<Optional<Import>> neededImport(JsonNode system) {
        if (!madeBy(system, "dell")) return Future.succeededFuture(Optional.empty());
        return managers.of(system)
                .map(found -> found.stream()
                        .filter(manager ->
                                !manager.path("FirmwareVersion").asText("").matches("[67]\\..*"))
                        .filter(manager -> Json.id(manager).matches("[\\w.-]+"))
                        .flatMap(manager -> manager.path("Actions")
                                .path("Oem")
                                .propertyStream()
                                .filter(action -> action.getKey().endsWith(".ImportSystemConfiguration"))
                                .map(Map.Entry::getValue)
                                .map(action -> new Import(action.path("target").asText(""), Json.id(manager))))
                        .findFirst());
    }

    Future<Void> send(Import to) {
        ObjectNode body = Json.object().put("ImportBuffer", DELL_PROFILE.formatted(to.managerId()));
        body.putObject("ShareParameters").put("Target", "ALL");
        return writes.post(to.link(), body, BootOverride.PURPOSE).recover(error -> {
            if (!RedfishErrors.is(Kind.REJECTED, error)) return Future.failedFuture(error);
            // Some firmware takes only a list there.
            body.putObject("ShareParameters").putArray("Target").add("ALL");
            return writes.post(to.link(), body, BootOverride.PURPOSE);
        });
    }

    private static boolean madeBy(JsonNode system, String maker) {
        return Json.lowerCase(system.path("Manufacturer").asText("")).startsWith(maker);
    }
}
