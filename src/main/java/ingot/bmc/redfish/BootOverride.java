package ingot.bmc.redfish;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.Bmc.ReadBack;
import ingot.fleet.BootMode;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets the device of a system's next boot and reads it back, and ends an override that has stayed in force. */
record BootOverride(
        Systems systems,
        Resources resources,
        RedfishWrites writes,
        @Nullable String cdTarget) {
    private static final String TARGET = "BootSourceOverrideTarget";
    private static final String ENABLED = "BootSourceOverrideEnabled";
    private static final String MODE = "BootSourceOverrideMode";
    private static final String NONE = "none";
    private static final String UEFI = "UEFI";
    private static final Set<String> DISKS = Set.of("Hdd", "UefiHdd");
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
        if (target.equals("None") || enabled.equals("Disabled")) return NONE;
        String mode = Json.text(boot, MODE);
        return target + ", " + enabled.toLowerCase(Locale.ROOT) + (mode == null ? "" : ", " + mode);
    }

    static @Nullable BootMode modeOf(JsonNode system) {
        return Map.of(UEFI, BootMode.UEFI, "Legacy", BootMode.BIOS)
                .get(system.path("Boot").path(MODE).asText(""));
    }

    Future<ReadBack> setOnce(BootDevice device, BootMode mode) {
        String name = mode == BootMode.UEFI ? UEFI : "Legacy";
        return switch (device) {
            case NETWORK -> set(places -> "Pxe", name, "", false);
            case DISK -> set(places -> places.diskTarget(name), name, "", false);
            case CD -> cdTarget == null ? setCd(name) : set(places -> cdTarget, name, "", false);
            case HTTP ->
                mode == BootMode.UEFI
                        ? set(places -> HTTP, name, "", false)
                        : RedfishErrors.rejected("HTTP boot needs UEFI, and the boot mode is BIOS.");
        };
    }

    Future<ReadBack> setOnceFrom(URI url) {
        return set(places -> HTTP, UEFI, url.toString(), false);
    }

    /**
     * Disables the override. Some BMCs always have one in force, and theirs is pointed at the disk instead, with
     * whichever duration they take.
     */
    Future<Void> end() {
        return whileInForce(places -> Map.of(ENABLED, "Disabled"))
                .compose(done -> pointAtDisk("Continuous"))
                .compose(done -> pointAtDisk("Once"));
    }

    private Future<Void> pointAtDisk(String duration) {
        return whileInForce(places -> Map.of(TARGET, places.diskTarget(places.nextMode()), ENABLED, duration));
    }

    private Future<Void> whileInForce(Function<Places, Map<String, String>> properties) {
        return read().compose(places ->
                        places.leadsAwayFromDisk() ? write(places, properties.apply(places)) : Future.succeededFuture())
                .recover(error ->
                        RedfishErrors.is(Kind.REJECTED, error) ? Future.succeededFuture() : Future.failedFuture(error));
    }

    private Future<ReadBack> setCd(String mode) {
        var vendors = new CdBoot(new Managers(resources), writes);
        return read().compose(places -> vendors.neededImport(places.system().body())
                .compose(needed -> {
                    String target = CdBoot.target(places.system().body(), places.targets());
                    if (needed.isEmpty()) return set(again -> target, mode, "", false);
                    // The import does not change the boot mode, so a standard override has to do that first.
                    Future<ReadBack> inMode =
                            places.has(MODE) && !places.nextMode().equals(mode)
                                    ? set(again -> target, mode, "", false)
                                    : Future.succeededFuture(ReadBack.AS_WRITTEN);
                    return inMode.compose(shown -> vendors.send(needed.get()).map(shown));
                }));
    }

    /**
     * Writes the override and reads it back. A mode that is already right is left out at first, since some BMCs refuse
     * to be sent it. Others demand the mode or lose it unless it is sent, and they get a second try with
     * {@code insistOnMode}.
     */
    private Future<ReadBack> set(Function<Places, String> choice, String mode, String url, boolean insistOnMode) {
        return read().compose(before -> {
            String target = choice.apply(before);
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
                            ? set(choice, mode, url, true)
                            : Future.failedFuture(written.cause());
                }
                return read().compose(after -> {
                    if (after.showsAll(wanted)) return Future.succeededFuture(ReadBack.AS_WRITTEN);
                    if (written.failed()) return Future.failedFuture(written.cause());
                    // The first write was accepted, so it stands even if the BMC refuses to be sent the mode.
                    return modeLeftOut
                            ? RedfishErrors.orIfRejected(set(choice, mode, url, true), ReadBack.ODD)
                            : Future.succeededFuture(ReadBack.ODD);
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

        /** Returns the target for the disk. Where a BMC has {@code UefiHdd}, its {@code Hdd} is the legacy boot. */
        String diskTarget(String mode) {
            return !mode.equals("Legacy") && targets().contains("UefiHdd") ? "UefiHdd" : "Hdd";
        }

        boolean leadsAwayFromDisk() {
            return Stream.of(system, settings)
                    .filter(place ->
                            !requireNonNullElse(describe(place.body()), NONE).equals(NONE))
                    .anyMatch(place -> !DISKS.contains(
                            place.body().path("Boot").path(TARGET).asText()));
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
