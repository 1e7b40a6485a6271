package ingot.decide;

import ingot.status.Attempt;
import ingot.status.Attempt.Purpose;
import ingot.status.Attempt.Step;
import ingot.status.BmcFault;
import ingot.status.Call;
import ingot.status.Condition;
import ingot.status.Departure;
import ingot.status.Draft;
import ingot.status.Finding;
import ingot.status.HostRecord.Mark;
import ingot.status.Install;
import ingot.status.Milestone;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.SeenDisk;
import ingot.status.Text;
import java.util.List;

/** Records what has already happened. It holds for a paused, invalid or removed host too, and for a call that comes twice. */
final class Evidence {
    private Evidence() {}

    static void take(Turn t) {
        if (t.bmc.fault() != null && t.bmc.fault().kind() == BmcFault.Kind.LOGIN_REFUSED)
            t.r.refusedLogin = t.bmc.secret();
        else if (t.bmc.news() && t.bmc.fault() == null) t.r.refusedLogin = null;
        BmcWatch.noteRotation(t);
        MediaBoot.noteEject(t);
        Callers.note(t);
        KubeadmRuns.note(t);

        Attempt attempt = t.r.attempt;
        Call call = t.callFrom(attempt);
        if (attempt != null && attempt.permit() != null && call != null) permitted(t, attempt, attempt.permit(), call);
        if (t.in.call() != null && t.in.call().call() instanceof Call.Booted)
            booted(t, t.in.call().attempt());
    }

    private static void permitted(Turn t, Attempt attempt, Attempt.Permit permit, Call call) {
        if (call instanceof Call.Working && attempt.active()) {
            OwnWork.writeBegan(t, permit);
        } else if (attempt.purpose() == Purpose.INSTALL
                && (call instanceof Call.Written || call instanceof Call.Booted)) {
            written(t, attempt, permit.work());
            if (call instanceof Call.Written done && !done.bootable().isEmpty())
                t.condition(
                        Condition.SOLE_INSTALL,
                        new Finding(
                                Reason.OLD_INSTALL_LEFT,
                                "The installer could not make the old install on %s unbootable, so the machine may start that one."
                                        .formatted(Text.names(done.bootable()))));
        } else if (attempt.purpose() == Purpose.ERASE && call instanceof Call.Erased erased) {
            t.r.erased = erased.disks();
            boolean all = erased.disks().size() == permit.work().disks().size();
            if (all && erased.disks().stream().allMatch(disk -> disk.error() == null))
                erased(t, attempt, permit.work());
        }
    }

    static void written(Turn t, Attempt attempt, Attempt.Work work) {
        installed(
                t,
                attempt,
                new Install(
                        attempt.id(),
                        attempt.host(),
                        work.reinstall(),
                        work.image(),
                        work.disks().get(0),
                        work.inputs(),
                        work.hints(),
                        true,
                        work.recipe()));
        t.r.membership = work.membership();
        t.r.disks = t.r.disks.stream()
                .map(disk -> work.disks().contains(disk.key())
                        ? new SeenDisk(disk.key(), disk.sizeBytes(), SeenDisk.Contents.INSTALL, SeenDisk.OWN)
                        : disk)
                .toList();
        t.r.marks.remove(Mark.UNVERIFIED);
        // An ISO is ejected with the power off, so such a machine is not left to reboot by itself.
        Step next = attempt.media() == null ? Step.FIRST_BOOT : Step.POWER_OFF;
        t.r.attempt = new Attempt(
                attempt.id(), attempt.host(), Purpose.BOOT, next, attempt.machine(), false, null, attempt.media());
        t.restart();
    }

    static void installed(Turn t, Attempt attempt, Install install) {
        t.r.install = install;
        t.r.membership = null;
        t.condition(Condition.UP_TO_DATE, null);
        t.r.condition(Condition.NODE_READY, null);
        t.r.spend(install.reinstall());
        t.r.partial = null;
        t.r.machine = attempt.machine();
        t.r.erased = List.of();
        t.r.marks.removeAll(List.of(
                Mark.RETIRED,
                Mark.POWERED_BY_INGOT,
                Mark.OTHER_MACHINE,
                Mark.UNTIED,
                Mark.UNPROVEN_STAMP,
                Mark.BOOT_UNWATCHED,
                Mark.HAD_SEVERAL_DISKS,
                Mark.JOIN_MAY_RUN));
        t.r.confirmedMachine = null;
        t.r.reach(install.awaitsBoot() ? Milestone.WRITTEN : Milestone.BOOTED);
    }

    private static void erased(Turn t, Attempt attempt, Attempt.Work work) {
        t.r.install = null;
        t.r.membership = null;
        t.r.condition(Condition.NODE_READY, null);
        t.r.partial = null;
        t.r.failure = null;
        t.r.spend(work.reinstall());
        t.r.marks.add(Mark.RETIRED);
        t.r.marks.removeAll(List.of(Mark.UNTIED, Mark.UNPROVEN_STAMP));
        t.r.confirmedMachine = attempt.machine();
        t.r.disks = t.r.disks.stream()
                .filter(disk -> !work.disks().contains(disk.key()))
                .toList();
        t.r.progress = Milestone.BMC_REACHED;
        t.r.attempt = attempt.permitting(null).at(Step.ENDED);
        t.restart();
    }

    private static void booted(Turn t, String id) {
        Install install = t.r.install;
        Attempt attempt = t.r.attempt;
        if (install == null || !install.id().equals(id)) return;
        // An old install that boots is whole, whatever was permitted since.
        if (attempt == null || !attempt.active()) t.r.partial = null;
        if (attempt != null && !attempt.active()) t.r.attempt = attempt.withoutMedia();
        if (install.awaitsBoot()) {
            if (firstBoot(t.r, install)) t.restart();
        } else if (t.in.observed().pushed()) {
            // Not sooner: it stops calling, and a successor would wait for it in vain.
            t.reply = Reply.Simple.DONE;
        }
    }

    /** Records that the install has booted, and returns whether an attempt was waiting for that. */
    static boolean firstBoot(Draft r, Install install) {
        // A roll needs no confirmation to take back an install that has never come up, and this one now has.
        if (r.departure != null
                && r.departure.purpose() == Departure.Purpose.ROLL
                && install.awaitsBoot()
                && r.departure.install().equals(install.id())) r.cleared = null;
        r.install = install.booted();
        Attempt attempt = r.attempt;
        if (attempt == null || !attempt.id().equals(install.id())) return false;
        r.attempt = attempt.withoutMedia().at(r.membership == null ? Step.ENDED : Step.JOIN);
        r.failure = null;
        r.power = Power.ON;
        r.reach(Milestone.BOOTED);
        return true;
    }
}
