package ingot.importer;

import ingot.fleet.Host;
import ingot.importer.Remarks.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Collects MAAS's machines and their power parameters, which MAAS lists apart, and joins them by system id. */
final class MaasMachines {
    private static final Set<String> IDLE = Set.of("New", "Ready");

    private final Remarks remarks;
    private final List<YamlWalker> machines = new ArrayList<>();
    private final Map<String, YamlWalker> powerById = new HashMap<>();

    MaasMachines(Remarks remarks) {
        this.remarks = remarks;
    }

    static boolean isMachine(YamlWalker document) {
        return document.at("system_id").present() && document.at("hostname").present();
    }

    static boolean isPowerParameters(YamlWalker document) {
        return document.keys().stream().anyMatch(id -> document.at(id).keys().contains("power_address"));
    }

    void addMachine(YamlWalker machine) {
        if (!machine.text("node_type").matches("[1-4]")) machines.add(machine);
        else remarks.add(Kind.DROPPED, machine.place().toString(), "a controller or device of MAAS");
    }

    void addPowerParameters(YamlWalker document) {
        for (String id : document.keys()) {
            if (powerById.putIfAbsent(id, document.at(id)) != null)
                remarks.add(
                        Kind.LEFT_OUT,
                        document.at(id).place().toString(),
                        "this machine's power parameters were given before; give only the newest");
        }
    }

    List<ImportedHost> hosts() {
        List<ImportedHost> hosts = new ArrayList<>();
        for (YamlWalker machine : machines) {
            ImportedHost host = ImportedHost.named(machine.text("hostname"), machine.place(), remarks);
            if (host == null) continue;
            YamlWalker power = powerById.getOrDefault(machine.text("system_id"), machine.at("power_parameters"));
            // Any other status may hide an installed system: a deployed machine can be broken, or in rescue mode.
            boolean idle = IDLE.contains(machine.text("status_name")) && !machine.isNotFalse("locked");
            if (!idle)
                host.state(
                        Host.State.ADOPTED,
                        "MAAS does not show the host as New or Ready; if it is blank, remove the state before the first push");
            bmc(machine.text("power_type"), power, host);
            bootMode(machine, power, host);
            Metal3Fields.architecture(machine.text("architecture").replaceFirst("/.*", ""), host);
            network(machine, host);
            disk(machine, idle, host);
            host.dropped("MAAS's zone, pool, tags, operating system and partitions");
            host.note(
                    "do NOT release the host in MAAS, which switches it off and may erase it; set its power type there to manual");
            hosts.add(host);
        }
        return hosts;
    }

    private static void bmc(String type, YamlWalker power, ImportedHost host) {
        if (!type.equals("ipmi") && !type.equals("redfish")) {
            BmcAddresses.unsupported(host);
            return;
        }
        if (!power.present()) {
            host.missing("bmc.address", "is missing; also give the output of maas PROFILE machines power-parameters");
            return;
        }
        String address = power.text("power_address");
        String system = power.text("node_id");
        if (type.equals("ipmi")) BmcAddresses.ipmi(host, address, "");
        else BmcAddresses.redfish(host, address, "", system.isEmpty() ? "" : "/redfish/v1/Systems/" + system);
        // Among the power parameters, mac_address is the BMC's. MAAS looks for the BMC by it if it has no address.
        if (address.isEmpty()) host.set("bmc.mac", power.text("mac_address"));
        else if (power.at("mac_address").present()) host.dropped("the BMC's MAC, since the BMC has an address");
        host.login(power.text("power_user"), power.password("power_pass"));
        if (power.at("k_g").present())
            host.missing("bmc.credentials", "can't hold the BMC key (Kg) that MAAS uses; clear that key in the BMC");
    }

    private static void bootMode(YamlWalker machine, YamlWalker power, ImportedHost host) {
        String seen = machine.text("bios_boot_method");
        String declared = power.text("power_boot_type");
        if (seen.equals("pxe")) host.set("bootMode", "bios");
        else if (seen.equals("uefi")) host.set("bootMode", "uefi");
        else if (!declared.matches("|auto")) Metal3Fields.bootMode(declared, host);
    }

    /** Carries over the boot port's MAC and its first IPv4 address. Whatever else MAAS would set up is unmet. */
    private static void network(YamlWalker machine, ImportedHost host) {
        YamlWalker boot = machine.at("boot_interface");
        host.set("bootMac", boot.text("mac_address"));
        if (Feature.MTU.isAskedBy(boot.text("effective_mtu"))) host.unmet.add(Feature.MTU.remark);
        boot.at("links").items().stream()
                .filter(link -> link.text("ip_address").contains("."))
                .findFirst()
                .ifPresent(link -> {
                    YamlWalker subnet = link.at("subnet");
                    host.set("address", link.text("ip_address"));
                    Subnet.attach(
                            host,
                            subnet.text("cidr").replaceFirst(".*/", ""),
                            subnet.text("gateway_ip"),
                            subnet.at("dns_servers").texts());
                });
        for (YamlWalker port : machine.at("interface_set").items()) {
            switch (port.text("type")) {
                case "", "physical" -> {}
                case "bond" -> host.unmet.add(Feature.BOND.remark);
                case "vlan" -> host.unmet.add(Feature.VLAN.remark);
                default -> host.unmet.add("an interface that is no port, bond or VLAN");
            }
            for (YamlWalker link : port.at("links").items()) {
                String address = link.text("ip_address");
                if (!address.isEmpty() && !address.equals(host.spec.get("address")))
                    host.unmet.add(ImportedHost.FURTHER_ADDRESSES);
            }
        }
    }

    private static void disk(YamlWalker machine, boolean idle, ImportedHost host) {
        if (machine.at("raids").present()) host.unmet.add(Feature.RAID.remark);
        if (machine.at("bcaches").present()) host.unmet.add("bcache, which ingot doesn't set up");
        YamlWalker disk = machine.at("boot_disk");
        if (!disk.present()) return;
        // A serial lets a reinstall overwrite its disk without a confirmation, so it must not name a disk of data.
        boolean holdsRoot = Stream.concat(Stream.of(disk), disk.at("partitions").items().stream())
                .anyMatch(part -> part.text("filesystem", "mount_point").equals("/"));
        if (!idle && !holdsRoot && machine.at("physicalblockdevice_set").items().size() != 1) {
            host.dropped("the boot disk, on which MAAS shows no root file system; name the disk in rootDisk");
        } else if (disk.at("serial").present()) {
            host.set("rootDisk.serial", disk.text("serial"));
        } else {
            host.set("rootDisk.deviceName", disk.text("id_path"));
        }
    }
}
