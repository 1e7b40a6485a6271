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
 * An interface with all that any renderer needs to know of it.
 *
 * @param mac the port's own, or the one that a bond takes; a VLAN has none
 * @param master the bond that this port is a member of
 * @param network where the default route and the name servers come from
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
    /** Without it a bond never notices that a member has lost its link. */
    static final int MONITOR_MILLIS = 100;

    /** The Host's {@code address}, or else DHCP, goes to the primary VLAN, or else to the boot port or its bond. */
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
            boolean holdsBoot = each.ports().contains(boot);
            boolean primary = tagged == null ? holdsBoot : tagged.equals(each.vlan());
            Network network = primary && host.address() != null ? host.network() : null;
            List<String> addresses = new ArrayList<>(each.addresses());
            if (network != null) addresses.add(0, host.address() + "/" + network.prefixLength());
            // A bond keeps the boot port's MAC, and with it the lease.
            Mac mac = holdsBoot ? boot : each.ports().stream().findFirst().orElse(null);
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
