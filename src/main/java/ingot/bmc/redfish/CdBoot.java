package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Works around the vendors whose BMCs accept the standard boot target for a virtual CD, and then boot nothing. */
record CdBoot(Managers managers, RedfishWrites writes) {
    /**
     * The configuration profile that makes an iDRAC boot its virtual CD once. The import fails if there is white space
     * between the elements.
     */
    private static final String DELL_PROFILE = "<SystemConfiguration><Component FQDD=\"%s\">"
            + "<Attribute Name=\"ServerBoot.1#BootOnce\">Enabled</Attribute>"
            + "<Attribute Name=\"ServerBoot.1#FirstBootDevice\">VCD-DVD</Attribute>"
            + "</Component></SystemConfiguration>";

    /** The link of an iDRAC's action that imports a configuration profile, and the id of that iDRAC. */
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

    /**
     * Returns the import action that this system needs to boot a virtual CD, or empty if it needs none. Only iDRACs
     * need one, except for firmware versions 6 and 7, which are known to honour the standard target.
     */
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
            // Some firmware accepts only a list as the Target.
            body.putObject("ShareParameters").putArray("Target").add("ALL");
            return writes.post(to.link(), body, BootOverride.PURPOSE);
        });
    }

    private static boolean madeBy(JsonNode system, String maker) {
        return Json.lowerCase(system.path("Manufacturer").asText("")).startsWith(maker);
    }
}
