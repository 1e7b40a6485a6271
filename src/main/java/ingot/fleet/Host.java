package ingot.fleet;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A valid Host document, with the Fleet's {@code hostDefaults} applied.
 *
 * @param bootMac the MAC of the port that boots from the network; null if ingot is to find that port out
 * @param network the Fleet's network that contains {@code address}, if there is one
 * @param systemSerial the serial that the installer must see, in place of the one that the BMC reports
 * @param member the host's place in a cluster. A member's cluster is valid, and the member has a profile or is adopted
 * @param rollsTo the host's profile if that has {@code onChange: rolling}, and otherwise null
 * @param drain false if the host may be stopped without evicting its pods
 * @param interfaces the interfaces that the Host declares, sorted by name
 * @param installerArgs the Profile's and the Host's arguments for the installer's kernel
 */
public record Host(
        String name,
        SourceLocation place,
        @Nullable String rack,
        BmcSpec bmc,
        @Nullable Mac bootMac,
        BootMode bootMode,
        @Nullable String address,
        @Nullable Network network,
        PowerWish power,
        @Nullable String profile,
        RootDisk rootDisk,
        @Nullable String systemSerial,
        boolean takeover,
        int reinstall,
        int reboot,
        State state,
        Erase erase,
        @Nullable Member member,
        @Nullable Profile rollsTo,
        boolean drain,
        List<Interface> interfaces,
        BootFallback bootFallback,
        HardwareSpec needs,
        Architecture architecture,
        List<String> installerArgs,
        TemplateValues templateValues) {

    public enum PowerWish {
        ON,
        OFF,
        UNMANAGED
    }

    public enum State {
        ACTIVE,
        PAUSED,
        ADOPTED,
        RESCUE,
        RETIRED
    }

    /** Which disks retiring erases. */
    public enum Erase {
        ROOT,
        ALL
    }

    /** Returns this host with the values that its Profile's template reads. */
    public Host reading(TemplateValues values) {
        return values.equals(templateValues) ? this : with(bootMac, interfaces, values);
    }

    /** Returns this host as if it declared that port as its {@code bootMac}, for writing its network settings. */
    public Host bootingFrom(Mac port) {
        return with(port, interfaces.stream().map(each -> each.knowing(port)).toList(), templateValues);
    }

    private Host with(@Nullable Mac bootMac, List<Interface> interfaces, TemplateValues values) {
        return new Host(
                name,
                place,
                rack,
                bmc,
                bootMac,
                bootMode,
                address,
                network,
                power,
                profile,
                rootDisk,
                systemSerial,
                takeover,
                reinstall,
                reboot,
                state,
                erase,
                member,
                rollsTo,
                drain,
                interfaces,
                bootFallback,
                needs,
                architecture,
                installerArgs,
                values);
    }

    /** Returns the VLAN that carries the host's {@code address}, or null if that address is untagged. */
    public Interface.@Nullable Vlan primaryVlan() {
        return interfaces.stream()
                .flatMap(each -> Stream.ofNullable(each.vlan()))
                .filter(Interface.Vlan::primary)
                .findFirst()
                .orElse(null);
    }

    /** Returns the bond that the boot port belongs to, or null if the port stands alone. */
    public Interface.@Nullable Bond bootBond() {
        return interfaces.stream()
                .flatMap(each -> Stream.ofNullable(each.bond()))
                .filter(bond -> bootMac != null && bond.members().contains(bootMac))
                .findFirst()
                .orElse(null);
    }
}
