package ingot.decide;

import ingot.fleet.BootFallback;
import ingot.fleet.Host;
import ingot.status.Anchor;
import ingot.status.Condition;
import ingot.status.Declared;
import ingot.status.Failure;
import ingot.status.Finding;
import ingot.status.Hardware;
import ingot.status.HostRecord.Mark;
import ingot.status.Install;
import ingot.status.Milestone;
import ingot.status.Power;
import ingot.status.Reason;
import java.util.List;

/** Keeps a record in step with its document and its machine. Nothing here acts. */
final class Upkeep {
    private Upkeep() {}

    static void noteDocument(Turn t, Host host) {
        InputChanges.completeRecipe(t, host);
        if (!host.takeover() || t.r.install != null) t.r.marks.remove(Mark.TAKEOVER_IN_DOUBT);
        t.r.declared = new Declared(
                host.place().file(),
                host.rack(),
                host.profile(),
                host.address(),
                host.network(),
                host.member() == null ? null : host.member().cluster(),
                host.bmc().lease(),
                host.bootFallback() == BootFallback.NONE ? null : host.bootFallback());
        // The number that it showed can't be believed, so only a later raise asks for a reinstall.
        if (t.r.marks.remove(Mark.UNCOUNTED)) t.r.spend(host.reinstall());
    }

    /** A record with an install, or a write under way, stays with its machine until a person says otherwise; any other follows its document. */
    static void followMachine(Turn t, Host host) {
        Anchor was = t.r.machine;
        Anchor declared = Identity.anchor(host, t.r.hardware);
        boolean adopted = host.state() == Host.State.ADOPTED;
        if (was == null || ((t.r.install == null || adopted) && !writing(t))) {

            if (was != null && (!was.bmc().equals(declared.bmc()) || Identity.contradicts(was, t.r.hardware)))
                BmcIdentity.leave(t, was);
            if (was != null && !was.bmc().equals(declared.bmc())) forgetMachine(t);
            if (was != null
                    && t.r.install != null
                    && (!was.bmc().equals(declared.bmc()) || Identity.differ(was.bootMac(), declared.bootMac()))) {
                t.r.install = t.r.install.onUnknownDisk();
            }
            // A record whose key was lost has its anchor, and no hardware until the BMC has answered.
            boolean unread = was != null && was.bmc().equals(declared.bmc()) && t.r.hardware.equals(Hardware.UNKNOWN);
            t.r.machine = was != null && unread
                    ? new Anchor(was.bmc(), declared.bootMac(), was.serial(), was.uuid())
                    : Identity.anchor(host, t.r.hardware);
        } else if (was.bootMac() == null) {
            t.r.machine = new Anchor(was.bmc(), declared.bootMac(), was.serial(), was.uuid());
        }
        if (was != null && was.bmc().equals(declared.bmc()) && t.r.marks.remove(Mark.OTHER_MACHINE)) {
            t.r.hardware = Hardware.UNKNOWN;
            t.r.power = Power.UNKNOWN;
        }
        // What ingot did to the power of one machine says nothing of another.
        if (t.r.attempt != null && !t.r.attempt.machine().bmc().equals(declared.bmc()))
            t.r.marks.removeAll(List.of(Mark.POWERED_BY_INGOT, Mark.OWED_POWER, Mark.MEDIA_INSERTED));
        if (adopted) adopt(t, host);
        t.condition(
                Condition.RECORD_VERIFIED,
                t.r.marks.contains(Mark.UNVERIFIED)
                        ? new Finding(
                                Reason.RECORD_UNVERIFIED, "Its record was edited by hand, or signed with another key.")
                        : null);
    }

    private static boolean writing(Turn t) {
        return t.r.attempt != null && t.r.attempt.active() && t.r.attempt.permit() != null;
    }

    private static void forgetMachine(Turn t) {
        Inspection.forget(t);
        t.r.hardware = Hardware.UNKNOWN;
        t.r.power = Power.UNKNOWN;
        t.r.powerReached = null;
        t.r.progress = Milestone.NONE;
        // The new address may be that of the same BMC, whose machine the write has spent takeover on.
        if (t.r.partial != null) t.r.marks.add(Mark.TAKEOVER_IN_DOUBT);
        t.r.partial = null;
        t.r.marks.removeAll(List.of(Mark.POWERED_BY_INGOT, Mark.OWED_POWER));
        t.r.condition(Condition.BMC_REACHABLE, null);
    }

    private static void adopt(Turn t, Host host) {
        // While it is adopted every number is spent, so that removing the state alone wipes nothing.
        t.r.spend(host.reinstall());
        boolean writing = writing(t);
        if (t.r.install == null || (t.r.partial != null && !writing)) {
            t.r.install = Install.unstamped(t.in.newId(), t.r.reinstall);
            t.r.erased = List.of();
            t.r.marks.add(Mark.UNTIED);
            t.r.marks.remove(Mark.UNPROVEN_STAMP);
        }
        if (!writing) t.r.partial = null;
        t.r.install = t.r.install.booted();
        t.r.marks.removeAll(List.of(Mark.UNVERIFIED, Mark.RETIRED, Mark.POWERED_BY_INGOT, Mark.OTHER_MACHINE));
        t.r.marks.add(Mark.WAS_READY);
    }

    /**
     * Takes in what the BMC said: a new address of the same machine, and the end of a failure to reach it.
     *
     * @return whether such a failure has ended
     */
    static boolean followBmc(Turn t, Host host) {
        Anchor was = t.r.machine;
        if (was != null && t.bmc.inventory() != null) {
            boolean follows = t.r.install == null || host.state() == Host.State.ADOPTED;
            if (follows && Identity.contradicts(was, t.r.hardware)) {
                BmcIdentity.leave(t, was);
                OwnWork.forget(t);
                t.r.disks = List.of();
                was = Identity.anchor(host, t.r.hardware);
            }
            BmcIdentity.settle(t, host, t.bmc.inventory().value().hardware());
            if (!follows) was = t.r.machine;
        }
        if (was != null
                && t.bmc.inventory() != null
                && !was.bmc().equals(host.bmc().address().toString())) {
            Hardware found = t.bmc.inventory().value().hardware();
            boolean stranger = t.r.install != null && !Identity.vouches(was, found);
            // What is known of one machine must not fill the holes in another's inventory.
            if (t.r.marks.remove(Mark.OTHER_MACHINE) || stranger) t.r.hardware = found;
            if (stranger) t.r.marks.add(Mark.OTHER_MACHINE);
        }
        if (was != null
                && t.bmc.inventory() != null
                && (t.r.install == null || !Identity.hardwareChanged(host, t.r.build()))) {
            Anchor now = Identity.anchor(host, t.r.hardware);
            t.r.machine = new Anchor(
                    now.bmc(),
                    now.bootMac() != null ? now.bootMac() : was.bootMac(),
                    now.serial() != null ? now.serial() : was.serial(),
                    now.uuid() != null ? now.uuid() : was.uuid());
        }
        Failure failure = t.r.failure;
        boolean answers = t.bmc.inventory() != null && t.bmc.power() != null && t.bmc.fault() == null;
        if (failure == null || failure.missed() != Milestone.BMC_REACHED || !answers) return false;
        t.r.failure = null;
        return true;
    }

    /** Drops a failure of something that has since been changed, and returns whether it did. */
    static boolean dropOutdatedFailure(Turn t, Host host) {
        Failure failure = t.r.failure;
        if (failure == null) return false;
        Failure.Tried then = failure.inputs();
        Failure.Tried now = Failures.tried(t, host);
        Ruling ruling = t.in.standing().ruling();
        boolean changed = !now.documents().equals(then.documents())
                || (now.retry() != null && !now.retry().equals(then.retry()))
                || (!now.secret().equals(then.secret()) && failure.reason().kind != Reason.Kind.NEEDS_PERSON)
                || (failure.shared() && ruling != null && !ruling.shared());
        if (changed) t.r.failure = null;
        return changed;
    }
}
