package ingot.boot.firstboot;

import static ingot.fleet.QuotedYaml.list;
import static ingot.fleet.QuotedYaml.quote;

import ingot.fleet.Host;
import ingot.fleet.Interface;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Renders a host's network as cloud-init's network-config, version 2.
 *
 * <p>Each port gets a name, because cloud-init's older networkd renderers match the entry's key as a name even if a MAC
 * is given. They don't know the route {@code default} either, so it is written as 0.0.0.0/0.
 */
public final class NetworkConfig {
    private NetworkConfig() {}

    public static String of(Host host) {
        List<NetworkDevice> links = NetworkDevice.of(host);
        return "version: 2\n"
                + section("ethernets", links, NetworkDevice::port)
                + section("bonds", links, link -> link.bond() != null)
                + section("vlans", links, link -> link.vlan() != null);
    }

    private static String section(String title, List<NetworkDevice> links, Predicate<NetworkDevice> belongs) {
        var text = new StringBuilder();
        for (NetworkDevice link : links.stream().filter(belongs).toList()) {
            text.append("  ").append(name(link)).append(":\n");
            Stream.concat(device(link, links).stream(), addressing(link).stream())
                    .forEach(line -> text.append("    ").append(line).append('\n'));
        }
        return text.isEmpty() ? "" : title + ":\n" + text;
    }

    /** Returns the device's name for YAML, quoted so that a name such as {@code no} stays a string. */
    private static String name(NetworkDevice link) {
        return link.name().equals(Interface.BOOT) ? link.name() : quote(link.name());
    }

    private static List<String> device(NetworkDevice link, List<NetworkDevice> links) {
        List<String> lines = new ArrayList<>();
        String mac = "macaddress: " + quote(String.valueOf(link.mac()));
        if (link.bond() != null) {
            List<String> members = links.stream()
                    .filter(other -> link.name().equals(other.master()))
                    .map(NetworkDevice::name)
                    .toList();
            lines.addAll(List.of("interfaces: " + list(members), mac, "parameters:"));
            lines.add("  mode: " + quote(link.bond().mode()));
            lines.add("  mii-monitor-interval: " + NetworkDevice.MONITOR_MILLIS);
        } else if (link.vlan() != null) {
            lines.add("id: " + link.vlan().id());
            lines.add("link: " + quote(link.vlan().link()));
        } else {
            lines.addAll(List.of("match:", "  " + mac, "set-name: " + name(link)));
        }
        if (link.mtu() != null) lines.add("mtu: " + link.mtu());
        return lines;
    }

    private static List<String> addressing(NetworkDevice link) {
        List<String> lines = new ArrayList<>();
        if (link.dhcp()) lines.addAll(List.of("dhcp4: true", "dhcp-identifier: mac"));
        if (!link.addresses().isEmpty()) lines.add("addresses: " + list(link.addresses()));
        String gateway = link.gateway();
        if (gateway != null) lines.addAll(List.of("routes:", "  - to: 0.0.0.0/0", "    via: " + quote(gateway)));
        if (!link.dns().isEmpty() || link.domain() != null) {
            lines.add("nameservers:");
            lines.add("  addresses: " + list(link.dns()));
            lines.add("  search: " + list(Stream.ofNullable(link.domain()).toList()));
        }
        return lines;
    }
}
