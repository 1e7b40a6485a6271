package ingot.decide.power;

import ingot.decide.Action;
import ingot.decide.Action.Request;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcView;
import ingot.fleet.BmcAddress;
import ingot.fleet.BootMode;
import ingot.fleet.Host;
import ingot.status.Power;
import ingot.status.host.HostRecord.Mark;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Sees to it that a boot override keeps no machine from its disk. Some BMCs keep an override in force although they were
 * told to use it once. So ingot has a Redfish BMC end its override when the installer calls. For an override that the
 * BMC showed oddly, it keeps trying until that has worked.
 */
public final class BootOverrides {
    private BootOverrides() {}

    /** Records what the BMC's last answer says of the override. */
    public static void note(HostContext context) {
        BmcView.Sent sent = context.bmc.sent();
        if (sent == null || sent.fault() != null) return;
        // An override that leads to the disk does no harm, however long it stays.
        if (sent.command() == Request.BOOT_DISK_ONCE) context.draft.marks.remove(Mark.ODD_OVERRIDE);
        else if (sent.shownOddly()) context.draft.marks.add(Mark.ODD_OVERRIDE);
        else if (sent.command() == Request.END_OVERRIDE && context.draft.marks.remove(Mark.ODD_OVERRIDE))
            context.restart();
    }

    /** Returns the request that must precede a power-on with no override of its own, or null if none must. */
    static @Nullable Request beforePlainStart(HostContext context) {
        return context.draft.marks.contains(Mark.ODD_OVERRIDE) ? Request.END_OVERRIDE : null;
    }

    /**
     * Returns the override for a boot from the disk, or null if the machine is only to be switched on. Lenovo's UEFI
     * firmware may restore its defaults and wait at a prompt if it finds a new boot entry together with an override.
     */
    public static @Nullable Request forDisk(HostContext context, Host host) {
        String maker = context.draft.hardware.manufacturer();
        boolean lenovo = maker != null && maker.toLowerCase(Locale.ROOT).startsWith("lenovo");
        return lenovo && host.bootMode() == BootMode.UEFI ? null : Request.BOOT_DISK_ONCE;
    }

    /**
     * Returns the action that ends the override while the installer waits for its order, or null if the installer may
     * go on. A BMC that does not answer holds the install up only for {@code timeouts.bmc}.
     */
    public static @Nullable Action endBeforeOrder(HostContext context, Host host) {
        Instant limit = context.after(context.policy.timeouts().bmc());
        BmcView.Sent sent = context.bmc.sent();
        boolean unchecked = (sent == null || sent.command() != Request.END_OVERRIDE)
                && context.situation.daemon().git() == null
                && host.bmc().address().protocol() != BmcAddress.Protocol.IPMI;
        if ((!unchecked && !context.draft.marks.contains(Mark.ODD_OVERRIDE)) || context.past(limit)) return null;
        return HostContext.by(limit, end(context, Action.Simple.REST));
    }

    /** Replaces an idle wait between attempts with the end of a leftover override. Otherwise returns {@code poll}. */
    public static Action endLeftover(HostContext context, Action poll) {
        BmcView.Sent sent = context.bmc.sent();
        // The last command is all that ingot remembers of a change of power that is under way.
        boolean idle = poll instanceof Action.Wait
                && context.bmc.fault() == null
                && (sent == null
                        || sent.shownOddly()
                        || (sent.command() instanceof Action.Stop && context.draft.power == Power.OFF)
                        || (sent.command() == Request.END_OVERRIDE
                                && context.past(sent.at().plus(context.policy.powerCheckEvery()))));
        return idle && context.draft.marks.contains(Mark.ODD_OVERRIDE) ? end(context, poll) : poll;
    }

    private static Action end(HostContext context, Action withoutGit) {
        // If another daemon has taken over meanwhile, the override may be that daemon's.
        if (context.situation.daemon().current()) return BmcPolling.ask(context, Request.END_OVERRIDE);
        return context.situation.daemon().git() == null ? Action.Simple.SYNC : withoutGit;
    }
}
