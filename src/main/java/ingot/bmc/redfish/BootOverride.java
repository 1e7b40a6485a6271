package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.bmc.Bmc.BootDevice;
import ingot.fleet.BootMode;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets the device of a system's next boot, and reads it back. */
record BootOverride(
        Systems systems,
        Resources resources,
        RedfishWrites writes,
        @Nullable String cdTarget) {
    private static final String TARGET = "BootSourceOverrideTarget";
    private static final String ENABLED = "BootSourceOverrideEnabled";
    private static final String MODE = "BootSourceOverrideMode";
    private static final String HTTP = "UefiHttp";
    private static final String HTTP_URL = "HttpBootUri";
    static final String PURPOSE = "set the boot device";

    /**
     * Returns the override in words, such as "Pxe, once, UEFI", or "none" if it is disabled or has no target. Returns
     * null if the system does not support an override.
     */
    static @Nullable String describe(JsonNode system) {
        JsonNode boot = system.path("Boot");
        String target = Json.text(boot, TARGET);
        String enabled = Json.text(boot, ENABLED);
        if (target == null || enabled == null) return null;
        if (target.equals("None") || enabled.equals("Disabled")) return "none";
        String mode = Json.text(boot, MODE);
        return target + ", " + enabled.toLowerCase(Locale.ROOT) + (mode == null ? "" : ", " + mode);
    }

    Future<Void> setOnce(BootDevice device, BootMode mode) {
        String name = mode == BootMode.UEFI ? "UEFI" : "Legacy";
        return switch (device) {
            case NETWORK -> set("Pxe", name, "", false);
            case DISK -> set("Hdd", name, "", false);
            case CD -> cdTarget == null ? setCd(name) : set(cdTarget, name, "", false);
            case HTTP ->
                mode == BootMode.UEFI
                        ? set(HTTP, name, "", false)
                        : RedfishErrors.rejected("HTTP boot needs UEFI, and the boot mode is BIOS.");
        };
    }

    Future<Void> setOnceFrom(URI url) {
        return set(HTTP, "UEFI", url.toString(), false);
    }

    private Future<Void> setCd(String mode) {
        var vendors = new CdBoot(new Managers(resources), writes);
        return read().compose(places -> vendors.neededImport(places.system().body())
                .compose(needed -> {
                    String target = CdBoot.target(places.system().body(), places.targets());
                    if (needed.isEmpty()) return set(target, mode, "", false);
                    // The import does not change the boot mode, so a standard override has to do that first.
                    Future<Void> inMode = places.has(MODE) && !places.nextMode().equals(mode)
                            ? set(target, mode, "", false)
                            : Future.succeededFuture();
                    return inMode.compose(done -> vendors.send(needed.get()));
                }));
    }

    /**
     * Writes the override and reads it back. A mode that is already right is left out at first, since some BMCs refuse
     * to be sent it. Others demand the mode or lose it unless it is sent, and they get a second try with
     * {@code insistOnMode}.
     */
    private Future<Void> set(String target, String mode, String url, boolean insistOnMode) {
        return read().compose(before -> {
            if (!before.has(TARGET)) return RedfishErrors.rejected("The system has no one-time boot override.");
            if (!before.allows(target))
                return RedfishErrors.rejected("The system does not offer the boot target " + target + ".");
            var wanted = new HashMap<>(Map.of(TARGET, target, ENABLED, "Once"));
            if (before.has(MODE)) wanted.put(MODE, mode);
            if (!url.isEmpty() && !before.has(HTTP_URL))
                return RedfishErrors.rejected("The system takes no URL for HTTP boot: it has no HttpBootUri.");
            // A URL left over from an earlier boot is cleared, because it would win over the URL from DHCP.
            if (!url.isEmpty() || (target.equals(HTTP) && before.isSet(HTTP_URL))) wanted.put(HTTP_URL, url);
            var sent = new HashMap<>(wanted);
            if (!insistOnMode && before.nextMode().equals(mode)) sent.remove(MODE);
            boolean modeLeftOut = sent.size() < wanted.size();
            return write(before, sent).transform(written -> {
                if (written.failed() && !RedfishErrors.is(Kind.SILENT, written.cause())) {
                    return modeLeftOut && RedfishErrors.is(Kind.REJECTED, written.cause())
                            ? set(target, mode, url, true)
                            : Future.failedFuture(written.cause());
                }
                return read().compose(after -> {
                    if (after.showsAll(wanted)) return Future.succeededFuture();
                    if (written.failed()) return Future.failedFuture(written.cause());
                    if (modeLeftOut) return set(target, mode, url, true);
                    return RedfishErrors.rejected("The BMC accepted the boot device and mode, but does not show them.");
                });
            });
        });
    }

    private Future<Places> read() {
        return systems.read().compose(system -> {
            String link = Json.link(system.body().path("@Redfish.Settings").path("SettingsObject"));
            var alone = new Places(system, system);
            if (link.isEmpty()) return Future.succeededFuture(alone);
            return RedfishErrors.orIfRejected(
                    resources.get(link, "read the system's settings").map(settings -> new Places(system, settings)),
                    alone);
        });
    }

    /**
     * Writes each property to the settings resource if that shows the property, and otherwise to the system. If the
     * settings resource refuses the write, all properties go to the system.
     */
    private Future<Void> write(Places places, Map<String, String> properties) {
        var pending = new HashMap<>(properties);
        pending.keySet().removeIf(name -> !places.isPending(name));
        var direct = new HashMap<>(properties);
        direct.keySet().removeAll(pending.keySet());
        return patch(places.settings(), pending)
                .compose(
                        done -> patch(places.system(), direct),
                        error -> RedfishErrors.is(Kind.REJECTED, error)
                                ? patch(places.system(), properties)
                                : Future.failedFuture(error));
    }

    private Future<Void> patch(RedfishReply resource, Map<String, String> properties) {
        if (properties.isEmpty()) return Future.succeededFuture();
        ObjectNode body = Json.object();
        ObjectNode boot = body.putObject("Boot");
        properties.forEach((name, value) -> boot.put(name, value.isEmpty() ? null : value));
        return writes.patch(resource, body, PURPOSE);
    }

    /** The two resources that may have boot properties. If there is no settings resource, both are the system. */
    private record Places(RedfishReply system, RedfishReply settings) {
        boolean isPending(String name) {
            return !settings.path().equals(system.path())
                    && settings.body().path("Boot").has(name);
        }

        boolean has(String name) {
            return isPending(name) || system.body().path("Boot").has(name);
        }

        /** Returns the mode of the next boot. The settings resource shows a null mode while no change is pending. */
        String nextMode() {
            String current = system.body().path("Boot").path(MODE).asText("");
            return settings.body().path("Boot").path(MODE).asText(current);
        }

        List<String> targets() {
            return values(TARGET + "@Redfish.AllowableValues")
                    .flatMap(list -> Json.strings(list).stream())
                    .toList();
        }

        boolean allows(String target) {
            return targets().isEmpty() || targets().contains(target);
        }

        boolean isSet(String name) {
            return values(name).anyMatch(shown -> !shown.asText("").isEmpty());
        }

        boolean shows(String name, String value) {
            return values(name).anyMatch(shown -> shown.asText().equals(value));
        }

        boolean showsAll(Map<String, String> wanted) {
            // The target and "enabled" must both match in the same resource, since either may be left over from an
            // earlier override.
            boolean targetEnabled = Stream.of(system, settings)
                    .map(place -> place.body().path("Boot"))
                    .anyMatch(boot -> Stream.of(TARGET, ENABLED)
                            .allMatch(name -> boot.path(name).asText().equals(wanted.get(name))));
            String mode = wanted.get(MODE);
            String url = wanted.getOrDefault(HTTP_URL, "");
            return targetEnabled && (mode == null || shows(MODE, mode)) && (url.isEmpty() || shows(HTTP_URL, url));
        }

        private Stream<JsonNode> values(String name) {
            return Stream.of(system, settings)
                    .map(place -> place.body().path("Boot").path(name));
        }
    }
}
