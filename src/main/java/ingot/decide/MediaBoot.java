package ingot.decide;

import ingot.decide.Action.Request;
import ingot.fleet.BmcAddress;
import ingot.fleet.Host;
import ingot.fleet.Interface;
import ingot.fleet.Network;
import ingot.status.Attempt;
import ingot.status.BmcFault;
import ingot.status.Finding;
import ingot.status.HostRecord.Mark;
import ingot.status.Milestone;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Sighting;
import ingot.status.Text;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Booting the installer from virtual media. The drive is touched only while no installer can be running. */
final class MediaBoot {
    private static final Duration EJECT_AGAIN_AFTER = Duration.ofMinutes(15);

    private MediaBoot() {}

    /** Absent for a host that boots from the network. An address outside the Fleet's networks has no known mask. */
    static Attempt.@Nullable Media declared(Host host) {
        if (host.bmc().address().bootMethod() != BmcAddress.BootMethod.VIRTUAL_MEDIA) return null;
        Network network = host.network();
        Interface.Vlan tagged = host.primaryVlan();
        Integer vlan = tagged == null ? null : tagged.id();
        return network == null
                ? new Attempt.Media(null, null, vlan)
                : new Attempt.Media(host.address() + "/" + network.prefixLength(), network.gateway(), vlan);
    }

    static Action powerOn(Turn t, Host host, Attempt attempt) {
        BmcView.Sent sent = t.bmc.sent();
        BmcFault fault = sent != null && sent.command() == Request.BOOT_MEDIA_ONCE ? sent.fault() : null;
        if (fault != null && fault.kind() == BmcFault.Kind.NO_MEDIA) {
            t.r.marks.remove(Mark.MEDIA_INSERTED);
            if (attempt.wasRunning()) t.r.marks.add(Mark.OWED_POWER);
            return Failures.ofAttempt(t, host, attempt, BmcWatch.finding(host, fault), Milestone.POWERED);
        }
        Observed.BootEvidence boot = t.in.observed().boot();
        // Most BMCs refuse an ISO that they can't reach, and don't say why.
        boolean unreached = fault != null
                && fault.kind() == BmcFault.Kind.REJECTED
                && boot.whole()
                && !boot.sightings().contains(Sighting.ISO_OPENED);
        if (fault != null && unreached && t.past(t.after(t.policy.timeouts().bmc()))) {
            var why = new Finding(Reason.ISO_NOT_FETCHED, "The BMC never fetched the ISO. " + fault.detail());
            return Failures.ofAttempt(t, host, attempt, why, Milestone.POWERED);
        }
        return Attempts.switching(t, host, attempt, Power.ON, Switching.on(t, Request.BOOT_MEDIA_ONCE));
    }

    /** It gets one try, so that a drive which sticks keeps no machine from booting. */
    static boolean ejectsFirst(Turn t) {
        return t.r.marks.contains(Mark.MEDIA_INSERTED) && t.bmc.sent() == null && Switching.reached(t, Power.OFF);
    }

    /** Between attempts: an eject in place of an idle wait, once the machine is off or has run its own system. */
    static Action ejectLeftover(Turn t, Action poll) {
        if (!t.r.marks.contains(Mark.MEDIA_INSERTED) || !(poll instanceof Action.Wait) || t.bmc.fault() != null)
            return poll;
        BmcView.Sent sent = t.bmc.sent();
        boolean lost = sent != null && sent.fault() != null && sent.fault().kind() != BmcFault.Kind.REJECTED;
        boolean due = sent == null
                || sent.command() != Request.EJECT_MEDIA
                || t.past(sent.at().plus(lost ? t.policy.powerCheckEvery() : EJECT_AGAIN_AFTER));
        boolean installerGone = Switching.reached(t, Power.OFF) || t.r.attempt == null || t.r.attempt.media() == null;
        if (!due || !installerGone) return poll;
        // If another daemon has taken over meanwhile, the drive may hold the ISO of that one's installer.
        if (!t.in.services().current()) return t.in.services().git() == null ? Action.Simple.SYNC : poll;
        return BmcWatch.ask(t, Request.EJECT_MEDIA);
    }

    /** The one change that is made at the BMC of an excluded host. An attempt that waits to be readmitted keeps its ISO. */
    static Action ejectFromExcluded(Turn t, Host host) {
        Finding trouble = BmcWatch.trouble(t, host);
        if (!t.r.marks.contains(Mark.MEDIA_INSERTED)
                || (t.r.attempt != null && t.r.attempt.needsMedia())
                || (trouble != null && BmcWatch.definite(trouble.reason()))) return Action.Simple.REST;
        return ejectLeftover(t, BmcWatch.powerOnly(t));
    }

    static void noteEject(Turn t) {
        BmcView.Sent sent = t.bmc.sent();
        if (sent == null || sent.command() != Request.EJECT_MEDIA) return;
        boolean empty = sent.fault() == null || sent.fault().kind() == BmcFault.Kind.NO_MEDIA;
        // The answer may come after the next attempt has begun, and the mark is then for that one's ISO.
        boolean refilling = t.r.attempt != null && t.r.attempt.needsMedia();
        if (empty && !refilling && t.r.marks.remove(Mark.MEDIA_INSERTED)) t.restart();
    }

    /** Says where a boot stopped, from what the BMC has read. */
    static Finding overdue(Host host, Attempt.Media media, Observed.BootEvidence boot, Duration allowed) {
        String within = " within " + Text.duration(allowed);
        if (boot.sightings().contains(Sighting.ISO_READ)) {
            return new Finding(
                    Reason.ISO_INSTALLER_SILENT,
                    "The BMC read the installer, which did not call in%s. It was to use %s on %s, %s."
                            .formatted(
                                    within,
                                    media.address() == null ? "DHCP" : media.address(),
                                    host.bootMac(),
                                    media.vlan() == null ? "untagged" : "VLAN " + media.vlan()));
        }
        return boot.sightings().contains(Sighting.ISO_OPENED)
                ? new Finding(
                        Reason.ISO_NOT_BOOTED,
                        "The BMC opened the ISO, but the installer was not read from it" + within + ".")
                : new Finding(Reason.ISO_NOT_FETCHED, "It is on, but the BMC never fetched the ISO" + within + ".");
    }
}
