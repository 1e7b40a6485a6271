package ingot.fleet;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A valid Host, with {@code hostDefaults} applied.
 *
 * @param bootMac present whenever there is a profile
 * @param network the Fleet's network that holds {@code address}, if there is one
 * @param systemSerial the serial that the installer must see, in place of what the BMC says
 * @param member its cluster is valid, and it has a profile or is adopted
 * @param rollsTo its profile, if that says {@code onChange: rolling}
 * @param drain false if it may be stopped with its pods on it
 * @param interfaces those that it declares, by name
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
        State state,
        Erase erase,
        @Nullable Member member,
        @Nullable Profile rollsTo,
        boolean drain,
        List<Interface> interfaces,
        BootFallback bootFallback,
        HardwareSpec needs) {

    public enum PowerWish {
        ON,
        OFF,
        UNMANAGED
    }

    public enum State {
        ACTIVE,
        PAUSED,
        ADOPTED,
        RETIRED
    }

    /** Which disks retiring erases. */
    public enum Erase {
        ROOT,
        ALL
    }

    /** The VLAN that has its {@code address}, unless that is untagged. */
    public Interface.@Nullable Vlan primaryVlan() {
        return interfaces.stream()
                .flatMap(each -> Stream.ofNullable(each.vlan()))
                .filter(Interface.Vlan::primary)
                .findFirst()
                .orElse(null);
    }
}
