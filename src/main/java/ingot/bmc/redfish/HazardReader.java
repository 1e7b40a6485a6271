package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.status.Power;
import ingot.status.report.Inventory.Hazard;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Asks the chassis of a system that is off for a reason to leave it off. A part that can't be read gives no reason. */
record HazardReader(Resources resources) {
    private static final Set<String> OPEN = Set.of("HardwareIntrusion", "TamperingDetected");

    /** A system is in a chassis or two. The limit is for BMCs that list every board as one. */
    private static final int MOST_CHASSIS = 4;

    Future<Optional<Hazard>> read(JsonNode system) {
        if (PowerSwitch.stateOf(system) != Power.OFF) return Future.succeededFuture(Optional.empty());
        List<JsonNode> links = Json.elements(system.path("Links").path("Chassis")).stream()
                .limit(MOST_CHASSIS)
                .toList();
        return Resources.each(
                        links, link -> InventoryReader.lesser(resources.followAll(List.of(link)), List.<JsonNode>of()))
                .compose(chassis -> chassis.stream().anyMatch(HazardReader::isOpen)
                        ? Future.succeededFuture(Optional.of(Hazard.CHASSIS_OPEN))
                        : powerFault(chassis));
    }

    private static boolean isOpen(JsonNode chassis) {
        return OPEN.contains(
                chassis.path("PhysicalSecurity").path("IntrusionSensor").asText());
    }

    /**
     * Redfish has no flag for a power fault, and a chassis's own health is critical for many other causes. So the supplies
     * are asked, and all must have failed: a redundant pair runs on one.
     */
    private Future<Optional<Hazard>> powerFault(List<JsonNode> chassis) {
        return InventoryReader.lesser(Resources.each(chassis, this::supplies), List.<JsonNode>of())
                .map(bays -> InventoryReader.present(bays).toList())
                .map(supplies -> !supplies.isEmpty() && supplies.stream().allMatch(HazardReader::hasFailed)
                        ? Optional.of(Hazard.POWER_FAULT)
                        : Optional.empty());
    }

    /** The older Power resource is preferred, since it holds all supplies in one reply. */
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
