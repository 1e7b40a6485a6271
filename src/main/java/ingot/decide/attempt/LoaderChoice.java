package ingot.decide.attempt;

import ingot.decide.DaemonState;
import ingot.decide.HostContext;
import ingot.fleet.Architecture;
import ingot.fleet.BmcAddress;
import ingot.fleet.BootMode;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.HostRecord.Mark;
import ingot.status.report.BootSetup.Extra;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses what x86-64 UEFI firmware loads from the network. iPXE is faster and suits more firmware, but Secure Boot
 * starts only shim and GRUB. A host keeps the loader that it has until that one fails.
 */
final class LoaderChoice {
    /** Another TFTP server may lack shim, and GRUB may fail after it has fetched the kernel. */
    private static final Set<Reason> FAILURES_OF_GRUB = EnumSet.of(
            Reason.LOADER_NOT_FETCHED,
            Reason.PROXY_OFFER_UNUSED,
            Reason.KERNEL_NOT_FETCHED,
            Reason.INSTALLER_NEVER_CALLED);

    private LoaderChoice() {}

    /** Whether the host's BMC says that its next boot is under Secure Boot. */
    static boolean secureBoot(HostContext context, Host host) {
        return host.bootMode() == BootMode.UEFI
                && context.bmc.inventory() != null
                && context.bmc.inventory().value().secureBoot();
    }

    /** Returns what the boot files lack for this host, or null if they can boot it. */
    static @Nullable Finding obstacle(HostContext context, Host host) {
        if (host.architecture() == Architecture.AARCH64) {
            return has(context, Extra.AARCH64)
                    ? null
                    : new Finding(
                            Reason.BOOT_FILES_OUTDATED,
                            "The boot files have no installer for aarch64. Its build needs --architecture aarch64.");
        }
        return secureBoot(context, host) && !has(context, Extra.SIGNED_LOADER)
                ? new Finding(
                        Reason.SECURE_BOOT_ON,
                        "The BMC says that Secure Boot is on, and the boot files have no signed loader.")
                : null;
    }

    /** Chooses the loader for an attempt that is about to begin. */
    static void choose(HostContext context, Host host) {
        // IPMI can't tell whether Secure Boot is on, and most servers are shipped with it.
        boolean unknown = context.draft.attempt == null && host.bmc().address().protocol() == BmcAddress.Protocol.IPMI;
        if (!hasBoth(context, host)) context.draft.marks.remove(Mark.SIGNED_LOADER);
        else if (unknown || secureBoot(context, host)) context.draft.marks.add(Mark.SIGNED_LOADER);
    }

    /**
     * Gives the next try the other loader, if this try failed as it does with the wrong one. Returns a sentence that
     * says so, or null if the loader stays.
     */
    static @Nullable String changeAfter(HostContext context, Host host, Finding failure) {
        boolean suspect = context.draft.marks.contains(Mark.SIGNED_LOADER)
                ? FAILURES_OF_GRUB.contains(failure.reason())
                : failure.reason() == Reason.KERNEL_NOT_FETCHED;
        if (!suspect
                || !hasBoth(context, host)
                || secureBoot(context, host)
                || context.situation.daemon().dhcp() == DaemonState.Dhcp.OFF) return null;
        if (context.draft.marks.remove(Mark.SIGNED_LOADER)) return "The loader was shim with GRUB, and is now iPXE.";
        context.draft.marks.add(Mark.SIGNED_LOADER);
        return "The loader was iPXE, which Secure Boot refuses, and is now shim with GRUB.";
    }

    private static boolean hasBoth(HostContext context, Host host) {
        return host.architecture() == Architecture.X86_64
                && host.bootMode() == BootMode.UEFI
                && MediaBoot.declared(host) == null
                && has(context, Extra.SIGNED_LOADER);
    }

    private static boolean has(HostContext context, Extra extra) {
        return context.situation.daemon().bootSetup().extras().contains(extra);
    }
}
