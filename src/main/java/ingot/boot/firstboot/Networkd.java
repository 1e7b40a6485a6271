package ingot.boot.firstboot;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Renders a host's network as files for systemd-networkd, which Flatcar runs. */
final class Networkd {
    private Networkd() {}

    /** Returns the files by absolute path. */
    static Map<String, String> files(List<NetworkDevice> links) {
        Map<String, String> files = new TreeMap<>();
        for (NetworkDevice link : links) {
            String path = "/etc/systemd/network/10-ingot-" + link.name();
            if (!link.port()) files.put(path + ".netdev", device(link));
            files.put(path + ".network", network(link, links));
        }
        return files;
    }

    private static String device(NetworkDevice link) {
        Ini file = new Ini().section("NetDev").set("Name", link.name()).set("MTUBytes", link.mtu());
        if (link.bond() != null) {
            file.set("Kind", "bond").set("MACAddress", link.mac());
            file.section("Bond")
                    .set("Mode", link.bond().mode())
                    .set("MIIMonitorSec", NetworkDevice.MONITOR_MILLIS + "ms");
        }
        if (link.vlan() != null)
            file.set("Kind", "vlan").section("VLAN").set("Id", link.vlan().id());
        return file.text();
    }

    private static String network(NetworkDevice link, List<NetworkDevice> links) {
        Ini file = new Ini().section("Match");
        // A bond and its VLANs share a port's current MAC, but not its permanent one.
        if (link.port()) file.set("PermanentMACAddress", link.mac()).set("Type", "ether");
        else file.set("Name", link.name());
        file.section("Link").set("MTUBytes", link.mtu()).set("RequiredForOnline", link.addressed() ? null : "no");
        file.section("Network").set("Bond", link.master());
        if (!link.addressed()) file.set("LinkLocalAddressing", "no").set("IPv6AcceptRA", "no");
        for (NetworkDevice other : links) {
            if (other.vlan() != null && other.vlan().link().equals(link.name())) file.set("VLAN", other.name());
        }
        link.addresses().forEach(address -> file.set("Address", address));
        link.dns().forEach(server -> file.set("DNS", server));
        file.set("Gateway", link.gateway()).set("Domains", link.domain());
        if (link.dhcp()) {
            file.set("DHCP", "ipv4").section("DHCPv4").set("ClientIdentifier", "mac");
            file.set("UseDomains", "yes").set("UseMTU", link.mtu() == null ? "yes" : "no");
        }
        return file.text();
    }
}
