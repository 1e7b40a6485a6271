package ingot.decide.attempt;

import static java.util.Objects.requireNonNullElse;

import ingot.decide.Action;
import ingot.decide.Action.Request;
import ingot.decide.HostContext;
import ingot.decide.Observed;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcView;
import ingot.decide.failure.RetryRules;
import ingot.decide.power.PowerSwitching;
import ingot.fleet.BmcAddress;
import ingot.fleet.Host;
import ingot.fleet.Interface;
import ingot.fleet.Network;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.report.BmcFault;
import ingot.status.report.BootEvent;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Boots the installer from virtual media. The virtual drive is touched only while no installer can be running. */
public final class MediaBoot {
    private static final Duration EJECT_AGAIN_AFTER = Duration.ofMinutes(15);

    private MediaBoot() {}

    /**
     * Returns the network settings for the host's ISO, or null if the host boots from the network. An address outside
     * the Fleet's networks has no known prefix length, so that installer uses DHCP.
     */
    static Attempt.@Nullable Media declared(Host host) {
        if (host.bmc().address().bootMethod() != BmcAddress.BootMethod.VIRTUAL_MEDIA) return null;
        Network network = host.network();
        Interface.Vlan tagged = host.primaryVlan();
        Integer vlan = tagged == null ? null : tagged.id();
        return network == null
                ? new Attempt.Media(null, null, vlan)
                : new Attempt.Media(host.address() + "/" + network.prefixLength(), network.gateway(), vlan);
    }

    static Action powerOn(HostContext context, Host host, Attempt attempt) {
        BmcView.Sent sent = context.bmc.sent();
        BmcFault fault = sent != null && sent.command() == Request.BOOT_MEDIA_ONCE ? sent.fault() : null;
        if (fault != null && fault.kind() == BmcFault.Kind.NO_MEDIA) {
            context.draft.marks.remove(Mark.MEDIA_INSERTED);
            if (attempt.wasRunning()) context.draft.marks.add(Mark.OWED_POWER);
            return RetryRules.failAttempt(context, host, attempt, BmcPolling.finding(host, fault), Milestone.POWERED);
        }
        Observed.BootEvidence boot = context.situation.observed().boot();
        // Most BMCs refuse an ISO that they can't reach, and don't say why.
        boolean unreached = fault != null
                && fault.kind() == BmcFault.Kind.REJECTED
                && boot.whole()
                && !boot.events().contains(BootEvent.ISO_OPENED);
        if (fault != null
                && unreached
                && context.past(context.after(context.policy.timeouts().bmc()))) {
            var why = new Finding(Reason.ISO_NOT_FETCHED, "The BMC never fetched the ISO. " + fault.detail());
            return RetryRules.failAttempt(context, host, attempt, why, Milestone.POWERED);
        }
        return AttemptSteps.switching(
                context, host, attempt, Power.ON, PowerSwitching.on(context, Request.BOOT_MEDIA_ONCE));
    }

    /**
     * Whether to eject the ISO before the power-on. The eject gets one try, so that a stuck drive does not keep the
     * machine from booting.
     */
    public static boolean ejectsFirst(HostContext context) {
        return context.draft.marks.contains(Mark.MEDIA_INSERTED)
                && context.bmc.sent() == null
                && PowerSwitching.reached(context, Power.OFF);
    }

    /**
     * Replaces an idle wait between attempts with the eject of a leftover ISO, once the machine is off or has run its
     * own system. Otherwise returns {@code poll}.
     */
    public static Action ejectLeftover(HostContext context, Action poll) {
        if (!context.draft.marks.contains(Mark.MEDIA_INSERTED)
                || !(poll instanceof Action.Wait)
                || context.bmc.fault() != null) return poll;
        BmcView.Sent sent = context.bmc.sent();
        boolean lost = sent != null && sent.fault() != null && sent.fault().kind() != BmcFault.Kind.REJECTED;
        boolean due = sent == null
                || sent.command() != Request.EJECT_MEDIA
                || context.past(sent.at().plus(lost ? context.policy.powerCheckEvery() : EJECT_AGAIN_AFTER));
        boolean installerGone = PowerSwitching.reached(context, Power.OFF)
                || context.draft.attempt == null
                || context.draft.attempt.media() == null;
        if (!due || !installerGone) return poll;
        // If another daemon has taken over meanwhile, the drive may contain the ISO of that daemon's installer.
        if (!context.situation.daemon().current())
            return context.situation.daemon().git() == null ? Action.Simple.SYNC : poll;
        return BmcPolling.ask(context, Request.EJECT_MEDIA);
    }

    /**
     * Ejects a leftover ISO, which is the only change that ingot makes at the BMC of an excluded host. An attempt that
     * will go on after a readmission keeps its ISO.
     */
    public static Action ejectFromExcluded(HostContext context, Host host) {
        Finding trouble = BmcPolling.trouble(context, host);
        if (!context.draft.marks.contains(Mark.MEDIA_INSERTED)
                || (context.draft.attempt != null && context.draft.attempt.needsMedia())
                || (trouble != null && BmcPolling.definite(trouble.reason()))) return Action.Simple.REST;
        return ejectLeftover(context, BmcPolling.powerOnly(context));
    }

    public static void noteEject(HostContext context) {
        BmcView.Sent sent = context.bmc.sent();
        if (sent == null || sent.command() != Request.EJECT_MEDIA) return;
        boolean empty = sent.fault() == null || sent.fault().kind() == BmcFault.Kind.NO_MEDIA;
        // The BMC's answer may come after the next attempt has begun, and the mark then stands for the new ISO.
        boolean refilling = context.draft.attempt != null && context.draft.attempt.needsMedia();
        if (empty && !refilling && context.draft.marks.remove(Mark.MEDIA_INSERTED)) context.restart();
    }

    /** Says where a boot got stuck, going by how much of the ISO the BMC has read. */
    static Finding overdue(Host host, Attempt.Media media, Observed.BootEvidence boot, Duration allowed) {
        String within = " within " + Text.duration(allowed);
        if (boot.events().contains(BootEvent.ISO_READ)) {
            return new Finding(
                    Reason.ISO_INSTALLER_SILENT,
                    "The BMC read the installer, which did not call in%s. The installer was to use %s on %s, %s."
                            .formatted(
                                    within,
                                    media.address() == null ? "DHCP" : media.address(),
                                    requireNonNullElse(host.bootMac(), "each port in turn"),
                                    media.vlan() == null ? "untagged" : "VLAN " + media.vlan()));
        }
        return boot.events().contains(BootEvent.ISO_OPENED)
                ? new Finding(
                        Reason.ISO_NOT_BOOTED,
                        "The BMC opened the ISO, but the installer was not read from it" + within + ".")
                : new Finding(
                        Reason.ISO_NOT_FETCHED, "The machine was on, but the BMC never fetched the ISO" + within + ".");
    }
}
