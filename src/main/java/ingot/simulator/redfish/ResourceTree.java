package ingot.simulator.redfish;

import ingot.simulator.Chassis;
import ingot.simulator.Fault;
import ingot.status.host.Hardware;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds the resources of a simulated BMC. Each is built on request, so an idle BMC keeps none in memory. */
record ResourceTree(Chassis chassis, Logins logins, EventLog log, BootProperty boot) {
    static final String ROOT = "/redfish/v1";
    static final String SYSTEM = ROOT + "/Systems/1";
    static final String RESET = SYSTEM + "/Actions/ComputerSystem.Reset";
    static final String SESSIONS = ROOT + "/SessionService/Sessions";
    static final String ENTRIES = SYSTEM + "/LogServices/SEL/Entries";

    /** The power states that each type of reset goes through. */
    static final Map<String, List<Boolean>> RESETS = Map.of(
            "On",
            List.of(true),
            "ForceOff",
            List.of(false),
            "GracefulShutdown",
            List.of(false),
            "ForceRestart",
            List.of(false, true));

    static final String MANAGER = ROOT + "/Managers/1";
    private static final String ENCLOSURE = ROOT + "/Chassis/1";
    private static final String POWER = ENCLOSURE + "/Power";
    private static final String NICS = SYSTEM + "/EthernetInterfaces";
    private static final String SECURE_BOOT = SYSTEM + "/SecureBoot";
    private static final String STORAGE = SYSTEM + "/Storage/1";
    private static final String LOG = SYSTEM + "/LogServices/SEL";
    private static final String ID = "@odata.id";

    Optional<JsonObject> find(String path) {
        return switch (path) {
            case "/redfish" -> Optional.of(JsonObject.of("v1", ROOT + "/"));
            case ROOT -> Optional.of(root());
            case ROOT + "/Systems" -> collection(path, "ComputerSystem", List.of(link(SYSTEM)));
            case ROOT + "/Managers" -> collection(path, "Manager", List.of(link(MANAGER)));
            case ROOT + "/Chassis" -> collection(path, "Chassis", List.of(link(ENCLOSURE)));
            case ROOT + "/SessionService" ->
                Optional.of(entity(path, "SessionService")
                        .put("ServiceEnabled", true)
                        .put("SessionTimeout", Logins.IDLE_LIMIT.toSeconds())
                        .put("Sessions", link(SESSIONS)));
            case SESSIONS -> collection(path, "Session", links(sessions()));
            case SYSTEM -> Optional.of(system());
            case MANAGER -> Optional.of(part(path, "Manager").put("ManagerType", "BMC"));
            case ENCLOSURE -> Optional.of(enclosure());
            case POWER -> Optional.of(power());
            case SECURE_BOOT ->
                Optional.of(entity(path, "SecureBoot").put("SecureBootEnable", chassis.has(Fault.SECURE_BOOT)));
            case NICS -> collection(path, "EthernetInterface", links(nics()));
            case SYSTEM + "/Storage" -> collection(path, "Storage", List.of(link(STORAGE)));
            case STORAGE -> Optional.of(part(path, "Storage").put("Drives", links(drives())));
            case SYSTEM + "/LogServices" -> collection(path, "LogService", List.of(link(LOG)));
            case LOG -> Optional.of(part(path, "LogService").put("Entries", link(ENTRIES)));
            case ENTRIES -> collection(path, "LogEntry", log.entries());
            default ->
                Stream.of(nics(), drives(), sessions(), log.entries())
                        .flatMap(List::stream)
                        .filter(member -> member.getString(ID).equals(path))
                        .findFirst();
        };
    }

    private static JsonObject root() {
        JsonObject root = entity(ROOT, "ServiceRoot")
                .put("RedfishVersion", "1.6.0")
                .put("Links", JsonObject.of("Sessions", link(SESSIONS)));
        for (String child : List.of("Systems", "Managers", "Chassis", "SessionService", "AccountService"))
            root.put(child, link(ROOT + "/" + child));
        return root;
    }

    private JsonObject system() {
        Hardware hardware = chassis.hardware();
        JsonObject reset = JsonObject.of(
                "target",
                RESET,
                "ResetType@Redfish.AllowableValues",
                RESETS.keySet().stream().sorted().toList());
        JsonObject system = part(SYSTEM, "ComputerSystem")
                .put("SystemType", "Physical")
                .put("Manufacturer", hardware.manufacturer())
                .put("Model", hardware.model())
                .put("SerialNumber", hardware.serial())
                .put("UUID", hardware.uuid())
                .put("ProcessorSummary", JsonObject.of("Count", hardware.cpus()))
                .put("MemorySummary", JsonObject.of("TotalSystemMemoryGiB", hardware.memoryGiB()))
                .put("PowerState", chassis.isOn() ? "On" : "Off")
                .put("Boot", boot.get())
                .put("Actions", JsonObject.of("#ComputerSystem.Reset", reset))
                .put("Links", JsonObject.of("ManagedBy", List.of(link(MANAGER)), "Chassis", List.of(link(ENCLOSURE))));
        if (chassis.has(Fault.UNHEALTHY)) system.getJsonObject("Status").put("HealthRollup", "Critical");
        for (String child : List.of("EthernetInterfaces", "SecureBoot", "Storage", "LogServices"))
            system.put(child, link(SYSTEM + "/" + child));
        return system;
    }

    private JsonObject enclosure() {
        String intrusion = chassis.has(Fault.CHASSIS_OPEN) ? "HardwareIntrusion" : "Normal";
        return part(ENCLOSURE, "Chassis")
                .put("ChassisType", "RackMount")
                .put("PhysicalSecurity", JsonObject.of("IntrusionSensor", intrusion))
                .put("Power", link(POWER));
    }

    private JsonObject power() {
        JsonObject status =
                JsonObject.of("State", "Enabled", "Health", chassis.has(Fault.POWER_FAULT) ? "Critical" : "OK");
        return entity(POWER, "Power")
                .put(
                        "PowerSupplies",
                        Stream.of("0", "1")
                                .map(id -> link(POWER + "#/PowerSupplies/" + id)
                                        .put("MemberId", id)
                                        .put("Status", status))
                                .toList());
    }

    private List<JsonObject> nics() {
        return numbered(NICS, "EthernetInterface", chassis.hardware().macs(), (nic, mac) -> nic.put("MACAddress", mac));
    }

    private List<JsonObject> drives() {
        return numbered(
                STORAGE + "/Drives",
                "Drive",
                chassis.hardware().disks(),
                (drive, disk) -> drive.put("Name", disk.name())
                        .put("Model", disk.model())
                        .put("SerialNumber", disk.serial())
                        .put("CapacityBytes", disk.sizeBytes()));
    }

    private List<JsonObject> sessions() {
        return logins.open().stream().map(path -> entity(path, "Session")).toList();
    }

    private static <T> List<JsonObject> numbered(
            String parent, String type, List<T> items, BiFunction<JsonObject, T, JsonObject> fill) {
        return IntStream.range(0, items.size())
                .mapToObj(i -> fill.apply(part(parent + "/" + (i + 1), type), items.get(i)))
                .toList();
    }

    static JsonObject entity(String path, String type) {
        return link(path)
                .put("@odata.type", "#" + type + ".v1_1_0." + type)
                .put("Id", path.substring(path.lastIndexOf('/') + 1))
                .put("Name", type);
    }

    private static JsonObject part(String path, String type) {
        return entity(path, type).put("Status", JsonObject.of("State", "Enabled", "Health", "OK"));
    }

    static Optional<JsonObject> collection(String path, String type, List<JsonObject> members) {
        return Optional.of(link(path)
                .put("@odata.type", "#" + type + "Collection." + type + "Collection")
                .put("Name", type + " Collection")
                .put("Members@odata.count", members.size())
                .put("Members", members));
    }

    private static List<JsonObject> links(List<JsonObject> members) {
        return members.stream().map(member -> link(member.getString(ID))).toList();
    }

    static JsonObject link(String path) {
        return JsonObject.of(ID, path);
    }
}
