package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.bmc.BmcException;
import ingot.status.report.BiosReading;
import ingot.status.report.BmcFault;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads BIOS attributes, and stages changes in the settings resource. The live resource is never written. */
record BiosSettings(Systems systems, Resources resources, RedfishWrites writes) {
    private static final String ON_RESET = "OnReset";
    private static final List<String> USUAL_SETTINGS = List.of("SD", "Settings");

    /** iDRAC refuses a change with this message id while an earlier job is waiting for a boot. */
    private static final String JOB_WAITS = "SYS011";

    /** A system's BIOS resource with its settings resource. {@code settings} is null if the BMC has none. */
    private record Found(JsonNode bios, @Nullable RedfishReply settings) {
        BiosValues values() {
            return new BiosValues(
                    bios.path("Attributes"),
                    settings == null ? Json.MISSING : settings.body().path("Attributes"));
        }

        List<String> applyTimes() {
            return Json.strings(bios.path("@Redfish.Settings").path("SupportedApplyTimes"));
        }

        @Nullable
        String lack() {
            if (settings == null) return "The BMC links no settings resource in which to stage a change.";
            return applyTimes().isEmpty() || applyTimes().contains(ON_RESET)
                    ? null
                    : "The BMC can't defer a change until the next boot.";
        }

        BiosReading reading(Map<String, String> declared, boolean offered, @Nullable String refusal) {
            if (bios.isMissingNode()) return BiosReading.lacking("The BMC links no BIOS attributes.");
            // Some BMCs list no attributes until the machine has started once, and some list none during its self-test.
            if (bios.path("Attributes").isEmpty()) return BiosReading.lacking("The BMC lists no BIOS attributes.");
            return new BiosReading(values().compare(declared), lack(), offered, refusal);
        }
    }

    Future<BiosReading> read(Map<String, String> declared) {
        return find().map(found -> found.reading(declared, false, null));
    }

    /**
     * Stages the attributes that differ. It reads first, so a repeat after a lost reply does not send a value twice.
     */
    Future<BiosReading> stage(Map<String, String> declared) {
        return find().compose(found -> {
            ObjectNode changes = found.values().changes(declared);
            RedfishReply settings = found.settings();
            if (changes.isEmpty() || settings == null || found.lack() != null)
                return Future.succeededFuture(found.reading(declared, false, null));
            ObjectNode body = Json.object().set("Attributes", changes);
            // Without an apply time, iDRAC keeps the values pending through every boot.
            if (found.applyTimes().contains(ON_RESET))
                body.putObject("@Redfish.SettingsApplyTime").put("ApplyTime", ON_RESET);
            return writes.sendPatch(settings, body).compose(reply -> outcome(reply, found, declared));
        });
    }

    /**
     * Turns the BMC's reply into a reading. A task in the reply is not followed, since it ends only at the next boot.
     */
    private Future<BiosReading> outcome(RedfishReply reply, Found before, Map<String, String> declared) {
        if (!reply.ok() && reply.messages().contains(JOB_WAITS))
            return Future.failedFuture(
                    new BmcException(BmcFault.Kind.BUSY, "An earlier job at the BMC waits for the next boot."));
        return reply.accepted("stage BIOS attributes").transform(answer -> {
            if (answer.succeeded())
                return find().recover(error -> RedfishErrors.is(BmcFault.Kind.LOGIN_REFUSED, error)
                                ? Future.failedFuture(error)
                                : Future.succeededFuture(before))
                        .map(after -> after.reading(declared, true, null));
            if (reply.busy() || reply.status() >= 500) return Future.failedFuture(answer.cause());
            return Future.succeededFuture(before.reading(
                    declared, true, BmcException.faultOf(answer.cause()).detail()));
        });
    }

    private Future<Found> find() {
        return systems.read().compose(system -> {
            String link = Json.link(system.body().path("Bios"));
            if (link.isEmpty()) return Future.succeededFuture(new Found(Json.MISSING, null));
            return resources.get(link, "read the BIOS attributes").compose(this::withSettings);
        });
    }

    private Future<Found> withSettings(RedfishReply bios) {
        String link = Json.link(bios.body().path("@Redfish.Settings").path("SettingsObject"));
        if (link.isEmpty()) return withUnlinkedSettings(bios, USUAL_SETTINGS);
        if (Json.withoutSlash(link).equals(Json.withoutSlash(bios.path())))
            return Future.succeededFuture(new Found(bios.body(), null));
        // The settings resource may exist only while a change is pending, so one that can't be read is still used.
        RedfishReply unread = new RedfishReply(link, 404, MultiMap.caseInsensitiveMultiMap(), Json.MISSING);
        return RedfishErrors.orIfRejected(resources.get(link, "read the pending BIOS attributes"), unread)
                .map(settings -> new Found(bios.body(), settings));
    }

    /** Looks for the settings resource under these names, since some firmware has one and does not link it. */
    private Future<Found> withUnlinkedSettings(RedfishReply bios, List<String> names) {
        if (names.isEmpty()) return Future.succeededFuture(new Found(bios.body(), null));
        return resources
                .get(Json.withoutSlash(bios.path()) + "/" + names.get(0), "read the pending BIOS attributes")
                .compose(
                        settings -> Future.succeededFuture(new Found(bios.body(), settings)),
                        error -> RedfishErrors.is(BmcFault.Kind.REJECTED, error)
                                ? withUnlinkedSettings(bios, names.subList(1, names.size()))
                                : Future.failedFuture(error));
    }
}
