package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.status.Power;
import ingot.status.report.Inventory.Hazard;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Looks for a reason to leave a system switched off: an open chassis or a power fault. A resource that can't be read
 * counts as no reason.
 */
record HazardReader(Resources resources) {
    private static final Set<String> OPEN = Set.of("HardwareIntrusion", "TamperingDetected");

    /** A system is normally in one or two chassis. The limit is for BMCs that list every board as a chassis. */
    private static final int MOST_CHASSIS = 4;

    Future<Optional<Hazard>> read(JsonNode system) {
        if (PowerSwitch.stateOf(system) != Power.OFF) return Future.succeededFuture(Optional.empty());
        List<JsonNode> links = Json.elements(system.path("Links").path("Chassis")).stream()
                .limit(MOST_CHASSIS)
                .toList();
        return Resources.each(
                        links,
                        link -> InventoryReader.orIfUnanswered(resources.followAll(List.of(link)), List.<JsonNode>of()))
                .compose(chassis -> chassis.stream().anyMatch(HazardReader::isOpen)
                        ? Future.succeededFuture(Optional.of(Hazard.CHASSIS_OPEN))
                        : powerFault(chassis));
    }

    private static boolean isOpen(JsonNode chassis) {
        return OPEN.contains(
                chassis.path("PhysicalSecurity").path("IntrusionSensor").asText());
    }

    /**
     * Returns a power fault if every power supply has failed; a redundant pair still runs on one supply. The supplies
     * are read because Redfish has no flag for a power fault, and a chassis's own health is critical for many other
     * causes.
     */
    private Future<Optional<Hazard>> powerFault(List<JsonNode> chassis) {
        return InventoryReader.orIfUnanswered(Resources.each(chassis, this::supplies), List.<JsonNode>of())
                .map(bays -> InventoryReader.present(bays).toList())
                .map(supplies -> !supplies.isEmpty() && supplies.stream().allMatch(HazardReader::hasFailed)
                        ? Optional.of(Hazard.POWER_FAULT)
                        : Optional.empty());
    }

    /**
     * Returns a chassis's power supplies. The older Power resource is preferred, since it lists them all in one reply.
     */
    private Future<List<JsonNode>> supplies(JsonNode chassis) {
        return resources.follow(chassis.path("Power")).compose(power -> {
            List<JsonNode> listed = Json.elements(power.path("PowerSupplies"));
            if (!listed.isEmpty()) return Future.succeededFuture(listed);
            // A supply that can't be read stays in the list, since it may be the one that works.
            return resources
                    .follow(chassis.path("PowerSubsystem"))
                    .compose(subsystem -> resources.list(subsystem.path("PowerSupplies")))
                    .compose(links -> Resources.each(
                            links.stream().limit(Resources.MOST_FETCHED).toList(),
                            link -> resources.follow(link).map(supply -> List.of(supply))));
        });
    }

    private static boolean hasFailed(JsonNode supply) {
        return supply.path("Status").path("Health").asText().equals("Critical");
    }
}
