package ingot.bmc.redfish;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.fleet.Mac;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Hardware;
import ingot.status.host.Hardware.Drive;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Inventory;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a system's hardware, firmware versions and Secure Boot setting.
 *
 * @param insistent whether a lost reply or a busy BMC fails the read of the MACs and of Secure Boot; if false, they are
 *     left out
 */
record InventoryReader(Resources resources, boolean insistent) {
    private static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Pattern PLACEHOLDER = Pattern.compile("[0:-]+|[f:-]+");

    Future<Inventory> read(JsonNode system) {
        return essential(secureBoot(system), false)
                .compose(secureBoot -> essential(macs(system), List.of())
                        .compose(macs -> hardware(system, macs))
                        .compose(hardware -> firmware(system)
                                .compose(firmware -> new HazardReader(resources)
                                        .read(system)
                                        .map(hazard -> new Inventory(
                                                hardware,
                                                secureBoot,
                                                firmware,
                                                hazard.orElse(null),
                                                BootOverride.modeOf(system))))));
    }

    private Future<Hardware> hardware(JsonNode system, List<String> macs) {
        return orIfUnanswered(cpus(system), 0)
                .compose(cpus -> orIfUnanswered(memoryGiB(system), 0)
                        .compose(memory -> orIfUnanswered(disks(system), List.of())
                                .map(disks -> new Hardware(
                                        Json.text(system, "Manufacturer"),
                                        Json.text(system, "Model"),
                                        Json.text(system, "SerialNumber"),
                                        uuid(system),
                                        cpus > 0 ? cpus : null,
                                        memory > 0 ? memory : null,
                                        macs,
                                        disks))));
    }

    private Future<FirmwareVersions> firmware(JsonNode system) {
        return orIfUnanswered(new Managers(resources).of(system), List.of())
                .map(managers -> managers.stream()
                        .map(manager -> Json.text(manager, "FirmwareVersion"))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null))
                .map(bmc -> new FirmwareVersions(Json.text(system, "BiosVersion"), bmc));
    }

    private <T> Future<T> essential(Future<T> reading, T fallback) {
        return insistent ? reading : orIfUnanswered(reading, fallback);
    }

    /**
     * Returns the reading, or the fallback if a reply was lost or the BMC was busy. The whole reading is dropped,
     * because half a list would be mistaken for all of it.
     */
    static <T> Future<T> orIfUnanswered(Future<T> reading, T fallback) {
        return reading.recover(error -> RedfishErrors.is(Kind.SILENT, error) || RedfishErrors.is(Kind.BUSY, error)
                ? Future.succeededFuture(fallback)
                : Future.failedFuture(error));
    }

    private static @Nullable String uuid(JsonNode system) {
        String uuid = Json.lowerCase(system.path("UUID").asText("").strip());
        return UUID.matcher(uuid).matches() && !PLACEHOLDER.matcher(uuid).matches() ? uuid : null;
    }

    /** Returns whether Secure Boot is on for the next boot, since that boot would run ingot's loader. */
    private Future<Boolean> secureBoot(JsonNode system) {
        return resources
                .follow(system.path("SecureBoot"))
                .map(state -> state.path("SecureBootEnable").isBoolean()
                        ? state.path("SecureBootEnable").booleanValue()
                        : state.path("SecureBootCurrentBoot").asText().equals("Enabled"));
    }

    private Future<List<String>> macs(JsonNode system) {
        return resources
                .members(system.path("EthernetInterfaces"))
                .map(ports -> ports.stream()
                        // The ToManager port reaches only the BMC.
                        .filter(port -> !Json.id(port).equals("ToManager"))
                        .flatMap(port -> Stream.of("MACAddress", "PermanentMACAddress")
                                .flatMap(field -> Mac.parse(port.path(field).asText()).stream())
                                .map(Mac::text)
                                .filter(PLACEHOLDER.asMatchPredicate().negate())
                                .limit(1))
                        .distinct()
                        .sorted()
                        .toList());
    }

    private Future<Integer> cpus(JsonNode system) {
        int count = system.path("ProcessorSummary").path("Count").asInt();
        if (count > 0) return Future.succeededFuture(count);
        return resources.members(system.path("Processors")).map(all -> (int) present(all)
                .filter(processor ->
                        processor.path("ProcessorType").asText("CPU").equals("CPU"))
                .count());
    }

    private Future<Integer> memoryGiB(JsonNode system) {
        double total = system.path("MemorySummary").path("TotalSystemMemoryGiB").asDouble();
        if (total > 0) return Future.succeededFuture((int) Math.round(total));
        return resources
                .members(system.path("Memory"))
                .map(all -> present(all)
                                .mapToInt(module -> module.path("CapacityMiB").asInt())
                                .sum()
                        / 1024);
    }

    private Future<List<Drive>> disks(JsonNode system) {
        return resources
                .members(system.path(system.has("Storage") ? "Storage" : "Storages"))
                .compose(controllers -> resources.followAll(
                        all(controllers, "Drives").stream().distinct().toList()))
                .compose(drives -> drives.isEmpty()
                        ? resources
                                .members(system.path("SimpleStorage"))
                                .map(controllers -> all(controllers, "Devices"))
                        : Future.succeededFuture(drives))
                .map(drives -> present(drives)
                        .limit(Resources.MOST_FETCHED)
                        .map(InventoryReader::drive)
                        .toList());
    }

    private static List<JsonNode> all(List<JsonNode> controllers, String field) {
        return controllers.stream()
                .flatMap(controller -> Json.elements(controller.path(field)).stream())
                .toList();
    }

    private static Drive drive(JsonNode drive) {
        long bytes = drive.path("CapacityBytes").asLong();
        return new Drive(
                requireNonNullElse(Json.text(drive, "Name", "Id"), "drive"),
                Json.text(drive, "Model"),
                Json.text(drive, "SerialNumber"),
                bytes > 0 ? bytes : null);
    }

    /** Returns the parts that are installed. BMCs also list empty bays, sockets and slots. */
    static Stream<JsonNode> present(List<JsonNode> parts) {
        return parts.stream()
                .filter(part -> !part.path("Status").path("State").asText().equals("Absent"));
    }
}
