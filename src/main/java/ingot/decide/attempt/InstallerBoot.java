package ingot.decide.attempt;

import ingot.decide.Action.Request;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcView;
import ingot.fleet.BmcAddress.BootMethod;
import ingot.fleet.Host;
import ingot.status.report.BmcFault;

/** Chooses the one-time boot that leads to the installer. */
final class InstallerBoot {
    private InstallerBoot() {}

    static Request request(HostContext context, Host host) {
        if (host.bmc().address().bootMethod() != BootMethod.UEFI_HTTP) return Request.BOOT_NETWORK_ONCE;
        // Many BMCs can start an HTTP boot and yet take no URL.
        return context.situation.daemon().boot() != null || urlRefused(context)
                ? Request.BOOT_HTTP_ONCE
                : Request.BOOT_URL_ONCE;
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
