package ingot.decide.attempt;

import static java.util.Objects.requireNonNullElse;

import ingot.decide.DaemonState;
import ingot.decide.Observed;
import ingot.fleet.Architecture;
import ingot.fleet.BootMode;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.BootDevices;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.report.BootEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Says where an attempt got stuck, going by the last thing that the boot service saw of it. */
public final class BootDiagnosis {
    private BootDiagnosis() {}

    static Finding overdue(
            Host host, Milestone missed, Observed.BootEvidence boot, DaemonState daemon, Duration allowed) {
        String within = " within " + Text.duration(allowed);
        if (missed == Milestone.WRITTEN)
            return new Finding(Reason.INSTALL_TIMED_OUT, "The installer called in, but did not finish" + within + ".");
        if (missed == Milestone.BOOTED) {
            return new Finding(
                    Reason.INSTALLED_NEVER_BOOTED,
                    "The disk was written and verified, but the installed system did not call in" + within + ".");
        }
        Set<BootEvent> seen = boot.events();
        if (seen.contains(BootEvent.OTHER_ARCHITECTURE)) {
            return new Finding(
                    Reason.UNSUPPORTED_FIRMWARE,
                    "The machine is declared as %s, but asked to boot as %s. It was given no installer."
                            .formatted(
                                    host.architecture(),
                                    host.architecture() == Architecture.X86_64
                                            ? Architecture.AARCH64
                                            : Architecture.X86_64));
        }
        boolean asDeclared =
                seen.contains(host.bootMode() == BootMode.UEFI ? BootEvent.DHCP_AS_UEFI : BootEvent.DHCP_AS_BIOS);
        boolean asOther =
                seen.contains(host.bootMode() == BootMode.UEFI ? BootEvent.DHCP_AS_BIOS : BootEvent.DHCP_AS_UEFI);
        if (asOther && !asDeclared) return wrongMode(host);
        if (seen.contains(BootEvent.KERNEL_FETCHED)) {
            return new Finding(
                    Reason.INSTALLER_NEVER_CALLED,
                    "The machine fetched the kernel, but the installer did not call in" + within + ".");
        }
        if (seen.contains(BootEvent.LOADER_FETCHED) || seen.contains(BootEvent.SCRIPT_FETCHED)) {
            return new Finding(
                    Reason.KERNEL_NOT_FETCHED,
                    "The machine fetched the loader, but no kernel" + within + "."
                            + (daemon.dhcp() == DaemonState.Dhcp.OFF && !seen.contains(BootEvent.SCRIPT_FETCHED)
                                    ? " ingot runs with --dhcp off, so your DHCP server must give iPXE the URL of /boot.ipxe."
                                    : ""));
        }
        if (seen.contains(BootEvent.DHCP_AS_UNSUPPORTED) && !asDeclared)
            return new Finding(Reason.UNSUPPORTED_FIRMWARE, BootEvent.DHCP_AS_UNSUPPORTED.text);
        if (seen.contains(BootEvent.RELAYED_FROM_ELSEWHERE)) {
            return new Finding(
                    Reason.WRONG_NETWORK,
                    "The machine's DHCP request was relayed from a network that doesn't contain %s, and it fetched no loader%s."
                            .formatted(host.address(), within));
        }
        if (asDeclared && daemon.dhcp() == DaemonState.Dhcp.PROXY) {
            return new Finding(
                    Reason.PROXY_OFFER_UNUSED,
                    "The machine was told what to boot, but fetched no loader" + within
                            + ". ingot runs with --dhcp proxy, so the machine's address must come from your DHCP server.");
        }
        if (asDeclared)
            return new Finding(
                    Reason.LOADER_NOT_FETCHED,
                    "The machine asked for an address, but fetched no loader" + within + ".");
        if (boot.otherPort() != null) {
            return new Finding(
                    Reason.WRONG_BOOT_MAC,
                    "No DHCP request came from %s, but one came from %s, which the BMC lists too."
                            .formatted(host.bootMac(), boot.otherPort()));
        }
        String silent = "The machine was on, but no DHCP request came from " + BootPortChoice.describe(host) + within
                + (host.bootMac() == null
                        ? ". A card that the BMC does not list may need a bootMac."
                        : ", nor from another port that its BMC lists.");
        return new Finding(
                Reason.NO_DHCP_REQUEST,
                switch (daemon.dhcp()) {
                    case SERVER -> silent;
                    case PROXY ->
                        silent
                                + " ingot runs with --dhcp proxy, so a relay must send to it as well as to your DHCP server.";
                    case OFF ->
                        "The machine was on, but " + requireNonNullElse(host.bootMac(), "it")
                                + " did not ask for its boot script" + within
                                + ". ingot runs with --dhcp off and hears no DHCP, so your DHCP server must send it here.";
                });
    }

    /** Adds what the record shows of the likely cause, where the boot itself has shown nothing. */
    static Finding withClues(Finding why, Host host, HostRecord record) {
        Reason reason = why.reason();
        List<String> listed = record.hardware().macs();
        String message = why.message();
        if ((reason == Reason.NO_DHCP_REQUEST || reason == Reason.ISO_INSTALLER_SILENT)
                && !listed.isEmpty()
                && host.bootMac() != null
                && !listed.contains(host.bootMac().text()))
            message += " The BMC does not list that MAC, but only " + String.join(", ", listed) + ".";
        if ((reason == Reason.NO_DHCP_REQUEST || reason == Reason.ISO_NOT_BOOTED) && record.has(Mark.ODD_OVERRIDE))
            message += " The BMC accepted the boot override but then showed another, so it may have ignored it.";
        if (reason == Reason.INSTALLED_NEVER_BOOTED && record.has(Mark.ODD_OVERRIDE))
            message += " The BMC did not end its boot override, so the machine may not have tried its disk.";
        if (reason == Reason.INSTALLED_NEVER_BOOTED && record.bootDevices() != null)
            message += needsOfTheImage(record.bootDevices());
        return new Finding(reason, message);
    }

    public static Finding wrongMode(Host host) {
        return new Finding(
                Reason.WRONG_BOOT_MODE,
                host.bootMode() == BootMode.UEFI
                        ? "The machine booted in BIOS mode, but is declared as uefi."
                        : "The machine booted in UEFI mode, but is declared as bios.");
    }

    /** Says what the machine needs of an image, since images that are made for clouds often lack just that. */
    private static String needsOfTheImage(BootDevices devices) {
        List<String> needs = new ArrayList<>();
        if (devices.portDriver() != null) needs.add("the driver " + devices.portDriver() + " for the boot port");
        if (devices.diskDriver() != null) needs.add("the driver " + devices.diskDriver() + " for the root disk");
        String text = needs.isEmpty() ? "" : " The image must have " + String.join(", and ", needs) + ".";
        if (!devices.withFirmware().isEmpty())
            text += " It may also need the firmware files of " + Text.names(devices.withFirmware()) + ".";
        if (devices.lacksSerialPort())
            text += " The machine has no serial port COM1, and an image whose console is ttyS0 may panic without one.";
        return text;
    }
}
