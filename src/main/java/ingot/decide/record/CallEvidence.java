package ingot.decide.record;

import ingot.decide.CallReply;
import ingot.decide.HostContext;
import ingot.decide.attempt.AttemptJob;
import ingot.decide.attempt.DiskJob;
import ingot.decide.attempt.MediaBoot;
import ingot.decide.attempt.RootMirror;
import ingot.decide.bmc.PasswordRules;
import ingot.decide.cluster.ClusterKinds;
import ingot.decide.cluster.MembershipRules;
import ingot.decide.disruption.HostReturn;
import ingot.decide.identity.CallerIdentity;
import ingot.decide.power.BootOverrides;
import ingot.fleet.FirmwareSpec;
import ingot.fleet.Host;
import ingot.status.Condition;
import ingot.status.Power;
import ingot.status.host.Attempt;
import ingot.status.host.Attempt.Purpose;
import ingot.status.host.Attempt.Step;
import ingot.status.host.Disruption;
import ingot.status.host.Flash;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.Milestone;
import ingot.status.host.SeenDisk;
import ingot.status.report.BmcFault;
import ingot.status.report.Call;
import java.util.List;

/**
 * Records what calls and BMC answers show to have happened. This applies to paused, invalid and removed hosts too, and
 * is safe for a call that arrives twice.
 */
public final class CallEvidence {
    private CallEvidence() {}

    public static void take(HostContext context) {
        if (context.bmc.fault() != null && context.bmc.fault().kind() == BmcFault.Kind.LOGIN_REFUSED)
            context.draft.refusedLogin = context.bmc.secret();
        else if (context.bmc.news() && (context.bmc.fault() == null || PasswordRules.isDemanded(context)))
            context.draft.refusedLogin = null;
        PasswordRules.note(context);
        MediaBoot.noteEject(context);
        BootOverrides.note(context);
        CallerIdentity.note(context);
        ClusterKinds.KUBEADM.noteEvidence(context);

        Attempt attempt = context.draft.attempt;
        Call call = context.callFrom(attempt);
        // This answer ends a burn-in, unless a rule still follows that and takes the answer back.
        if (call instanceof Call.Burning || call instanceof Call.Rescuing) context.reply = CallReply.Simple.DONE;
        if (attempt != null && attempt.permit() != null && call != null)
            permitted(context, attempt, attempt.permit(), call);
        if (context.situation.call() == null || !(context.situation.call().call() instanceof Call.Booted up)) return;
        String caller = context.situation.call().attempt();
        Attempt.EarlierWrite earlier = attempt == null ? null : attempt.earlier();
        // A system that calls home shows that its write has ended, although a later try has begun since.
        if (attempt != null && earlier != null && earlier.attempt().equals(caller))
            written(context, attempt.as(earlier), earlier.work());
        booted(context, caller, up);
    }

    private static void permitted(HostContext context, Attempt attempt, Attempt.Permit permit, Call call) {
        if (call instanceof Call.Working && attempt.active()) OwnActions.writeBegan(context, permit);
        else if (AttemptJob.of(attempt) instanceof DiskJob job)
            job.recordOutcome(context, attempt, permit.work(), call);
    }

    public static void written(HostContext context, Attempt attempt, Attempt.Work work) {
        installed(
                context,
                attempt,
                new Install(
                        attempt.id(),
                        attempt.host(),
                        work.reinstall(),
                        work.image(),
                        work.disks().get(0),
                        work.mirror(),
                        work.inputs(),
                        work.hints(),
                        true,
                        work.recipe()));
        context.draft.membership = MembershipRules.written(context, work.membership());
        context.draft.disks = context.draft.disks.stream()
                .map(disk -> work.disks().contains(disk.key())
                        ? new SeenDisk(disk.key(), disk.sizeBytes(), SeenDisk.Contents.INSTALL, SeenDisk.OWN)
                        : disk)
                .toList();
        RecordSync.believe(context);
        // An ISO is ejected with the power off, so a machine that booted from one is not left to reboot by itself.
        Step next = attempt.media() == null ? Step.FIRST_BOOT : Step.POWER_OFF;
        context.draft.attempt = new Attempt(
                attempt.id(),
                attempt.host(),
                Purpose.BOOT,
                next,
                attempt.machine(),
                false,
                null,
                attempt.media(),
                null);
        context.restart();
    }

    public static void installed(HostContext context, Attempt attempt, Install install) {
        context.draft.install = install;
        context.draft.burnIn = null;
        // The machine is about to start its new system, which is restart enough.
        Host host = context.situation.desired().hosts().get(context.situation.name());
        if (host != null) context.draft.spendReboot(host.reboot());
        context.draft.membership = null;
        context.condition(Condition.UP_TO_DATE, null);
        context.draft.condition(Condition.NODE_READY, null);
        RootMirror.forget(context);
        context.draft.spend(install.reinstall());
        context.draft.partial = null;
        context.draft.machine = attempt.machine();
        context.draft.erased = List.of();
        context.draft.marks.removeAll(List.of(
                Mark.RETIRED,
                Mark.POWERED_BY_INGOT,
                Mark.OTHER_MACHINE,
                Mark.UNTIED,
                Mark.UNPROVEN_STAMP,
                Mark.BOOT_UNWATCHED,
                Mark.HAD_SEVERAL_DISKS,
                Mark.JOIN_MAY_RUN,
                Mark.SERVED_OUTSIDE,
                Mark.CONFIRMED_WITHOUT_MAC));
        context.draft.confirmedMachine = null;
        context.draft.reach(install.awaitsBoot() ? Milestone.WRITTEN : Milestone.BOOTED);
    }

    public static void erased(HostContext context, Attempt attempt, Attempt.Work work) {
        context.draft.install = null;
        context.draft.membership = null;
        context.draft.condition(Condition.NODE_READY, null);
        context.draft.partial = null;
        context.draft.failure = null;
        RootMirror.forget(context);
        context.draft.spend(work.reinstall());
        context.draft.marks.add(Mark.RETIRED);
        context.draft.marks.removeAll(List.of(Mark.UNTIED, Mark.UNPROVEN_STAMP, Mark.CONFIRMED_WITHOUT_MAC));
        context.draft.confirmedMachine = attempt.machine();
        context.draft.disks = context.draft.disks.stream()
                .filter(disk -> !work.disks().contains(disk.key()))
                .toList();
        context.draft.progress = Milestone.BMC_REACHED;
        context.draft.attempt = attempt.permitting(null).at(Step.ENDED);
        context.restart();
    }

    private static void booted(HostContext context, String id, Call.Booted call) {
        Install install = context.draft.install;
        Attempt attempt = context.draft.attempt;
        if (install == null || !install.id().equals(id)) return;
        // An old install that boots is intact, whatever write was permitted since.
        if (attempt == null || !attempt.active()) context.draft.partial = null;
        if (attempt != null && !attempt.active()) context.draft.attempt = attempt.withoutMedia();
        RootMirror.note(context, call);
        Flash flash = context.draft.build().activeFlash();
        // The system calls until it hears DONE, and ingot needs that sign once the BIOS is written.
        if (flash != null && flash.step() == Flash.Step.WRITING && flash.plan().part() == FirmwareSpec.Part.BIOS)
            return;
        context.draft.marks.remove(Mark.BIOS_UNTRIED);
        // Whoever worked in the rescue system has started the disk again.
        if (context.draft.rescue != null) context.draft.marks.remove(Mark.IN_MEMORY);
        if (install.awaitsBoot()) {
            if (RootMirror.flaw(context) == null && firstBoot(context.draft, install)) context.restart();
        } else if (HostReturn.calledIn(context)) {
            context.restart();
        } else if (context.situation.observed().pushed()) {
            // The system stops calling once it hears DONE. Before the push, the next daemon would then wait for it in
            // vain.
            context.reply = CallReply.Simple.DONE;
        }
    }

    /** Records that the install has booted, and returns whether an attempt was waiting for that. */
    static boolean firstBoot(HostDraft draft, Install install) {
        // A roll needs no confirmation to take back an install that never came up. This install now has come up, so the
        // roll's clearance ends.
        if (draft.departure != null
                && draft.departure.purpose() == Disruption.Purpose.ROLL
                && install.awaitsBoot()
                && draft.departure.install().equals(install.id())) draft.cleared = null;
        draft.install = install.booted();
        Attempt attempt = draft.attempt;
        if (attempt == null || !attempt.id().equals(install.id())) return false;
        draft.attempt = attempt.withoutMedia().at(draft.membership == null ? Step.ENDED : Step.JOIN);
        draft.failure = null;
        draft.power = Power.ON;
        draft.reach(Milestone.BOOTED);
        return true;
    }
}
