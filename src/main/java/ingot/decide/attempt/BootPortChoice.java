package ingot.decide.attempt;

import ingot.decide.DaemonState;
import ingot.decide.HostContext;
import ingot.decide.identity.MachineIdentity;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.Hardware;
import ingot.status.report.InstallerAbility;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether ingot can tell which port belongs to a host that declares no {@code bootMac}. The installer is then
 * offered to each port that the BMC lists, and to any port whose firmware gives the BMC's UUID when it asks to boot.
 */
public final class BootPortChoice {
    public static final Finding CANNOT_TELL_PORT = new Finding(
            Reason.BOOT_FILES_OUTDATED,
            "The host has no bootMac, and the installer is too old to say which port it uses. Nothing was written.");

    private BootPortChoice() {}

    /** Returns why the host can't be booted without a {@code bootMac}, or null if it has one or needs none. */
    static @Nullable Finding obstacle(HostContext context, Host host) {
        if (host.bootMac() != null) return null;
        DaemonState daemon = context.situation.daemon();
        Hardware shown = context.draft.hardware;
        for (Host other : context.situation.desired().hosts().values()) {
            if (other.bootMac() != null && shown.macs().contains(other.bootMac().text()))
                return missing("its BMC lists the bootMac of " + other.name());
        }
        Attempt.Media media = MediaBoot.declared(host);
        if (media != null && media.address() == null && daemon.dhcp() == DaemonState.Dhcp.SERVER)
            return missing("its address is in none of the Fleet's networks, so its installer would need a lease");
        if (shown.macs().isEmpty() && media == null) {
            if (!MachineIdentity.isUuid(shown.uuid())) return missing("its BMC shows neither MACs nor a UUID");
            if (daemon.dhcp() == DaemonState.Dhcp.OFF)
                return missing("its BMC lists no MACs. With --dhcp off, ingot does not hear a booting machine's UUID");
        }
        return daemon.bootSetup().abilities().contains(InstallerAbility.PORT) ? null : CANNOT_TELL_PORT;
    }

    private static Finding missing(String why) {
        return new Finding(Reason.ADDRESS_MISSING, "The host has no bootMac, and " + why + ".");
    }

    /** Names the port that is to boot, for a message. */
    static String describe(Host host) {
        return host.bootMac() == null
                ? "any port that is known to be the machine's"
                : host.bootMac().text();
    }
}
