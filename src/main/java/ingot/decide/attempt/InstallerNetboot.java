package ingot.decide.attempt;

import ingot.decide.Action.Request;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcView;
import ingot.fleet.BmcAddress.BootMethod;
import ingot.fleet.Host;
import ingot.fleet.Interface;
import ingot.fleet.Mac;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.Stage;
import ingot.status.report.BmcFault;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gets a machine from power-on to the installer: it chooses the one-time boot, and which port is offered the installer.
 */
public final class InstallerNetboot {
    private InstallerNetboot() {}

    static Request request(HostContext context, Host host) {
        if (host.bmc().address().bootMethod() != BootMethod.UEFI_HTTP) return Request.BOOT_NETWORK_ONCE;
        // Many BMCs can start an HTTP boot but accept no URL for it.
        return context.situation.daemon().boot() != null || urlRefused(context)
                ? Request.BOOT_HTTP_ONCE
                : Request.BOOT_URL_ONCE;
    }

    /** Returns the installer's kernel arguments that follow from the host's documents. */
    public static List<String> arguments(Host host) {
        Interface.Bond bond = host.bootBond();
        if (bond == null) return host.installerArgs();
        String ports = bond.members().stream().map(Mac::text).collect(Collectors.joining(","));
        return Stream.concat(
                        host.installerArgs().stream(), Stream.of("ingot.bond=" + bond.mode(), "ingot.ports=" + ports))
                .toList();
    }

    /** Whether the boot service may give the installer to a host with that {@code bootMac}, or none, just now. */
    public static boolean isOffered(HostRecord record, Attempt attempt, @Nullable Mac bootMac) {
        return attempt.runsInstaller()
                && attempt.step() != Attempt.Step.POWER_OFF
                && Objects.equals(
                        Objects.toString(bootMac, null), attempt.machine().bootMac())
                && (record.phase() == Phase.PROVISIONING || record.phase() == Phase.INVALID);
    }

    /** Puts the progress of an attempt whose installer has not called in yet into the host's status. */
    static void show(HostContext context, Attempt attempt) {
        if (attempt.step() == Attempt.Step.NETWORK_BOOT) {
            context.show(
                    Phase.PROVISIONING,
                    Stage.NETWORK_BOOT,
                    Reason.NETWORK_BOOTING,
                    attempt.media() == null
                            ? "The machine is on. Waiting for the installer to call in."
                            : "The machine is on. Waiting for the installer to boot from virtual media and call in.");
        } else {
            context.show(
                    Phase.PROVISIONING,
                    Stage.BMC,
                    Reason.CHANGING_POWER,
                    attempt.media() == null
                            ? "Starting the machine from the network."
                            : "Starting the machine from virtual media.");
        }
    }

    private static boolean urlRefused(HostContext context) {
        BmcView.Sent sent = context.bmc.sent();
        if (sent == null) return false;
        return sent.command() == Request.BOOT_HTTP_ONCE
                || (sent.command() == Request.BOOT_URL_ONCE
                        && sent.fault() != null
                        && sent.fault().kind() == BmcFault.Kind.REJECTED);
    }
}
