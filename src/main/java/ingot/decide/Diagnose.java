package ingot.decide;

import ingot.fleet.BootMode;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Milestone;
import ingot.status.Reason;
import ingot.status.Sighting;
import ingot.status.Text;
import java.time.Duration;
import java.util.Set;

/** Says where an attempt stopped, from the last thing that was seen of it. */
final class Diagnose {
    private Diagnose() {}

    static Finding overdue(
            Host host, Milestone missed, Observed.BootEvidence boot, Services services, Duration allowed) {
        String within = " within " + Text.duration(allowed);
        if (missed == Milestone.WRITTEN)
            return new Finding(Reason.INSTALL_TIMED_OUT, "The installer called in, but did not finish" + within + ".");
        if (missed == Milestone.BOOTED) {
            return new Finding(
                    Reason.INSTALLED_NEVER_BOOTED,
                    "Its disk was written and verified, but the installed system did not call in" + within + ".");
        }
        Set<Sighting> seen = boot.sightings();
        boolean asDeclared =
                seen.contains(host.bootMode() == BootMode.UEFI ? Sighting.DHCP_AS_UEFI : Sighting.DHCP_AS_BIOS);
        boolean asOther =
                seen.contains(host.bootMode() == BootMode.UEFI ? Sighting.DHCP_AS_BIOS : Sighting.DHCP_AS_UEFI);
        if (asOther && !asDeclared) return wrongMode(host);
        if (seen.contains(Sighting.KERNEL_FETCHED)) {
            return new Finding(
                    Reason.INSTALLER_NEVER_CALLED,
                    "It fetched the kernel, but the installer did not call in" + within + ".");
        }
        if (seen.contains(Sighting.LOADER_FETCHED) || seen.contains(Sighting.SCRIPT_FETCHED)) {
            return new Finding(
                    Reason.KERNEL_NOT_FETCHED,
                    "It fetched the loader, but no kernel" + within + "."
                            + (services.dhcp() == Services.Dhcp.OFF && !seen.contains(Sighting.SCRIPT_FETCHED)
                                    ? " ingot runs with --dhcp off, so your DHCP server must give iPXE the URL of /boot.ipxe."
                                    : ""));
        }
        if (seen.contains(Sighting.DHCP_AS_UNSUPPORTED) && !asDeclared)
            return new Finding(Reason.UNSUPPORTED_FIRMWARE, Sighting.DHCP_AS_UNSUPPORTED.text);
        if (seen.contains(Sighting.RELAYED_FROM_ELSEWHERE)) {
            return new Finding(
                    Reason.WRONG_NETWORK,
                    "Its request was relayed from a network that doesn't hold %s, and it fetched no loader%s."
                            .formatted(host.address(), within));
        }
        if (asDeclared && services.dhcp() == Services.Dhcp.PROXY) {
            return new Finding(
                    Reason.PROXY_OFFER_UNUSED,
                    "It was told what to boot, but fetched no loader" + within
                            + ". ingot runs with --dhcp proxy, so its address must come from your DHCP server.");
        }
        if (asDeclared)
            return new Finding(
                    Reason.LOADER_NOT_FETCHED, "It asked for an address, but fetched no loader" + within + ".");
        if (boot.otherPort() != null) {
            return new Finding(
                    Reason.WRONG_BOOT_MAC,
                    "No DHCP request came from %s, but one came from %s, which its BMC lists too."
                            .formatted(host.bootMac(), boot.otherPort()));
        }
        String silent = "It is on, but no DHCP request came from " + host.bootMac() + within
                + ", nor from another port that its BMC lists.";
        return new Finding(
                Reason.NO_DHCP_REQUEST,
                switch (services.dhcp()) {
                    case SERVER -> silent;
                    case PROXY ->
                        silent
                                + " ingot runs with --dhcp proxy, so a relay must send to it as well as to your DHCP server.";
                    case OFF ->
                        "It is on, but " + host.bootMac() + " did not ask for its boot script" + within
                                + ". ingot runs with --dhcp off and hears no DHCP, so your DHCP server must send it here.";
                });
    }

    static Finding wrongMode(Host host) {
        return new Finding(
                Reason.WRONG_BOOT_MODE,
                host.bootMode() == BootMode.UEFI
                        ? "It booted in BIOS mode, but is declared as uefi."
                        : "It booted in UEFI mode, but is declared as bios.");
    }
}
