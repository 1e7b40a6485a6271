package ingot.boot.firstboot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Renders a host's network as keyfiles for NetworkManager, which Fedora CoreOS runs. */
final class Keyfiles {
    private Keyfiles() {}

    /** Returns the files by absolute path. NetworkManager ignores a keyfile that anyone but root can read. */
    static Map<String, String> files(List<NetworkDevice> links) {
        Map<String, String> files = new TreeMap<>();
        for (NetworkDevice link : links) {
            files.put("/etc/NetworkManager/system-connections/ingot-" + link.name() + ".nmconnection", file(link));
        }
        return files;
    }

    private static String file(NetworkDevice link) {
        Ini file = new Ini().section("connection").set("id", "ingot-" + link.name());
        file.set("uuid", uuid(link.name()))
                .set("type", link.port() ? "ethernet" : link.bond() != null ? "bond" : "vlan");
        if (!link.port()) file.set("interface-name", link.name());
        if (link.master() != null) file.set("master", link.master()).set("slave-type", "bond");
        file.section("ethernet").set("mtu", link.mtu());
        file.set(link.port() ? "mac-address" : "cloned-mac-address", link.mac());
        if (link.bond() != null)
            file.section("bond").set("mode", link.bond().mode()).set("miimon", NetworkDevice.MONITOR_MILLIS);
        // The parent is named by its connection's UUID, because a port keeps whatever name the system gave it.
        if (link.vlan() != null)
            file.section("vlan")
                    .set("id", link.vlan().id())
                    .set("parent", uuid(link.vlan().link()));
        if (link.master() == null) addressing(link, file);
        return file.text();
    }

    private static void addressing(NetworkDevice link, Ini file) {
        file.section("ipv4").set("method", link.dhcp() ? "auto" : link.addressed() ? "manual" : "disabled");
        if (link.dhcp()) file.set("dhcp-client-id", "mac");
        for (int i = 0; i < link.addresses().size(); i++)
            file.set("address" + (i + 1), link.addresses().get(i));
        file.set("gateway", link.gateway()).set("dns-search", link.domain());
        if (!link.dns().isEmpty()) file.set("dns", String.join(";", link.dns()) + ";");
        file.section("ipv6").set("method", link.addressed() ? "auto" : "disabled");
    }

    private static UUID uuid(String name) {
        return UUID.nameUUIDFromBytes(("ingot-" + name).getBytes(UTF_8));
    }
}
