package ingot.importer;

import ingot.fleet.Host;
import ingot.importer.Remarks.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Collects Tinkerbell's Hardware and Workflows and Rufio's Machines, and makes a host of each Hardware. */
final class TinkerbellHardware {
    private static final String VERSION = "tinkerbell.org/v1alpha1";
    private static final String KEY_PREFIX = "v1alpha1.tinkerbell.org/";

    private final Remarks remarks;
    private final List<YamlWalker> hardware = new ArrayList<>();
    private final List<YamlWalker> machines = new ArrayList<>();
    private final Set<YamlWalker> usedMachines = new HashSet<>();
    private final Set<String> withWorkflow = new HashSet<>();

    TinkerbellHardware(Remarks remarks) {
        this.remarks = remarks;
    }

    static boolean is(YamlWalker document) {
        return document.text("apiVersion").matches("(bmc\\.)?tinkerbell\\.org/.*")
                && document.text("kind").matches("Hardware|Machine|Workflow");
    }

    void add(YamlWalker document) {
        if (!document.text("apiVersion").endsWith(VERSION)) {
            remarks.add(
                    Kind.LEFT_OUT, document.place().toString(), "only " + VERSION + " is read; export that version");
            return;
        }
        switch (document.text("kind")) {
            case "Hardware" -> hardware.add(document);
            case "Machine" -> machines.add(document);
            default -> withWorkflow.add(document.text("spec", "hardwareRef"));
        }
    }

    List<ImportedHost> hosts(KubeSecrets secrets) {
        List<ImportedHost> hosts = new ArrayList<>();
        for (YamlWalker document : hardware) {
            ImportedHost host = ImportedHost.named(document.text("metadata", "name"), document.place(), remarks);
            if (host == null) continue;
            YamlWalker spec = document.at("spec");
            bmc(document, secrets, host);
            List<YamlWalker> ports = spec.at("interfaces").items();
            spec.at("interfaces").take();
            network(ports, host);
            install(spec, host);
            if (mayBeInUse(document, ports))
                host.state(
                        Host.State.ADOPTED,
                        "the host has an owner, a state or a Workflow, or may no longer boot from the network; if it is blank, remove the state before the first push");
            host.note(
                    "do NOT delete the host's Cluster API Machine, which switches it off; pause that cluster, and remove the host's Workflows");
            if (document.at("metadata", "labels").present()) host.dropped("metadata.labels");
            spec.unread().forEach(path -> host.dropped("spec." + path));
            hosts.add(host);
        }
        for (YamlWalker machine : machines) {
            if (!usedMachines.contains(machine))
                remarks.add(Kind.LEFT_OUT, machine.place().toString(), "no Hardware refers to this Machine in bmcRef");
        }
        return hosts;
    }

    /** Tinkerbell has no one field for an installed machine, so each of the traces that an install leaves counts. */
    private boolean mayBeInUse(YamlWalker document, List<YamlWalker> ports) {
        YamlWalker metadata = document.at("metadata");
        YamlWalker own = document.at("spec", "metadata");
        List<YamlWalker> switches = ports.stream()
                .map(port -> port.at("netboot"))
                .filter(netboot -> netboot.at("allowPXE").present())
                .toList();
        return metadata.at("labels", KEY_PREFIX + "ownerName").present()
                || metadata.at("annotations").isNotFalse(KEY_PREFIX + "provisioned")
                || Stream.of(own, own.at("instance"))
                        .anyMatch(part -> !part.text("state").matches("|available"))
                || withWorkflow.contains(metadata.text("name"))
                || (!switches.isEmpty() && switches.stream().noneMatch(netboot -> netboot.isTrue("allowPXE")));
    }

    private void bmc(YamlWalker document, KubeSecrets secrets, ImportedHost host) {
        String name = document.text("spec", "bmcRef", "name");
        if (!document.at("spec", "bmcRef").take()) return;
        String namespace = document.text("metadata", "namespace");
        List<YamlWalker> found = machines.stream()
                .filter(machine -> machine.text("metadata", "name").equals(name))
                .filter(machine ->
                        namespace.isEmpty() || List.of("", namespace).contains(machine.text("metadata", "namespace")))
                .toList();
        usedMachines.addAll(found);
        if (found.size() == 1) RufioMachine.read(found.get(0), secrets, host);
        else host.missing("bmc.address", "is missing; give the Machine that bmcRef names, and give it only once");
    }

    private static void network(List<YamlWalker> ports, ImportedHost host) {
        List<YamlWalker> allowed = ports.stream()
                .filter(port -> port.at("netboot").isTrue("allowPXE"))
                .toList();
        List<YamlWalker> booting = allowed.isEmpty() ? ports : allowed;
        if (booting.size() > 1) host.severalBootPorts();
        for (YamlWalker port : ports) {
            if (booting.equals(List.of(port))) bootPort(port, host);
            else if (port.at("dhcp", "ip", "address").present()) host.unmet.add(ImportedHost.FURTHER_ADDRESSES);
            else host.dropped("a further interface");
        }
    }

    private static void bootPort(YamlWalker port, ImportedHost host) {
        YamlWalker dhcp = port.at("dhcp");
        host.set("bootMac", dhcp.text("mac"));
        if (dhcp.at("uefi").present()) host.set("bootMode", dhcp.isNotFalse("uefi") ? "uefi" : "bios");
        Metal3Fields.architecture(dhcp.text("arch"), host);
        host.set("address", dhcp.text("ip", "address"));
        Subnet.attach(
                host,
                dhcp.text("ip", "netmask"),
                dhcp.text("ip", "gateway"),
                dhcp.at("name_servers").texts());
        if (Feature.VLAN.isAskedBy(dhcp.text("vlan_id"))) host.unmet.add(Feature.VLAN.remark);
        if (dhcp.at("classless_static_routes").take()) host.unmet.add("the routes other than the default one");
        if (dhcp.at("hostname").take() && !dhcp.text("hostname").equals(host.name))
            host.dropped("the DHCP hostname, since the host is named after its Hardware");
        dhcp.unread().forEach(path -> host.dropped("dhcp." + path));
    }

    private static void install(YamlWalker spec, ImportedHost host) {
        List<YamlWalker> disks = spec.at("disks").items();
        // Tinkerbell's templates write the image to the first disk.
        if (spec.at("disks").take() && !disks.isEmpty())
            host.set("rootDisk.deviceName", disks.get(0).text("device"));
        if (disks.size() > 1) host.dropped("the disks after the first");
        YamlWalker instance = spec.at("metadata", "instance");
        for (YamlWalker data : List.of(spec.at("userData"), spec.at("vendorData"), instance.at("userdata"))) {
            if (data.take()) host.unmet.add("user data or vendor data; give its Profile userData or ignition");
        }
        if (instance.at("storage", "raid").take()) host.unmet.add(Feature.RAID.remark);
        if (Feature.BOND.isAskedBy(spec.text("metadata", "bonding_mode"))) host.unmet.add(Feature.BOND.remark);
    }
}
