package ingot.boot.firstboot;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Host;
import ingot.fleet.Interface;
import ingot.fleet.Mac;
import ingot.fleet.Network;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A network interface of a host, with everything that the renderers need to know about it.
 *
 * @param mac a port's own MAC, or the MAC that a bond takes; null for a VLAN
 * @param master the bond that this port belongs to, if any
 * @param network the network that supplies the default route and the name servers, if this device has them
 */
record NetworkDevice(
        String name,
        @Nullable Mac mac,
        Interface.@Nullable Bond bond,
        Interface.@Nullable Vlan vlan,
        @Nullable String master,
        @Nullable Integer mtu,
        List<String> addresses,
        boolean dhcp,
        @Nullable Network network) {
    /**
     * How often a bond checks its members. Without this setting, a bond never notices that a member has lost its link.
     */
    static final int MONITOR_MILLIS = 100;

    /**
     * Returns the host's devices. The Host's {@code address}, or DHCP if it has none, goes on the primary VLAN if there
     * is one, and otherwise on the boot port or its bond.
     */
    static List<NetworkDevice> of(Host host) {
        Mac boot = requireNonNull(host.bootMac());
        List<Interface> interfaces = new ArrayList<>(host.interfaces());
        if (interfaces.stream().noneMatch(each -> each.ports().contains(boot))) {
            interfaces.add(0, new Interface(Interface.BOOT, boot, null, null, null, List.of()));
        }
        Interface.Vlan tagged = host.primaryVlan();
        List<NetworkDevice> links = new ArrayList<>();
        for (Interface each : interfaces) {
            if (each.bond() != null) {
                for (Mac member : each.ports()) {
                    String name = member.equals(boot)
                            ? Interface.BOOT
                            : "enx" + member.text().replace(":", "");
                    links.add(new NetworkDevice(
                            name, member, null, null, each.name(), each.mtu(), List.of(), false, null));
                }
            }
            boolean hasBootPort = each.ports().contains(boot);
            boolean primary = tagged == null ? hasBootPort : tagged.equals(each.vlan());
            Network network = primary && host.address() != null ? host.network() : null;
            List<String> addresses = new ArrayList<>(each.addresses());
            if (network != null) addresses.add(0, host.address() + "/" + network.prefixLength());
            // A bond keeps the boot port's MAC, so that it keeps the DHCP lease too.
            Mac mac = hasBootPort ? boot : each.ports().stream().findFirst().orElse(null);
            boolean dhcp = primary && network == null;
            links.add(new NetworkDevice(
                    each.name(), mac, each.bond(), each.vlan(), null, each.mtu(), addresses, dhcp, network));
        }
        return links;
    }

    boolean port() {
        return bond == null && vlan == null;
    }

    boolean addressed() {
        return dhcp || !addresses.isEmpty();
    }

    @Nullable
    String gateway() {
        return network == null ? null : network.gateway();
    }

    List<String> dns() {
        return network == null ? List.of() : network.dns();
    }

    @Nullable
    String domain() {
        return network == null ? null : network.domain();
    }
}
